//! What keeps a script from hanging or exhausting its host.

use std::fmt;

/// Kubernetes allows no more for a whole ConfigMap.
pub const SCRIPT_BYTES: usize = 1 << 20;
/// Blocks and expressions within one another. Everything that walks the tree recurses.
pub const NESTING: u16 = 400;
/// Stands in for Argo CD's one second. Most operations cost one unit.
pub const FUEL: u64 = 32_000_000;
/// Beyond what the resource itself takes.
pub const MEMORY_BYTES: usize = 128 << 20;
pub const RESULT_DEPTH: usize = 9_000;
/// Of the message, or of the error that ends a run.
pub const MESSAGE_BYTES: usize = 4 << 20;
pub const PATH_STEPS: usize = 20_000;

/// A limit of healthtrace's own. Scripts cannot catch one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Limit {
    ScriptSize,
    Nesting,
    /// One function needs more registers or longer jumps than piccolo has.
    FunctionSize,
    Fuel,
    Memory,
    ResultDepth,
    MessageSize,
}

impl fmt::Display for Limit {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::ScriptSize => write!(f, "the script size limit of {} MiB", SCRIPT_BYTES >> 20),
            Self::Nesting => write!(f, "the nesting limit of {NESTING} blocks and operators"),
            Self::FunctionSize => write!(f, "the limit on the complexity of one function"),
            Self::Fuel => write!(
                f,
                "the time limit of {} million operations (fuel)",
                FUEL / 1_000_000
            ),
            Self::Memory => write!(f, "the memory limit of {} MiB", MEMORY_BYTES >> 20),
            Self::MessageSize => write!(f, "the message size limit of {} MiB", MESSAGE_BYTES >> 20),
            Self::ResultDepth => write!(f, "the limit of {RESULT_DEPTH} nested tables in a result"),
        }
    }
}
