//! The behaviours of Go 1.26 on x86-64, and of gopher-lua 1.1.1, that show in Argo CD's verdicts.
//!
//! Everything here is a pure function of bytes and numbers, and gives the same result on every
//! platform. The crate knows nothing of Lua values or YAML. The expectations in its tests are what
//! Go and gopher-lua answered.

pub mod fmt;
pub mod lua_number;
pub mod math;
pub mod pattern;
pub mod sort;
pub mod strconv;
pub mod text;
pub mod time;
mod unicode;
