use healthtrace_lua::{Ending, Limit, Returned};
use healthtrace_report::{Outcome, Status};

#[derive(Clone, Debug, PartialEq)]
pub struct Verdict {
    pub outcome: Outcome,
    pub status: Status,
    pub message: String,
}

impl Verdict {
    /// What Argo CD shows for a run that ended so, on `line`.
    pub(super) fn of(ending: &Ending, line: u32) -> Self {
        let assessed = |status, message: &str| Self {
            outcome: Outcome::Assessed,
            status,
            message: message.to_owned(),
        };
        match ending {
            Ending::Returned(Returned::Fields { status, message }) => {
                match status.as_deref().and_then(Status::from_name) {
                    Some(status) => assessed(status, message.as_deref().unwrap_or_default()),
                    None => assessed(Status::Unknown, "Lua returned an invalid health status"),
                }
            }
            Ending::Returned(_) => assessed(Status::Empty, ""),
            Ending::Failed(message) => Self::error(message.clone()),
            Ending::Limit(Limit::Fuel) => {
                Self::error(format!("<string>:{line}: context deadline exceeded"))
            }
            Ending::Limit(limit) => {
                Self::error(format!("No verdict: healthtrace stopped at {limit}."))
            }
            Ending::Unsupported => Self::error(
                "No verdict: the script calls a function that healthtrace does not imitate.".into(),
            ),
        }
    }

    pub(super) fn error(message: String) -> Self {
        Self {
            outcome: Outcome::Error,
            status: Status::Unknown,
            message,
        }
    }
}
