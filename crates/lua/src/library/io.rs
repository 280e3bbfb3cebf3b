//! An `io` with no files: writing to the standard streams succeeds, and opening finds nothing.

use gc_arena::Mutation;

use super::base::userdata;
use super::{natives, unsupported};
use crate::caveat;
use crate::vm::{Cx, Machine, Native, Outcome, Payload, Type, Val};

static FUNCTIONS: &[Native] = natives![
    "close" => unsupported,
    "flush" => unsupported,
    "input" => unsupported,
    "lines" => unsupported,
    "open" => open_file,
    "output" => unsupported,
    "popen" => unsupported,
    "read" => unsupported,
    "tmpfile" => unsupported,
    "type" => file_type,
    "write" => |cx| write(cx, 0),
];

static OUTPUT_METHODS: &[Native] = natives![
    "__tostring" => |cx| cx.give_string(b"file"),
    "close" => unsupported,
    "flush" => |cx| cx.give(Val::Bool(true)),
    "lines" => unsupported,
    "read" => unsupported,
    "seek" => unsupported,
    "setvbuf" => unsupported,
    "write" => |cx| cx.one_of(0, &[Type::Userdata]).and_then(|_| write(cx, 1)),
];

pub(super) fn open<'gc>(mc: &Mutation<'gc>, vm: &mut Machine<'gc>) {
    let io = super::module(mc, vm, "io", FUNCTIONS);
    let methods = vm.new_table(mc);
    super::fill(mc, methods, OUTPUT_METHODS);
    methods.set_named(mc, "__index", Val::Table(methods));
    for name in ["stdout", "stdin", "stderr"] {
        io.set_named(
            mc,
            name,
            userdata(mc, vm.new_id(), Some(methods), Payload::File),
        );
    }
}

/// Go's error for a path that does not exist.
pub(super) fn not_found(operation: &str, path: &[u8]) -> Vec<u8> {
    [
        operation.as_bytes(),
        b" ",
        path,
        b": no such file or directory",
    ]
    .concat()
}

/// Gives nil and the error for the path in the first argument.
pub(super) fn fail_on_path<'gc>(cx: &mut Cx<'gc, '_>, operation: &str) -> Outcome<'gc> {
    let error = not_found(operation, cx.text(0)?);
    cx.caveat(&caveat::OUTSIDE_WORLD);
    cx.push(Val::Nil);
    cx.give_string(&error)
}

fn open_file<'gc>(cx: &mut Cx<'gc, '_>) -> Outcome<'gc> {
    fail_on_path(cx, "open")?;
    cx.give(Val::Number(1.0))
}

fn file_type<'gc>(cx: &mut Cx<'gc, '_>) -> Outcome<'gc> {
    match cx.arg(0).val {
        Val::Userdata(file) if matches!(file.payload, Payload::File) => cx.give_string(b"file"),
        _ => cx.give(Val::Nil),
    }
}

fn write<'gc>(cx: &mut Cx<'gc, '_>, first: usize) -> Outcome<'gc> {
    for index in first..cx.args.len() {
        cx.one_of(index, &[Type::Number, Type::String])?;
    }
    cx.give(Val::Bool(true))
}
