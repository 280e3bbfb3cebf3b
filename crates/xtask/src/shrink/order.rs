//! Puts similar functions next to each other, since gzip sees only the last 32 KB.

use std::collections::{HashMap, VecDeque};
use std::convert::Infallible;

use anyhow::Result;
use wasm_encoder::reencode::{Error, Reencode};
use wasm_encoder::{CodeSection, FunctionSection, Module};
use wasmparser::{CodeSectionReader, FunctionSectionReader, Parser, Payload, TypeRef};

/// Functions are alike when they share runs of this many bytes.
const RUN: usize = 6;
/// How many bytes back a likeness counts. Nearer matches cost gzip fewer bits.
const WINDOW: usize = 8000;
/// A run that more functions have is nearby in any order.
const COMMON: usize = 200;

pub fn by_likeness(module: &[u8]) -> Result<Vec<u8>> {
    let (mut imported, mut bodies) = (0, Vec::new());
    for payload in Parser::new(0).parse_all(module) {
        match payload? {
            Payload::ImportSection(imports) => {
                for import in imports.into_imports() {
                    imported += u32::from(matches!(import?.ty, TypeRef::Func(_)));
                }
            }
            Payload::CodeSectionEntry(body) => bodies.push(body.as_bytes()),
            _ => {}
        }
    }
    let order = chain(&bodies);
    let mut indices: Vec<u32> = (0..imported + order.len() as u32).collect();
    for (new, &old) in (imported..).zip(&order) {
        indices[imported as usize + old] = new;
    }
    let mut reordered = Module::new();
    Reorder { order, indices }.parse_core_module(&mut reordered, Parser::new(0), module)?;
    Ok(reordered.finish())
}

/// Again and again, takes the function with the largest share of rare runs in the window.
fn chain(bodies: &[&[u8]]) -> Vec<usize> {
    let mut holders: HashMap<&[u8], Vec<usize>> = HashMap::new();
    for (function, body) in bodies.iter().enumerate() {
        for run in body.windows(RUN) {
            let holders = holders.entry(run).or_default();
            if holders.last() != Some(&function) {
                holders.push(function);
            }
        }
    }
    let mut shared: Vec<_> = holders.into_values().collect();
    shared.retain(|holders| (2..COMMON).contains(&holders.len()));
    let mut runs_of = vec![Vec::new(); bodies.len()];
    for (run, holders) in shared.iter().enumerate() {
        holders.iter().for_each(|&holder| runs_of[holder].push(run));
    }

    // Whole numbers, so that the map's order has no say in the result.
    let mut scores = vec![0_i64; bodies.len()];
    let mut in_window = vec![0; shared.len()];
    let mut shift = |function: usize, step: i64, scores: &mut [i64]| {
        for &run in &runs_of[function] {
            let was_in = in_window[run] > 0;
            in_window[run] += step;
            if was_in != (in_window[run] > 0) {
                let weight = step * (1_000_000 / shared[run].len() as i64);
                shared[run]
                    .iter()
                    .for_each(|&other| scores[other] += weight);
            }
        }
    };
    let mut left: Vec<usize> = (0..bodies.len()).collect();
    let (mut order, mut window, mut window_bytes) = (Vec::new(), VecDeque::new(), 0);
    // The extra bytes keep the tiniest functions from always winning.
    let share = |scores: &[i64], next: usize| scores[next] / (bodies[next].len() as i64 + 30);
    while let Some(best) = (0..left.len()).max_by_key(|&at| share(&scores, left[at])) {
        let next = left.remove(best);
        order.push(next);
        shift(next, 1, &mut scores);
        window_bytes += bodies[next].len();
        while window_bytes > WINDOW
            && let Some(oldest) = window.pop_front()
        {
            shift(oldest, -1, &mut scores);
            window_bytes -= bodies[oldest].len();
        }
        window.push_back(next);
    }
    order
}

struct Reorder {
    /// The module's own functions, by their old positions.
    order: Vec<usize>,
    /// The new index for each old one, imports included.
    indices: Vec<u32>,
}

impl Reencode for Reorder {
    type Error = Infallible;

    fn function_index(&mut self, old: u32) -> Result<u32, Error> {
        Ok(self.indices[old as usize])
    }

    fn parse_function_section(
        &mut self,
        functions: &mut FunctionSection,
        section: FunctionSectionReader,
    ) -> Result<(), Error> {
        let types: Vec<_> = section.into_iter().collect::<Result<_, _>>()?;
        for &old in &self.order {
            functions.function(types[old]);
        }
        Ok(())
    }

    fn parse_code_section(
        &mut self,
        code: &mut CodeSection,
        section: CodeSectionReader,
    ) -> Result<(), Error> {
        let bodies: Vec<_> = section.into_iter().collect::<Result<_, _>>()?;
        for old in self.order.clone() {
            self.parse_function_body(code, bodies[old].clone())?;
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn functions_that_share_code_become_neighbours() {
        let order = super::chain(&[
            b"a first shape",
            b"SECOND KIND 1",
            b"b first shape",
            b"SECOND KIND 2",
        ]);
        assert_eq!(order, [3, 1, 2, 0]);
    }
}
