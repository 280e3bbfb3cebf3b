//! Errors on their way to being raised.

use super::{Cx, Traced, Val};
use crate::{Limit, caveat};

pub(crate) type Fallible<'gc, T> = Result<T, Box<Fault<'gc>>>;

pub(crate) enum Fault<'gc> {
    /// Gets the position of `level` in front, unless that is below 1.
    Message {
        text: Vec<u8>,
        level: i64,
        culprit: Option<Traced<'gc>>,
    },
    Value(Traced<'gc>),
    /// A Go panic inside gopher-lua.
    Panic(String),
    /// An error that has been raised before, and travels on.
    Again(Traced<'gc>),
    Halt(Halt),
}

/// What ends a run whatever the script does.
#[derive(Clone, Copy)]
pub(crate) enum Halt {
    Limit(Limit),
    Unsupported,
}

impl<'gc> Fault<'gc> {
    pub fn error(text: impl Into<Vec<u8>>) -> Box<Self> {
        Box::new(Self::Message {
            text: text.into(),
            level: 1,
            culprit: None,
        })
    }

    /// An error that is about one value.
    pub fn blaming(culprit: Traced<'gc>, text: impl Into<Vec<u8>>) -> Box<Self> {
        Box::new(Self::Message {
            text: text.into(),
            level: 1,
            culprit: Some(culprit),
        })
    }

    pub fn limit(limit: Limit) -> Box<Self> {
        Box::new(Self::Halt(Halt::Limit(limit)))
    }
}

impl<'gc> Cx<'gc, '_> {
    /// The Lua value to throw, or `None` if the run is over.
    pub(super) fn raise(&mut self, fault: Fault<'gc>) -> Option<Traced<'gc>> {
        self.thrown(fault)
            .unwrap_or_else(|fault| self.raise(*fault))
    }

    fn thrown(&mut self, fault: Fault<'gc>) -> Fallible<'gc, Option<Traced<'gc>>> {
        let mut traceback = None;
        let (thrown, culprit) = match fault {
            Fault::Again(value) => return Ok(Some(value)),
            Fault::Halt(halt) => {
                if matches!(halt, Halt::Unsupported) {
                    self.caveat(&caveat::UNSUPPORTED);
                }
                self.vm.state.halt = Some(halt);
                return Ok(None);
            }
            Fault::Panic(text) => {
                traceback = Some(self.vm.calls.traceback(0, !self.vm.coroutines.is_empty()));
                (self.string(text.as_bytes())?.into(), None)
            }
            Fault::Value(value) => (value, None),
            Fault::Message {
                mut text,
                level,
                culprit,
            } => {
                if level > 0 {
                    text.splice(..0, (self.vm.calls.position(level - 1) + " ").into_bytes());
                }
                (self.string(&text)?.because(self.cause), culprit)
            }
        };
        self.spend(8 + self.vm.calls.frames.len())?;
        if traceback.is_none() && !self.vm.calls.has_handler {
            self.vm
                .calls
                .frames
                .iter_mut()
                .flat_map(|frame| &mut frame.variables)
                .for_each(|variable| variable.detach());
        }
        self.vm.state.panic_traceback = traceback;
        self.observe_error(thrown, culprit);
        Ok(Some(thrown))
    }

    /// `tostring` without metamethods, noting when that shows an address.
    pub fn text_of(&mut self, val: Val<'gc>) -> std::borrow::Cow<'gc, [u8]> {
        if val.shows_address() {
            self.caveat(&caveat::ADDRESS);
        }
        val.to_text()
    }
}
