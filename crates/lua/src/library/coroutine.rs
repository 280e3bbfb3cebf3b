use std::cell::Cell;

use gc_arena::lock::{Lock, RefLock};
use gc_arena::{Collect, Gc};
use piccolo::{Thread, ThreadMode};

use super::natives;
use crate::caveat;
use crate::program::Op;
use crate::vm::{
    Body, CallStack, Charge, Coroutine, CoroutineState, Cx, Fallible, Fault, Function, Native,
    Next, Outcome, Poll, Task, Traced, Val, invoker,
};

/// About the most that a coroutine's frames can take.
const COROUTINE_BYTES: usize = 48 << 10;
const COROUTINE_FUEL: usize = 500;

pub(super) static FUNCTIONS: &[Native] = natives![
    "create" => |cx| create(cx, false).and_then(|coroutine| cx.give(Val::Coroutine(coroutine))),
    "resume" => |cx| resume(cx, cx.coroutine(0)?, &cx.args[1..]),
    "running" => |cx| cx.give(cx.vm.coroutines.last().copied().map_or(Val::Nil, Val::Coroutine)),
    "status" => status,
    "wrap" => wrap,
    "yield" => suspend,
];

fn create<'gc>(cx: &mut Cx<'gc, '_>, is_wrapped: bool) -> Fallible<'gc, Gc<'gc, Coroutine<'gc>>> {
    let function = cx.function(0)?.val;
    cx.spend(COROUTINE_FUEL)?;
    let thread = Thread::new(cx.ctx);
    thread
        .start_suspended(&cx.ctx, invoker(&cx.ctx, cx.handle).into())
        .expect("a new thread is stopped");
    let coroutine = Coroutine {
        id: cx.vm.new_id(),
        thread,
        function,
        other_calls: RefLock::new(CallStack::default()),
        state: Cell::new(CoroutineState::Fresh),
        is_wrapped,
        _charge: Charge::new(&cx.ctx, COROUTINE_BYTES),
    };
    Ok(Gc::new(&cx.ctx, coroutine))
}

fn wrap<'gc>(cx: &mut Cx<'gc, '_>) -> Outcome<'gc> {
    let body = Body::Resume(create(cx, true)?);
    let function = Function {
        id: cx.vm.new_id(),
        environment: Lock::new(cx.vm.globals),
        body,
    };
    cx.give(Val::Function(Gc::new(&cx.ctx, function)))
}

/// How many resumptions lie between `coroutine` and the running one, of the first two.
fn distance<'gc>(cx: &Cx<'gc, '_>, coroutine: Gc<'gc, Coroutine<'gc>>) -> Option<usize> {
    cx.vm
        .coroutines
        .iter()
        .rev()
        .take(2)
        .position(|active| active.id == coroutine.id)
}

fn status<'gc>(cx: &mut Cx<'gc, '_>) -> Outcome<'gc> {
    let coroutine = cx.coroutine(0)?;
    let status = match (coroutine.state.get(), distance(cx, coroutine)) {
        (CoroutineState::Dead | CoroutineState::Abandoned, _) => "dead",
        (_, Some(0)) => "running",
        (_, Some(_)) => "normal",
        (_, None) => "suspended",
    };
    cx.give(Val::static_string(&cx.ctx, status))
}

