//! The crate's entry point: compile once, then run on any number of objects.

use std::sync::Arc;

use crate::program::Program;
use crate::syntax::{self, CompileError, ast};
use crate::trace::{FieldId, Trace};
use crate::{Limit, lower, vm};

/// What gopher-lua calls a script in its errors.
const CHUNK_NAME: &str = "<string>";

/// A compiled script. Runs share nothing but its code.
#[derive(Debug)]
pub struct Script {
    tree: ast::Script,
    program: Arc<Program>,
}

impl Script {
    pub fn compile(source: &str) -> Result<Self, Box<CompileError>> {
        let tree = syntax::parse(source.as_bytes(), CHUNK_NAME)?;
        let program = Arc::new(lower::lower(&tree, CHUNK_NAME)?);
        Ok(Self { tree, program })
    }

    pub fn tree(&self) -> &ast::Script {
        &self.tree
    }

    /// Runs the script with `object` as `obj`.
    pub fn run(&self, object: &[Item], options: Options) -> Run {
        vm::run(&self.program, object, options)
    }
}

/// One value of the object, in a list that starts with the object itself and has parents before
/// their children. Its position is its [`FieldId`]. `pairs` visits siblings in this order.
#[derive(Clone, Copy, Debug)]
pub struct Item<'a> {
    pub parent: FieldId,
    /// `None` in a list.
    pub key: Option<&'a str>,
    pub value: Datum<'a>,
}

#[derive(Clone, Copy, Debug)]
pub enum Datum<'a> {
    Bool(bool),
    Number(f64),
    String(&'a str),
    Table,
}

#[derive(Clone, Copy, Debug)]
pub struct Options {
    pub open_libs: bool,
    /// What `os.time()` returns.
    pub now: i64,
    /// Without it the trace holds only caveats and the final error. The ending is the same.
    pub traced: bool,
    /// At most [`limits::FUEL`](crate::limits::FUEL) is sensible.
    pub fuel: u64,
}

#[derive(Debug)]
pub struct Run {
    pub ending: Ending,
    pub trace: Trace,
    pub fuel_used: u64,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Ending {
    Returned(Returned),
    /// Argo CD's text for an error in the run, or for a result that it cannot take.
    Failed(String),
    /// The last step shows where the script was.
    Limit(Limit),
    /// The script called something that is not imitated, and the trace has the caveat.
    Unsupported,
}

/// The script's last return value, as Argo CD decodes it.
#[derive(Clone, Debug, PartialEq)]
pub enum Returned {
    /// No value, or nil.
    Nothing,
    /// A list, or an empty table.
    List,
    /// `status` or `message` has this Lua type instead of string.
    Mistyped {
        key: crate::trace::ResultKey,
        found: &'static str,
    },
    Fields {
        status: Option<String>,
        message: Option<String>,
    },
}
