use healthtrace_input::{Entry, Node, Value};
use healthtrace_report::{FieldRef, Finding, Operand, Severity};

use super::{Detail, Example, Rule, listed};
use crate::diagnose::Case;
use crate::similar::is_slip;

pub const RULE: Rule = Rule {
    code: "nil-field",
    severity: Severity::Error,
    explanation: "The script failed by using a field that the resource lacks. Reading a missing \
        field gives nil, and indexing, joining, comparing or looping over nil is an error. Most \
        fields under `status` appear only some time after the resource does.",
    example: Example {
        input: "\
apiVersion: example.com/v1
kind: Widget
status:
  conditions: []
",
        script: "for _, c in ipairs(obj.status.condition) do end\n",
        ..Example::NONE
    },
};

/// How many fields are searched for one like the missing one.
const MOST_SEARCHED: usize = 500;

pub(crate) fn detect(case: &Case) -> Option<Finding> {
    let failure = case.failure()?;
    let is_nil = |operand: &&Operand| operand.value.as_deref() == Some("nil") && !operand.literal;
    let culprit = failure.operands.first().filter(is_nil)?;
    let mut sources = culprit.field.iter().chain(&culprit.derived_from);
    let (line, name) = (failure.line, &culprit.text);
    let guard = format!(
        "Test it first, as in `if {name} == nil then return {{ status = \"Progressing\" }} end`."
    );
    let Some(field) = sources.find(|field| field.missing) else {
        let message = format!("Line {line} uses `{name}`, which is nil for this resource.");
        return Some(RULE.finding(message).hint(guard).at(case.at_step(failure)));
    };

    let path = &field.path;
    let mut finding = RULE
        .finding(format!(
            "Line {line} uses `{path}`, which this resource does not have."
        ))
        .hint(&guard)
        .at(case.at_step(failure));
    finding.locations.extend(case.at_field(field));
    Some(match similar(case.node, field) {
        Some(Similar::Field(path, entry)) => finding
            .hint(format!(
                "It does have `{path}`: if that is meant, use it. Otherwise: {guard}"
            ))
            .at(case.text.key(entry)),
        Some(Similar::Siblings(parent, names)) => {
            finding.hint(format!("{guard} `{parent}` has {names}."))
        }
        None => finding,
    })
}

enum Similar<'a> {
    Field(String, &'a Entry),
    /// Nothing is alike; this parent has these instead.
    Siblings(&'a str, String),
}

fn similar<'a>(resource: &'a Node, missing: &'a FieldRef) -> Option<Similar<'a>> {
    let (parent_path, name) = missing.path.rsplit_once('.').unwrap_or(("", &missing.path));
    let join =
        |parent: &str, key: &str| format!("{parent}.{key}").trim_start_matches('.').to_owned();
    let parent = resolve(resource, parent_path)?;
    let present = |node: &'a Node| {
        let entries = node.entries().iter().take(MOST_SEARCHED);
        entries.filter(|entry| entry.node.value != Value::Null)
    };
    if let Some(entry) = present(parent).find(|entry| is_slip(name, &entry.key)) {
        return Some(Similar::Field(join(parent_path, &entry.key), entry));
    }
    // A name one level too high or too low. A resource's own `status` is never elsewhere.
    let below = present(parent).map(|entry| (join(parent_path, &entry.key), &entry.node));
    let above_path = parent_path.rsplit_once('.').map_or("", |(above, _)| above);
    let above = resolve(resource, above_path).map(|node| (above_path.to_owned(), node));
    let moved = below.chain(above).find_map(|(path, node)| {
        let entry = present(node).find(|entry| &*entry.key == name && name != "status")?;
        Some(Similar::Field(join(&path, name), entry))
    });
    let names = listed(&mut present(parent).map(|entry| format!("`{}`", entry.key)));
    let has_siblings = !parent_path.is_empty() && !names.is_empty();
    moved.or(has_siblings.then_some(Similar::Siblings(parent_path, names)))
}

/// The node at a path like `status.conditions[1]`.
fn resolve<'a>(resource: &'a Node, path: &str) -> Option<&'a Node> {
    let mut steps = path.split(['.', '[']).filter(|step| !step.is_empty());
    steps.try_fold(resource, |node, step| match step.strip_suffix(']') {
        Some(index) => node.items().get(index.parse::<usize>().ok()?),
        None => node.get(step),
    })
}
