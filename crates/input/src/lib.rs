//! Turns text into trees of values that remember where they were written.
//!
//! [`decode`] makes text of a file, [`read`] finds what a text holds, and [`yaml`] reads clean
//! YAML and JSON the way Argo CD does. Every span and line points into the text that was passed.

mod decode;
mod lines;
mod node;
mod origin;
mod paste;
pub mod yaml;

pub use decode::{Binary, Decoded, Encoding, decode};
pub use lines::LineIndex;
pub use node::{Entry, Node, Value};
pub use origin::Origin;
pub use paste::*;