pub(crate) fn resume<'gc>(
    cx: &mut Cx<'gc, '_>,
    coroutine: Gc<'gc, Coroutine<'gc>>,
    args: &[Traced<'gc>],
) -> Outcome<'gc> {
    let refusal = match coroutine.state.get() {
        CoroutineState::Dead => "can not resume a dead thread",
        CoroutineState::Abandoned => {
            cx.caveat(&caveat::FRAGILE_COROUTINE);
            "can not resume a running thread"
        }
        CoroutineState::Active if distance(cx, coroutine) == Some(0) => {
            "can not resume a running thread"
        }
        CoroutineState::Active => return super::unsupported(cx),
        state => {
            if state == CoroutineState::Fresh {
                cx.pass(coroutine.function.into());
            }
            if corrupts_stack(coroutine, args.len()) {
                cx.caveat(&caveat::FRAGILE_COROUTINE);
            }
            cx.spend(4)?;
            cx.pass_all(args);
            coroutine.state.set(CoroutineState::Active);
            let root = cx.vm.calls.anchor();
            swap_calls(cx, coroutine);
            cx.vm.calls.root = root;
            cx.vm.coroutines.push(coroutine);
            return Ok(Next::Resume(
                coroutine.thread,
                Box::new(Resumption(coroutine)),
            ));
        }
    };
    if coroutine.is_wrapped {
        return Err(Fault::error(refusal));
    }
    cx.push(Val::Bool(false));
    cx.give_string(refusal.as_bytes())
}

/// Whether gopher-lua goes wrong when the coroutine is resumed with this many values.
fn corrupts_stack(coroutine: Gc<Coroutine>, values: usize) -> bool {
    let calls = coroutine.other_calls.borrow();
    let waiting = calls.frames.last().and_then(|frame| frame.script);
    match waiting.map(|running| &running.site().op) {
        Some(Op::Call(call)) => call.results as usize > values,
        Some(_) => true,
        None => matches!(coroutine.function, Val::Native(_)),
    }
}

fn swap_calls<'gc>(cx: &mut Cx<'gc, '_>, coroutine: Gc<'gc, Coroutine<'gc>>) {
    let other = gc_arena::barrier::unlock!(Gc::write(&cx.ctx, coroutine), Coroutine, other_calls);
    std::mem::swap(&mut cx.vm.calls, &mut other.borrow_mut());
}

fn suspend<'gc>(cx: &mut Cx<'gc, '_>) -> Outcome<'gc> {
    if cx.vm.coroutines.is_empty() {
        return Err(Fault::error("can not yield from outside of a coroutine"));
    }
    let callers = cx
        .vm
        .calls
        .frames
        .split_last()
        .map_or(&[][..], |(_, callers)| callers);
    let all_plain_calls =
        callers.iter().all(
            |frame| match frame.script.map(|running| &running.site().op) {
                Some(Op::Call(call)) => call.name.is_some(),
                _ => false,
            },
        );
    cx.spend(callers.len() / 8)?;
    if !all_plain_calls {
        cx.caveat(&caveat::YIELD_ACROSS_CALL);
    }
    cx.pass_all(cx.args);
    Ok(Next::Yield)
}

#[derive(Collect)]
#[collect(no_drop)]
struct Resumption<'gc>(Gc<'gc, Coroutine<'gc>>);

impl<'gc> Resumption<'gc> {
    fn come_back(&self, cx: &mut Cx<'gc, '_>, succeeded: bool) -> Fallible<'gc, Poll> {
        let coroutine = self.0;
        swap_calls(cx, coroutine);
        cx.vm.coroutines.pop();
        let has_yielded = coroutine.thread.mode() == ThreadMode::Suspended;
        coroutine.state.set(if has_yielded {
            CoroutineState::Suspended
        } else if coroutine.is_wrapped && !succeeded {
            CoroutineState::Abandoned
        } else {
            CoroutineState::Dead
        });
        if !coroutine.is_wrapped {
            cx.push(Val::Bool(succeeded));
        } else if !succeeded {
            return Err(Box::new(Fault::Again(cx.arg(0))));
        }
        cx.pass_all(cx.args);
        Ok(Poll::Done)
    }
}

impl<'gc> Task<'gc> for Resumption<'gc> {
    fn resume(&mut self, cx: &mut Cx<'gc, '_>) -> Fallible<'gc, Poll> {
        self.come_back(cx, true)
    }

    fn catch(&mut self, cx: &mut Cx<'gc, '_>) -> Fallible<'gc, Poll> {
        self.come_back(cx, false)
    }
}
