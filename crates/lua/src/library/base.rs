//! The global functions that deal with single values.

use gc_arena::lock::Lock;
use gc_arena::{Collect, Gc};
use healthtrace_go::lua_number;

use super::natives;
use crate::vm::{
    Cx, Fallible, Fault, NUMBER_TEXT_FUEL, Native, Next, Outcome, Payload, Poll, Table, Task,
    Traced, Type, Userdata, Val,
};

/// A full collection takes Go about a millisecond.
const COLLECTION_FUEL: usize = 20_000;

pub(super) static FUNCTIONS: &[Native] = natives![
    "_printregs" => |_| Ok(Next::Return),
    "assert" => assert,
    "collectgarbage" => |cx| cx.spend(COLLECTION_FUEL).map(|()| Next::Return),
    "error" => error,
    "getmetatable" => getmetatable,
    "newproxy" => newproxy,
    "print" => |cx| Ok(Next::Start(Box::new(Print { left: cx.args.iter().rev().copied().collect() }))),
    "rawequal" => |cx| cx.give(Val::Bool(cx.any(0)?.val.is(cx.any(1)?.val))),
    "rawget" => rawget,
    "rawset" => |cx| cx.raw_set(cx.table(0)?, cx.any(1)?, cx.any(2)?).map(|()| Next::Return),
    "select" => select,
    "setmetatable" => setmetatable,
    "tonumber" => tonumber,
    "tostring" => tostring,
    "type" => |cx| cx.give(Val::static_string(&cx.ctx, cx.any(0)?.val.type_name())),
];

fn assert<'gc>(cx: &mut Cx<'gc, '_>) -> Outcome<'gc> {
    if !cx.arg(0).val.is_true() {
        return Err(Fault::blaming(
            cx.arg(0),
            cx.text_or(1, "assertion failed!")?,
        ));
    }
    cx.pass_all(cx.args);
    Ok(Next::Return)
}

fn error<'gc>(cx: &mut Cx<'gc, '_>) -> Outcome<'gc> {
    let (value, level) = (cx.any(0)?, cx.integer_or(1, 1)?);
    Err(Box::new(match value.val {
        Val::String(text) => Fault::Message {
            text: text.to_vec(),
            level,
            culprit: None,
        },
        _ => Fault::Value(value),
    }))
}

fn rawget<'gc>(cx: &mut Cx<'gc, '_>) -> Outcome<'gc> {
    let value = cx.raw_get(cx.table(0)?, cx.any(1)?.val, cx.cause)?;
    cx.give_traced(value)
}

fn select<'gc>(cx: &mut Cx<'gc, '_>) -> Outcome<'gc> {
    let count = cx.args.len() as i64;
    match cx.one_of(0, &[Type::Number, Type::String])?.val {
        Val::String(text) if text == "#" => cx.give(Val::Number((count - 1) as f64)),
        Val::String(text) => {
            Err(cx.bad_argument(0, [b"invalid string '", text.as_bytes(), b"'"].concat()))
        }
        _ => {
            let index = cx.integer(0)?;
            let first = if index < 0 {
                count + index
            } else {
                index.min(count)
            };
            if first < 1 {
                return Err(cx.bad_argument(0, "index out of range"));
            }
            cx.pass_all(&cx.args[first as usize..]);
            Ok(Next::Return)
        }
    }
}

fn tonumber<'gc>(cx: &mut Cx<'gc, '_>) -> Outcome<'gc> {
    let base = if cx.arg(1).val.is_nil() {
        None
    } else {
        Some(cx.integer(1)?)
    };
    let number = match cx.any(0)?.val {
        Val::Number(number) => Some(number),
        Val::String(_) => lua_number::tonumber(cx.scanned_text(0)?, base),
        _ => None,
    };
    cx.give(number.map_or(Val::Nil, Val::Number))
}

