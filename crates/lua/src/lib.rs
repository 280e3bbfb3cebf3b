//! Argo CD's Lua, gopher-lua 1.1.1, on piccolo, with a trace of every run.
//!
//! A script is [parsed](syntax), lowered to piccolo bytecode whose every operation calls back into
//! `vm`, and run against `library`. The crate knows that a script gets `obj` and returns a
//! `status` and a `message`, and nothing else of Kubernetes.

pub mod caveat;
mod library;
pub mod limits;
mod lower;
mod program;
mod run;
pub mod syntax;
pub mod trace;
mod vm;

pub use caveat::Caveat;
pub use limits::Limit;
pub use run::{Datum, Ending, Item, Options, Returned, Run, Script};
