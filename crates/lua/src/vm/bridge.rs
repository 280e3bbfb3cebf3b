//! Where piccolo's callbacks and sequences meet our operations.

use gc_arena::{Collect, Mutation};
use piccolo::{
    BoxSequence, Callback, CallbackReturn, Context, Error, Execution, Sequence, SequencePoll, Stack,
};

use super::context::Handle;
use super::{Cx, Fallible, Fault, Outcome, Traced};
use crate::trace::Cause;

/// How an operation goes on. Values travel on the stack.
pub(crate) enum Next<'gc> {
    Return,
    /// Calls the first value with the rest. The results are the task's, or else the operation's.
    Call(Option<Box<dyn Task<'gc> + 'gc>>),
    /// Starts a task at once, with the values as its arguments.
    Start(Box<dyn Task<'gc> + 'gc>),
    /// Enters a Lua function whose frame is pushed.
    Enter(piccolo::Closure<'gc>),
    Resume(piccolo::Thread<'gc>, Box<dyn Task<'gc> + 'gc>),
    Yield,
}

pub(crate) enum Poll {
    Done,
    /// Calls the first value with the rest, and resumes the task with the results.
    Call,
}

/// The rest of an operation that has to call Lua. piccolo runs it without the Rust stack.
pub(crate) trait Task<'gc>: Collect {
    fn resume(&mut self, cx: &mut Cx<'gc, '_>) -> Fallible<'gc, Poll>;

    /// Takes over when a call fails. The error is the only argument.
    fn catch(&mut self, cx: &mut Cx<'gc, '_>) -> Fallible<'gc, Poll> {
        Err(Box::new(Fault::Again(cx.arg(0))))
    }
}

/// The callback that bytecode calls for every site.
pub(super) fn operator<'gc>(mc: &Mutation<'gc>, handle: Handle<'gc>) -> Callback<'gc> {
    Callback::from_fn_with(mc, handle, |handle, ctx, exec, stack| {
        let site = exec
            .upper_lua_frame()
            .map(|frame| frame.current_line.0 as u32);
        callback(*handle, ctx, exec, stack, site, |cx| cx.operate())
    })
}

/// A callback that calls its first argument with the rest.
pub(crate) fn invoker<'gc>(mc: &Mutation<'gc>, handle: Handle<'gc>) -> Callback<'gc> {
    Callback::from_fn_with(mc, handle, |handle, ctx, exec, stack| {
        callback(*handle, ctx, exec, stack, None, |cx| cx.call(None))
    })
}

/// The same for `return f()` when `f` is not a Lua function, so that the caller stays until it ends.
pub(super) fn tail_invoker<'gc>(mc: &Mutation<'gc>, handle: Handle<'gc>) -> Callback<'gc> {
    Callback::from_fn_with(mc, handle, |handle, ctx, exec, stack| {
        callback(*handle, ctx, exec, stack, None, |cx| cx.call_and_return())
    })
}

fn callback<'gc>(
    handle: Handle<'gc>,
    ctx: Context<'gc>,
    exec: Execution<'gc, '_>,
    stack: Stack<'gc, '_>,
    site: Option<u32>,
    operation: fn(&mut Cx<'gc, '_>) -> Outcome<'gc>,
) -> Result<CallbackReturn<'gc>, Error<'gc>> {
    let result = enter(handle, ctx, exec, stack, site, |cx| {
        let frames = cx.vm.calls.frames.len();
        let next = operation(cx)?;
        let cause = cx.cause;
        let then = |task| {
            BoxSequence::new(
                &ctx,
                Continuation {
                    handle,
                    task,
                    frames,
                    cause,
                },
            )
        };
        Ok(match next {
            Next::Return => CallbackReturn::Return,
            Next::Enter(closure) => CallbackReturn::Call {
                function: closure.into(),
                then: None,
            },
            Next::Call(task) => CallbackReturn::Call {
                function: invoker(&ctx, handle).into(),
                then: task.map(then),
            },
            Next::Start(task) => CallbackReturn::Sequence(then(task)),
            Next::Resume(thread, task) => CallbackReturn::Resume {
                thread,
                then: Some(then(task)),
            },
            Next::Yield => CallbackReturn::Yield {
                to_thread: None,
                then: None,
            },
        })
    });
    result.map(|next| next.unwrap_or(CallbackReturn::Return))
}

