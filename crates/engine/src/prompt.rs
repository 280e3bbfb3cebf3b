//! Verdicts for a caller that cannot wait, such as a page between a key and its next frame.

use healthtrace_report::{Report, Request};

use crate::{Catalog, Plan, Ration};

const MOST_BYTES: usize = 32 << 10;
const MOST_RESOURCES: usize = 3;
/// For each run. That is about 2 ms in WebAssembly.
const FUEL: u64 = 20_000;

/// The report of [`crate::verdicts`], or nothing if it would take more than a few milliseconds.
pub fn prompt_verdicts(request: &Request, catalog: &dyn Catalog) -> Option<Report> {
    let texts = || {
        let sources = request.inputs.iter().chain(&request.config);
        sources.map(|source| &source.text)
    };
    let script = request.script.as_ref().map_or(0, |it| it.text.len());
    // A few anchors and aliases can stand for a million nodes.
    let may_expand = |text: &String| text.contains('&') && text.contains('*');
    if script + texts().map(String::len).sum::<usize>() > MOST_BYTES || texts().any(may_expand) {
        return None;
    }
    let plan = Plan::prepare(request, catalog);
    if plan.resource_count() > MOST_RESOURCES {
        return None;
    }
    let mut ration = Ration::at_most(FUEL);
    let report = plan.run_with(Plan::verdict, &mut ration);
    (!ration.has_stopped_a_run()).then_some(report)
}
