//! Turns text into trees of values that remember where they were written.

mod node;

pub use node::{Entry, Node, Value};
