//! Functions, the variables that they share, and coroutines.

use std::cell::Cell;
use std::sync::Arc;

use allocator_api2::vec::Vec as ArenaVec;
use gc_arena::allocator_api::MetricsAlloc;
use gc_arena::lock::{Lock, RefLock};
use gc_arena::{Collect, Gc, Mutation};
use piccolo::closure::{UpValue, UpValueState};
use piccolo::compiler::{CompiledPrototype, FunctionRef, LineNumber};
use piccolo::{Callback, Closure, FunctionPrototype};

use super::{CallStack, Charge, Cx, Outcome, Table, Traced, Val};
use crate::program::{Constant, Program, Prototype};

/// A library function.
pub(crate) struct Native {
    pub name: &'static str,
    pub run: for<'gc> fn(&mut Cx<'gc, '_>) -> Outcome<'gc>,
}

#[derive(Collect)]
#[collect(no_drop)]
pub(crate) struct Function<'gc> {
    pub id: u32,
    pub environment: Lock<Table<'gc>>,
    pub body: Body<'gc>,
}

#[derive(Collect)]
#[collect(no_drop)]
pub(crate) enum Body<'gc> {
    Script {
        code: Gc<'gc, Code<'gc>>,
        index: u32,
        upvalues: ArenaVec<Gc<'gc, Upvalue<'gc>>, MetricsAlloc<'gc>>,
    },
    /// What `coroutine.wrap` returns.
    Resume(Gc<'gc, Coroutine<'gc>>),
}

/// A program loaded into a run.
#[derive(Collect)]
#[collect(no_drop)]
pub(crate) struct Code<'gc> {
    #[collect(require_static)]
    pub program: Arc<Program>,
    pub constants: Vec<Val<'gc>>,
    /// One for each prototype. All of its Lua closures share it.
    pub closures: Vec<Closure<'gc>>,
    /// False for what `loadstring` compiled, whose spans mean nothing to the user.
    pub is_main: bool,
    #[collect(require_static)]
    _charge: Charge,
}

impl<'gc> Code<'gc> {
    pub fn load(
        mc: &Mutation<'gc>,
        program: Arc<Program>,
        callback: Callback<'gc>,
        is_main: bool,
    ) -> Gc<'gc, Self> {
        let constants = program.constants.iter().map(|constant| match constant {
            Constant::Number(number) => Val::Number(*number),
            Constant::String(text) => Val::String(piccolo::String::from_slice(mc, text)),
        });
        let callback = UpValue::new(mc, UpValueState::Closed(callback.into()));
        let closures = program
            .functions
            .iter()
            .map(|prototype| closure(mc, prototype, callback));
        let (constants, closures) = (constants.collect(), closures.collect());
        let bytes =
            256 * program.sites.len() + program.chunk_name.len() + 4 * program.code_lines.len();
        Gc::new(
            mc,
            Self {
                _charge: Charge::new(mc, bytes),
                program,
                constants,
                closures,
                is_main,
            },
        )
    }
}

fn closure<'gc>(mc: &Mutation<'gc>, prototype: &Prototype, callback: UpValue<'gc>) -> Closure<'gc> {
    let compiled = CompiledPrototype {
        reference: FunctionRef::Chunk,
        fixed_params: prototype.parameters,
        has_varargs: prototype.has_varargs,
        stack_size: prototype.stack_size,
        constants: Vec::new(),
        opcodes: prototype.code.clone(),
        // piccolo tells a callback the caller's "line". Here that is the number of its site.
        opcode_line_numbers: prototype
            .calls
            .iter()
            .map(|&(position, site)| (position, LineNumber(site.into())))
            .collect(),
        upvalues: Vec::new(),
        prototypes: Vec::new(),
    };
    let prototype =
        FunctionPrototype::from_compiled(mc, piccolo::String::from_static(mc, ""), &compiled);
    let mut upvalues = ArenaVec::new_in(MetricsAlloc::new(mc));
    upvalues.push(callback);
    Closure::from_parts(mc, Gc::new(mc, prototype), upvalues)
}

/// A local, as the functions inside its own see it.
#[derive(Collect)]
#[collect(no_drop)]
pub(crate) struct Upvalue<'gc> {
    pub value: Lock<Traced<'gc>>,
    /// Since it was detached, which side was written last: the closures' or the owner's.
    #[collect(require_static)]
    pub last_writer: Cell<Option<Side>>,
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Side {
    Owner,
    Closures,
}

/// A local that closures use, as its own function sees it. gopher-lua sometimes detaches the two
/// while the local still lives, which piccolo's upvalues cannot do.
#[derive(Clone, Copy, Default, Collect)]
#[collect(no_drop)]
pub(crate) struct Variable<'gc> {
    own: Traced<'gc>,
    shared: Option<Gc<'gc, Upvalue<'gc>>>,
    /// What was shared before the last detaching, kept to notice when the two differ.
    detached: Option<Gc<'gc, Upvalue<'gc>>>,
}

impl<'gc> Variable<'gc> {
    pub fn new(own: Traced<'gc>) -> Self {
        Self {
            own,
            ..Self::default()
        }
    }

    pub fn get(&self) -> Traced<'gc> {
        self.shared.map_or(self.own, |upvalue| upvalue.value.get())
    }

    /// A closure has written what standard Lua would show here.
    pub fn is_outdated(&self) -> bool {
        self.detached.is_some_and(|old| {
            old.last_writer.get() == Some(Side::Closures) && !old.value.get().val.is(self.get().val)
        })
    }

    pub fn set(&mut self, mc: &Mutation<'gc>, value: Traced<'gc>) {
        if let Some(old) = self.detached {
            old.last_writer
                .set((!old.value.get().val.is(value.val)).then_some(Side::Owner));
        }
        match self.shared {
            Some(upvalue) => Upvalue::set(upvalue, mc, value),
            None => self.own = value,
        }
    }

    pub fn share(&mut self, mc: &Mutation<'gc>) -> Gc<'gc, Upvalue<'gc>> {
        *self.shared.get_or_insert_with(|| {
            Gc::new(
                mc,
                Upvalue {
                    value: Lock::new(self.own),
                    last_writer: Cell::new(None),
                },
            )
        })
    }

    pub fn detach(&mut self) {
        if let Some(upvalue) = self.shared.take() {
            self.own = upvalue.value.get();
            upvalue.last_writer.set(None);
            self.detached = Some(upvalue);
        }
    }
}

impl<'gc> Upvalue<'gc> {
    pub fn set(this: Gc<'gc, Self>, mc: &Mutation<'gc>, value: Traced<'gc>) {
        gc_arena::barrier::unlock!(Gc::write(mc, this), Upvalue, value).set(value);
        this.last_writer.set(Some(Side::Closures));
    }
}

#[derive(Collect)]
#[collect(no_drop)]
pub(crate) struct Coroutine<'gc> {
    pub id: u32,
    pub thread: piccolo::Thread<'gc>,
    pub function: Val<'gc>,
    /// Its own calls while it is suspended, and its resumer's while it runs.
    pub other_calls: RefLock<CallStack<'gc>>,
    #[collect(require_static)]
    pub state: Cell<CoroutineState>,
    pub is_wrapped: bool,
    #[collect(require_static)]
    pub _charge: Charge,
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum CoroutineState {
    Fresh,
    Suspended,
    /// Running, or waiting for one that it resumed.
    Active,
    Dead,
    /// Failed inside `coroutine.wrap`, after which gopher-lua takes it to be running still.
    Abandoned,
}
