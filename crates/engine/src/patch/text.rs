//! Makes a patch in the text that a resource was read from.

use healthtrace_input::{Node, Paste, read};
use healthtrace_report::{Operation, Request, TextChange};

use super::splice::Splicer;
use super::{apply, to_json};
use crate::{NoCatalog, Plan};

/// The edits that apply `patch` to the resource at `index` of the request's report, keeping
/// comments and layout. The edited text has been read again, and differs in that resource alone.
pub fn text_change(
    request: &Request,
    index: usize,
    patch: &[Operation],
) -> Result<TextChange, String> {
    let plan = Plan::prepare(request, &NoCatalog);
    let judge = plan.find_judge(index)?;
    let (old, text) = (judge.resource, &judge.source.text);
    let mut inputs = request.inputs.iter();
    let input = inputs.position(|input| std::ptr::eq(input, judge.source));
    let is_earlier_here = |earlier: &usize| std::ptr::eq(plan.judge(*earlier).source, judge.source);
    let position = (0..index).filter(is_earlier_here).count();

    let new = apply(old, patch);
    let mut wanted = read(text);
    if let Some(resource) = wanted.resources.get_mut(position) {
        *resource = new.clone();
    }
    let attempt = |rewritten| {
        let splicer = Splicer::new(text, old);
        let change = TextChange {
            input: input?,
            edits: splicer.edits(old, &new, rewritten)?,
            rewritten,
        };
        holds_the_same(&read(&change.applied(text)?), &wanted).then_some(change)
    };
    attempt(false).or_else(|| attempt(true)).ok_or_else(|| {
        format!(
            "The resource on line {} cannot be edited without changing what surrounds it. \
             Paste it on its own, or make the change by hand.",
            old.line
        )
    })
}

fn holds_the_same(found: &Paste, wanted: &Paste) -> bool {
    let contents = |paste: &Paste| {
        let scripts = paste.scripts.iter().map(|script| &script.node);
        let settings = paste.configs.iter().flat_map(|config| &config.entries);
        let nodes: Vec<&Node> = paste.resources.iter().chain(scripts).collect();
        let nodes = nodes.into_iter().chain(settings.map(|entry| &entry.node));
        nodes.map(to_json).collect::<Vec<_>>()
    };
    found.notes.len() <= wanted.notes.len() && contents(found) == contents(wanted)
}