fn tostring<'gc>(cx: &mut Cx<'gc, '_>) -> Outcome<'gc> {
    let value = cx.any(0)?;
    if push_tostring_handler(cx, value) {
        return Ok(Next::Call(Some(Box::new(FirstResult))));
    }
    if matches!(value.val, Val::String(_)) {
        return cx.give_traced(value);
    }
    cx.spend(NUMBER_TEXT_FUEL)?;
    let text = cx.text_of(value.val);
    cx.give_string(&text)
}

fn push_tostring_handler<'gc>(cx: &mut Cx<'gc, '_>, value: Traced<'gc>) -> bool {
    let handler = cx.metamethod(value.val, "__tostring");
    if handler.is_function() {
        cx.pass_all(&[handler.into(), value]);
    }
    handler.is_function()
}

#[derive(Collect)]
#[collect(require_static)]
struct FirstResult;

impl<'gc> Task<'gc> for FirstResult {
    fn resume(&mut self, cx: &mut Cx<'gc, '_>) -> Fallible<'gc, Poll> {
        cx.pass(cx.arg(0));
        Ok(Poll::Done)
    }
}

/// The output goes nowhere, but `__tostring` can still fail or change something.
#[derive(Collect)]
#[collect(no_drop)]
struct Print<'gc> {
    left: Vec<Traced<'gc>>,
}

impl<'gc> Task<'gc> for Print<'gc> {
    fn resume(&mut self, cx: &mut Cx<'gc, '_>) -> Fallible<'gc, Poll> {
        while let Some(value) = self.left.pop() {
            if push_tostring_handler(cx, value) {
                return Ok(Poll::Call);
            }
        }
        Ok(Poll::Done)
    }
}

pub(super) fn getmetatable<'gc>(cx: &mut Cx<'gc, '_>) -> Outcome<'gc> {
    let val = cx.any(0)?.val;
    match cx.metamethod(val, "__metatable") {
        Val::Nil => cx.give(cx.metatable(val).map_or(Val::Nil, Val::Table)),
        stand_in => cx.give(stand_in),
    }
}

fn setmetatable<'gc>(cx: &mut Cx<'gc, '_>) -> Outcome<'gc> {
    cx.one_of(1, &[Type::Nil, Type::Table])?;
    let target = cx.arg(0);
    if target.val.is_nil() {
        return Err(Fault::blaming(
            target,
            "cannot set metatable to a nil object.",
        ));
    }
    if !cx.metamethod(target.val, "__metatable").is_nil() {
        return Err(Fault::error("cannot change a protected metatable"));
    }
    force_metatable(cx)
}

/// Works on a value of any type. For most, it sets the metatable of the whole type.
pub(super) fn force_metatable<'gc>(cx: &mut Cx<'gc, '_>) -> Outcome<'gc> {
    cx.one_of(1, &[Type::Nil, Type::Table])?;
    let metatable = cx.table(1).ok();
    match cx.arg(0).val {
        Val::Table(table) => table.change(&cx.ctx, |contents| contents.metatable = metatable),
        Val::Userdata(userdata) => {
            gc_arena::barrier::unlock!(Gc::write(&cx.ctx, userdata), Userdata, metatable)
                .set(metatable)
        }
        other => cx.vm.type_metatables[other.kind() as usize] = metatable,
    }
    cx.give_traced(cx.arg(0))
}

fn newproxy<'gc>(cx: &mut Cx<'gc, '_>) -> Outcome<'gc> {
    let metatable = match cx.arg(0).val {
        Val::Bool(true) => Some(cx.new_table()),
        Val::Userdata(other) => other.metatable.get(),
        _ => None,
    };
    let proxy = userdata(&cx.ctx, cx.vm.new_id(), metatable, Payload::None);
    cx.give(proxy)
}

pub(super) fn userdata<'gc>(
    mc: &gc_arena::Mutation<'gc>,
    id: u32,
    metatable: Option<Table<'gc>>,
    payload: Payload<'gc>,
) -> Val<'gc> {
    Val::Userdata(Gc::new(
        mc,
        Userdata {
            id,
            metatable: Lock::new(metatable),
            payload,
        },
    ))
}