/// Runs `body` on the values in `stack`. Gives `None` if the run has been halted.
fn enter<'gc, T>(
    handle: Handle<'gc>,
    ctx: Context<'gc>,
    mut exec: Execution<'gc, '_>,
    mut stack: Stack<'gc, '_>,
    site: Option<u32>,
    body: impl FnOnce(&mut Cx<'gc, '_>) -> Fallible<'gc, T>,
) -> Result<Option<T>, Error<'gc>> {
    let vm = &mut *handle.borrow_mut(&ctx);
    let mut args = std::mem::take(&mut vm.scratch);
    match site {
        Some(site) => vm.gather_inputs(site, &stack, &mut args),
        None => args.extend((&stack).into_iter().map(Traced::decode)),
    }
    stack.clear();
    let mut cx = Cx {
        ctx,
        handle,
        vm,
        stack: stack.sub_stack(0),
        args: &args,
        cause: Cause::NONE,
    };
    let result = match cx.spend(1 + args.len() / 4).and_then(|()| body(&mut cx)) {
        Ok(result) => Ok(Some(result)),
        Err(fault) => cx
            .raise(*fault)
            .map_or(Ok(None), |thrown| Err(thrown.encode(&ctx).into())),
    };
    args.clear();
    vm.scratch = args;
    if vm.state.halt.is_some() || ctx.metrics().total_allocation() > vm.state.memory_ceiling {
        exec.fuel().interrupt();
    }
    result
}

#[derive(Collect)]
#[collect(no_drop)]
struct Continuation<'gc> {
    handle: Handle<'gc>,
    task: Box<dyn Task<'gc> + 'gc>,
    /// How many there were before. A library function's own stays until its task is done.
    frames: usize,
    #[collect(require_static)]
    cause: Cause,
}

impl<'gc> Continuation<'gc> {
    fn step(
        &mut self,
        ctx: Context<'gc>,
        exec: Execution<'gc, '_>,
        stack: Stack<'gc, '_>,
        failed: bool,
    ) -> Result<SequencePoll<'gc>, Error<'gc>> {
        let result = enter(self.handle, ctx, exec, stack, None, |cx| {
            cx.cause = self.cause;
            let poll = if failed {
                self.task.catch(cx)?
            } else {
                self.task.resume(cx)?
            };
            self.cause = cx.cause;
            if matches!(poll, Poll::Done) {
                cx.vm.calls.unwind(self.frames);
            }
            Ok(poll)
        })?;
        Ok(match result {
            Some(Poll::Call) => SequencePoll::Call {
                function: invoker(&ctx, self.handle).into(),
                is_tail: false,
            },
            Some(Poll::Done) | None => SequencePoll::Return,
        })
    }
}

impl<'gc> Sequence<'gc> for Continuation<'gc> {
    fn poll(
        &mut self,
        ctx: Context<'gc>,
        exec: Execution<'gc, '_>,
        stack: Stack<'gc, '_>,
    ) -> Result<SequencePoll<'gc>, Error<'gc>> {
        self.step(ctx, exec, stack, false)
    }

    fn error(
        &mut self,
        ctx: Context<'gc>,
        exec: Execution<'gc, '_>,
        error: Error<'gc>,
        mut stack: Stack<'gc, '_>,
    ) -> Result<SequencePoll<'gc>, Error<'gc>> {
        let Error::Lua(thrown) = error else {
            return Err(error);
        };
        stack.clear();
        stack.push_back(thrown.0);
        self.step(ctx, exec, stack, true)
    }
}
