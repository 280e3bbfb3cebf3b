//! `pcall` and `xpcall`. A limit never gets here: it stops the executor instead of throwing.

use gc_arena::Collect;

use super::natives;
use crate::vm::{Cx, Fallible, Native, Next, Outcome, Poll, Task, Traced, Val};

pub(super) static FUNCTIONS: &[Native] = natives!["pcall" => pcall, "xpcall" => xpcall];

fn pcall<'gc>(cx: &mut Cx<'gc, '_>) -> Outcome<'gc> {
    let callee = cx.any(0)?.val;
    if !callee.is_function() && !cx.metamethod(callee, "__call").is_function() {
        cx.push(Val::Bool(false));
        return cx
            .give_string(format!("attempt to call a {} value", callee.type_name()).as_bytes());
    }
    // gopher-lua makes the call where the arguments already are.
    cx.frame().top = cx.frame().base;
    cx.pass_all(cx.args);
    Ok(protect(cx, None))
}

fn xpcall<'gc>(cx: &mut Cx<'gc, '_>) -> Outcome<'gc> {
    let (function, handler) = (cx.function(0)?, cx.function(1)?);
    cx.vm.calls.has_handler = true;
    cx.pass(function);
    Ok(protect(cx, Some(handler)))
}

fn protect<'gc>(cx: &Cx<'gc, '_>, handler: Option<Traced<'gc>>) -> Next<'gc> {
    Next::Call(Some(Box::new(Protected {
        frames: cx.vm.calls.frames.len(),
        handler,
        failed: false,
    })))
}

#[derive(Collect)]
#[collect(no_drop)]
struct Protected<'gc> {
    frames: usize,
    /// Until it is called.
    handler: Option<Traced<'gc>>,
    failed: bool,
}

impl<'gc> Task<'gc> for Protected<'gc> {
    fn resume(&mut self, cx: &mut Cx<'gc, '_>) -> Fallible<'gc, Poll> {
        cx.vm.calls.unwind(self.frames);
        cx.vm.calls.has_handler = false;
        cx.depend_on_args();
        cx.push(Val::Bool(!self.failed));
        if self.failed {
            cx.pass(cx.arg(0));
        } else {
            cx.pass_all(cx.args);
        }
        Ok(Poll::Done)
    }

    fn catch(&mut self, cx: &mut Cx<'gc, '_>) -> Fallible<'gc, Poll> {
        self.failed = true;
        cx.vm.calls.has_handler = false;
        // The handler runs on top of the frames that failed.
        let Some(handler) = self.handler.take() else {
            return self.resume(cx);
        };
        cx.pass_all(&[handler, cx.arg(0)]);
        Ok(Poll::Call)
    }
}
