//! Turns panics into plain traps, and removes what only their messages needed.
//!
//! A panic traps in WebAssembly either way, but first formats a message, which keeps file names,
//! texts and `Debug` implementations in the module. Only nightly Rust can leave those out, so this
//! repeats the linker's garbage collection without them, from the relocations that
//! `--emit-relocs` keeps. Every check that could panic stays. Nothing moves: dead code is
//! overwritten with `unreachable` and dead data with zeros, for wasm-opt to remove.

use std::ops::Range;

use anyhow::{Result, ensure};
use wasmparser::{BinaryReader, FunctionBody, Operator, Parser};

use super::linked::{Linked, Piece};

/// Parts of the names of the functions that start a panic. They never return, either.
const PANICS: [&str; 5] = [
    "panic",
    "_fail",
    "capacity_overflow",
    "handle_error",
    "alloc_error",
];

/// Parts of the mangled names of functions that are linked in and never run.
const NEVER_RUN: [&str; 2] = [
    // anyhow's `Debug`, with backtraces and a demangler. Only a panic would call it, but the
    // vtable of piccolo's errors lists it.
    "_ZN6anyhow3fmt42_$LT$impl$u20$anyhow..error..ErrorImpl$GT$5debug",
    // piccolo's arithmetic on strings, with Rust's float parser. Lowering emits no arithmetic.
    "_ZN7piccolo8compiler5lexer10read_float",
];

const UNREACHABLE: u8 = 0x00;
const NOP: u8 = 0x01;

/// Functions whose names hold any of `unneeded` become traps too.
pub fn strip_panics(module: &[u8], unneeded: &[&str]) -> Result<Vec<u8>> {
    let linked = Linked::read(module)?;
    let mut stripped = module.to_vec();
    let mut traps = Vec::new();
    for function in &linked.functions {
        let mut never_run = NEVER_RUN.iter().chain(unneeded);
        if never_run.any(|part| function.name.contains(part)) {
            traps.push(instructions(module, &function.bytes)?);
        } else {
            find_panics(&linked, body(module, &function.bytes), &mut traps)?;
        }
    }
    ensure!(!traps.is_empty(), "no panic was found: are names missing?");

    let live = live_bytes(&linked, module, &traps);
    for function in &linked.functions {
        if !live[function.bytes.start] {
            traps.push(instructions(module, &function.bytes)?);
        }
    }
    for trap in traps.into_iter().filter(|trap| !trap.is_empty()) {
        stripped[trap.clone()].fill(NOP);
        stripped[trap.start] = UNREACHABLE;
    }
    for at in linked.data.iter().flat_map(|data| data.bytes.clone()) {
        if !live[at] {
            stripped[at] = 0;
        }
    }
    without_relocations(&stripped)
}

fn body<'a>(module: &'a [u8], bytes: &Range<usize>) -> FunctionBody<'a> {
    FunctionBody::new(BinaryReader::new(&module[bytes.clone()], bytes.start))
}

/// A function without its locals and its final `end`.
fn instructions(module: &[u8], bytes: &Range<usize>) -> Result<Range<usize>> {
    let reader = body(module, bytes).get_operators_reader()?;
    Ok(reader.original_position()..bytes.end - 1)
}

/// Adds each call that starts a panic, with the straight code before it that prepares its message.
fn find_panics(linked: &Linked, body: FunctionBody, traps: &mut Vec<Range<usize>>) -> Result<()> {
    use Operator::*;
    let mut reader = body.get_operators_reader()?;
    let mut straight_from = reader.original_position();
    let mut panic_from = None;
    while !reader.eof() {
        let (operator, at) = reader.read_with_offset()?;
        if let (Some(start), Unreachable) = (panic_from.take(), &operator) {
            traps.push(start..at);
        }
        match operator {
            Call { function_index } => {
                let name = linked.function(function_index).map_or("", |f| f.name);
                if PANICS.iter().any(|part| name.contains(part)) {
                    panic_from = Some(straight_from);
                }
            }
            Block { .. } | Loop { .. } | If { .. } | Else | End | Unreachable | Return => {}
            Br { .. } | BrIf { .. } | BrTable { .. } | CallIndirect { .. } => {}
            _ => continue,
        }
        straight_from = reader.original_position();
    }
    Ok(())
}

/// Marks the functions and data that the exports reach without going through `traps`, which are
/// in order.
fn live_bytes(linked: &Linked, module: &[u8], traps: &[Range<usize>]) -> Vec<bool> {
    let is_trapped = |at: usize| {
        let next = traps.partition_point(|trap| trap.end <= at);
        traps.get(next).is_some_and(|trap| trap.contains(&at))
    };
    let mut live = vec![false; module.len()];
    let mut seen = std::collections::HashSet::new();
    let mut pending = linked.roots.clone();
    while let Some(piece) = pending.pop() {
        if !seen.insert(piece.bytes.clone()) || is_location(linked, module, &piece) {
            continue;
        }
        live[piece.bytes.clone()].fill(true);
        let references = linked.references(&piece.bytes).iter();
        pending.extend(references.filter_map(|(at, to)| (!is_trapped(*at)).then_some(to.clone())));
    }
    live
}

/// A `core::panic::Location`: a file name that ends with a NUL, then a line and a column. Live code
/// passes these on to `#[track_caller]` functions, but only a panic reads one.
fn is_location(linked: &Linked, module: &[u8], piece: &Piece) -> bool {
    matches!(linked.references(&piece.bytes), [(at, file)]
        if piece.bytes.len() == 16
            && *at == piece.bytes.start
            && module[file.bytes.clone()].ends_with(b".rs\0"))
}

fn without_relocations(module: &[u8]) -> Result<Vec<u8>> {
    let mut kept = wasm_encoder::Module::new();
    for payload in Parser::new(0).parse_all(module) {
        let payload = payload?;
        let for_linkers = matches!(&payload, wasmparser::Payload::CustomSection(section)
            if section.name() == "linking" || section.name().starts_with("reloc."));
        if let Some((id, range)) = payload.as_section().filter(|_| !for_linkers) {
            let data = &module[range];
            kept.section(&wasm_encoder::RawSection { id, data });
        }
    }
    Ok(kept.finish())
}
