//! Everything that a report can say beside its verdicts.
//!
//! Each code has a module, named after it, that holds its [`Rule`] and either its detection or
//! the functions that word it. To add one, write the module and list it in [`RULES`]. A
//! test checks that each rule's example raises its code.

pub mod bad_usage;
pub mod binary_input;
pub mod cut_short;
pub mod degraded_in_progress;
pub mod describe_output;
pub mod elided_input;
pub mod hook_resource;
pub mod interpreter_quirk;
pub mod invalid_config;
pub mod invalid_key;
pub mod invalid_status;
pub mod key_mismatch;
pub mod limit;
pub mod lost_indentation;
pub mod lua_character;
pub mod lua_syntax;
pub mod map_order;
pub mod misplaced_setting;
pub mod mistyped_field;
pub mod needs_open_libs;
pub mod nil_field;
pub mod no_catalog;
pub mod no_check;
pub mod no_resource;
pub mod no_return;
pub mod no_script;
pub mod no_status;
pub mod non_string_message;
pub mod not_a_resource;
pub mod not_health;
pub mod not_mirrored;
pub mod nothing_found;
pub mod order_dependent;
pub mod pending_deletion;
pub mod repaired_input;
pub mod shadowed_check;
pub mod stale_generation;
pub mod templated_input;
pub mod too_large;
pub mod undefined_name;
pub mod unguarded_status;
pub mod unquoted_boolean;
pub mod unread_failing_condition;
pub mod unreadable_catalog;
pub mod unreadable_input;
pub mod unreliable_glob;
pub mod yaml_syntax;

use healthtrace_input::{Note, NoteKind, yaml};
use healthtrace_report::{Finding, Location, Severity};

use crate::text::Text;

/// Every rule, in the order of their codes.
#[rustfmt::skip]
pub const RULES: &[&Rule] = &[
    &bad_usage::RULE,
    &binary_input::RULE,
    &cut_short::RULE,
    &degraded_in_progress::RULE,
    &describe_output::RULE,
    &elided_input::RULE,
    &hook_resource::RULE,
    &interpreter_quirk::RULE,
    &invalid_config::RULE,
    &invalid_key::RULE,
    &invalid_status::RULE,
    &key_mismatch::RULE,
    &limit::RULE,
    &lost_indentation::RULE,
    &lua_character::RULE,
    &lua_syntax::RULE,
    &map_order::RULE,
    &misplaced_setting::RULE,
    &mistyped_field::RULE,
    &needs_open_libs::RULE,
    &nil_field::RULE,
    &no_catalog::RULE,
    &no_check::RULE,
    &no_resource::RULE,
    &no_return::RULE,
    &no_script::RULE,
    &no_status::RULE,
    &non_string_message::RULE,
    &not_a_resource::RULE,
    &not_health::RULE,
    &not_mirrored::RULE,
    &nothing_found::RULE,
    &order_dependent::RULE,
    &pending_deletion::RULE,
    &repaired_input::RULE,
    &shadowed_check::RULE,
    &stale_generation::RULE,
    &templated_input::RULE,
    &too_large::RULE,
    &undefined_name::RULE,
    &unguarded_status::RULE,
    &unquoted_boolean::RULE,
    &unread_failing_condition::RULE,
    &unreadable_catalog::RULE,
    &unreadable_input::RULE,
    &unreliable_glob::RULE,
    &yaml_syntax::RULE,
];

/// A finding's code and its page of the manual.
#[derive(Debug)]
pub struct Rule {
    pub code: &'static str,
    /// The usual severity.
    pub severity: Severity,
    /// Markdown: when it is raised, why that matters, and what to do.
    pub explanation: &'static str,
    pub example: Example,
}

/// The texts of a request that raises a finding. An empty one is left out of the request.
#[derive(Debug, PartialEq, Eq)]
pub struct Example {
    pub input: &'static str,
    pub script: &'static str,
    pub config: &'static str,
}

impl Example {
    /// For a finding that no short text can raise, and as the base of `..Example::NONE`.
    pub const NONE: Self = Self {
        input: "",
        script: "",
        config: "",
    };

    /// A plain resource, for an example that is about the script or the configuration.
    pub const WIDGET: Self = Self {
        input: "apiVersion: example.com/v1\nkind: Widget\nmetadata:\n  name: demo\n",
        ..Self::NONE
    };
}

impl Rule {
    /// Starts a finding. The pipeline fills in `resource` for those raised about one.
    ///
    /// Inlined so that no pointer to the rule is left, which would take its explanation and
    /// example into the browser.
    #[inline(always)]
    pub(crate) fn finding(&self, message: impl Into<String>) -> Finding {
        finding(self.code, self.severity, message.into())
    }
}

fn finding(code: &str, severity: Severity, message: String) -> Finding {
    Finding {
        code: code.to_owned(),
        severity,
        message,
        hint: None,
        resource: None,
        locations: Vec::new(),
    }
}

/// Completes what [`Rule::finding`] starts.
pub trait Detail {
    /// Departs from the rule's usual severity.
    fn severity(self, severity: Severity) -> Self;
    fn hint(self, hint: impl Into<String>) -> Self;
    /// Adds a location; the first is the main one.
    fn at(self, location: Location) -> Self;
}

impl Detail for Finding {
    fn severity(mut self, severity: Severity) -> Self {
        self.severity = severity;
        self
    }

    fn hint(mut self, hint: impl Into<String>) -> Self {
        self.hint = Some(hint.into());
        self
    }

    fn at(mut self, location: Location) -> Self {
        self.locations.push(location);
        self
    }
}

/// How many things a finding names or points at.
const MOST_LISTED: usize = 4;

/// Like `a, b and c`, or `a, b, c, d and 3 more`.
fn listed(names: &mut dyn Iterator<Item = String>) -> String {
    let mut first: Vec<String> = names.take(MOST_LISTED).collect();
    let last = match names.count() {
        0 => first.pop().unwrap_or_default(),
        more => format!("{more} more"),
    };
    match first.is_empty() {
        true => last,
        false => format!("{} and {last}", first.join(", ")),
    }
}

/// The paste reader detects and words these itself.
pub(crate) fn from_note(note: Note, text: Text) -> Finding {
    let code = match note.kind {
        NoteKind::Binary => binary_input::RULE.code,
        NoteKind::CutShort => cut_short::RULE.code,
        NoteKind::Describe => describe_output::RULE.code,
        NoteKind::Elided => elided_input::RULE.code,
        NoteKind::Limit => too_large::RULE.code,
        NoteKind::LostIndentation => lost_indentation::RULE.code,
        NoteKind::LuaCharacter => lua_character::RULE.code,
        NoteKind::Misplaced => misplaced_setting::RULE.code,
        NoteKind::NotAResource => not_a_resource::RULE.code,
        NoteKind::Repaired => repaired_input::RULE.code,
        NoteKind::Syntax => yaml_syntax::RULE.code,
        NoteKind::Templated => templated_input::RULE.code,
    };
    let mut finding = finding(code, note.kind.severity(), note.message);
    finding.hint = note.hint;
    finding.at(text.at(note.span, note.line))
}

pub(crate) fn from_yaml_error(error: yaml::Error, text: Text) -> Finding {
    let finding = match error.kind.is_limit() {
        true => too_large::RULE.finding(error.message),
        false => yaml_syntax::RULE.finding(error.message),
    };
    finding.at(text.at(error.span, error.line))
}
