//! Assesses any number of resources without holding all their paths at once.

use std::io::{self, IsTerminal};
use std::time::Duration;

use healthtrace_engine::{Assessment, Plan};
use healthtrace_report::{Lines, Report, Resource};
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

use crate::output::{self, Stream};
use crate::{json, parallel, text};

/// Up to this many resources are shown one by one, and more in a table.
pub const FEW: usize = 5;
/// More than a table or a sentence about the Application shows of a message.
const KEPT_MESSAGE_CHARS: usize = 4000;

/// The whole report.
pub fn report(plan: Plan) -> Report {
    run(plan, |_| (), |()| ())
}

/// A report whose resources have their verdicts, but no paths.
pub fn verdicts(plan: Plan) -> Report {
    run(plan, |it| drop_details(&mut it.resource), |()| ())
}

/// Like [`verdicts`], but each whole resource is first written to `list`.
pub fn write_json(plan: Plan, list: &mut json::Writer) -> Report {
    let style = list.style();
    let render = |assessment: &mut Assessment| {
        let rendered = style.resource(&assessment.resource);
        drop_details(&mut assessment.resource);
        rendered
    };
    run(plan, render, |rendered| list.add(&rendered))
}

/// Like [`verdicts`], but each resource is first written to `stream` with its findings.
pub fn write_paths(plan: Plan, texts: &text::Texts, stream: &mut Stream) -> Report {
    let (blank, catalog) = (output::new_page(), plan.catalog().map(str::to_owned));
    let render = |Assessment {
                      resource, findings, ..
                  }: &mut Assessment| {
        let mut page = blank.clone();
        text::assessment(
            &mut page,
            resource,
            findings.iter(),
            texts,
            catalog.as_deref(),
        );
        page.gap();
        findings.clear();
        drop_details(resource);
        page
    };
    run(plan, render, |page| stream.write(page.as_str().as_bytes()))
}

/// `render` runs on any thread, and `write` gets what it made in the order of the input.
fn run<T: Send>(
    plan: Plan,
    render: impl Fn(&mut Assessment) -> T + Sync,
    mut write: impl FnMut(T),
) -> Report {
    let count = plan.resource_count();
    // A bar would tear the output that goes to the same terminal meanwhile.
    let shares_terminal = size_of::<T>() > 0 && io::stdout().is_terminal();
    let bar = (count > FEW && !shares_terminal && io::stderr().is_terminal())
        .then(|| progress_bar(count));
    let mut assessments = Vec::with_capacity(count);
    parallel::in_order(
        count,
        |index, ration| {
            let mut assessment = plan.assess(index, ration);
            let (rendered, spending) = (render(&mut assessment), assessment.spending.clone());
            ((assessment, rendered), spending)
        },
        |(assessment, rendered)| {
            assessments.push(assessment);
            write(rendered);
            bar.iter().for_each(|bar| bar.inc(1));
        },
    );
    plan.assemble(assessments)
}

/// It clears itself when dropped.
fn progress_bar(count: usize) -> ProgressBar {
    let style = ProgressStyle::with_template("{bar:30} {pos}/{len} resources, {elapsed}");
    let bar = ProgressBar::new(count as u64)
        .with_style(style.unwrap_or_else(|_| ProgressStyle::default_bar()))
        .with_finish(ProgressFinish::AndClear);
    bar.tick();
    bar.enable_steady_tick(Duration::from_millis(250));
    bar
}

fn drop_details(resource: &mut Resource) {
    resource.path = Vec::new();
    resource.fields = Vec::new();
    resource.lines = Lines::default();
    resource.candidates = Vec::new();
    if let Some(message) = &mut resource.message
        && message.len() > KEPT_MESSAGE_CHARS
    {
        *message = message.chars().take(KEPT_MESSAGE_CHARS).collect();
    }
}
