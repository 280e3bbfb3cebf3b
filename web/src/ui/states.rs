//! The table of states, and the chosen state's YAML.

use std::rc::Rc;

use healthtrace_report::{StateRow, StateTable};
use yew::prelude::*;

use super::icon::icon;
use super::list::List;
use super::verdict::prose;
use super::widgets::{block, button, listing, paragraph, span};
use super::{Dispatch, aria, on_click};
use crate::state::{Move, State, Tool, Tools};
use crate::wording;

const MOST_BRANCHES: usize = 50;

pub fn view(state: &State, tools: &Tools, dispatch: &Dispatch) -> Html {
    let table = match (state.resource(), &tools.table) {
        (Some(_), Some((_, Ok(table)))) => table,
        (Some(_), Some((_, Err(reason)))) => return paragraph("empty", prose(reason)),
        _ => {
            let about = "The verdict in each state that a resource passes through appears here.";
            return paragraph("empty", about.into());
        }
    };
    let changes = tools.changes();
    let mut notes = remarks(table);
    if !changes.is_empty() {
        let rows = wording::count(changes.len(), "row");
        let said = format!("Your edits to the script changed {rows}. ");
        let reset = button("link", "Clear marks", dispatch, || {
            Tool::ResetBaseline.into()
        });
        notes.insert(0, paragraph("", [said.into(), reset].into_iter().collect()));
    }
    let mut marks = vec![String::new(); table.rows.len()];
    for (index, before) in changes {
        marks[index] = wording::change(before, &table.rows[index]);
    }

    let (count, active) = (table.rows.len(), tools.row_index().unwrap_or(0));
    let onmove = dispatch.reform(move |direction| {
        let rows = if let Move::By(rows) = direction {
            rows
        } else {
            0
        };
        Tool::ChooseRow(Some(active.saturating_add_signed(rows).min(count - 1))).into()
    });
    let (table, dispatch) = (Rc::clone(table), dispatch.clone());
    let row = move |index: usize| row(&table, index, index == active, &marks[index], &dispatch);
    html! {
        <section class="states" aria-label="States">
            <List name="state" role="listbox" label="Verdict in each state"
                {count} active={Some(active)} reveal={Some(active)} {row} {onmove} />
            <div class="remarks" role="group" aria-label="About the states" tabindex="0">{for notes}</div>
        </section>
    }
}

fn remarks(table: &StateTable) -> Vec<Html> {
    let mut lines = Vec::new();
    for branch in table.unreached.iter().take(MOST_BRANCHES) {
        let (line, text, result) = (branch.line, &branch.text, branch.result);
        lines.push(format!("No state makes `{text}` {result}, on line {line}."));
    }
    match table.unreached.len() {
        0 => lines.push("No branch is left unreached.".into()),
        1..=MOST_BRANCHES => {}
        count => lines.push(format!("In all, {count} branches are unreached.")),
    }
    if table.omitted > 0 {
        let states = wording::count(table.omitted, "state");
        lines.push(format!("Left out to keep the table quick: {states}."));
    }
    let remark = |line: &String| paragraph("aside", prose(line));
    lines.iter().map(remark).collect()
}

fn row(table: &StateTable, index: usize, active: bool, change: &str, dispatch: &Dispatch) -> Html {
    let row = &table.rows[index];
    let (word, tone) = wording::verdict(&row.resource);
    let suspicion = row.suspicion.as_ref();
    html! {
        <div class={classes!("row", tone)} id={format!("state-{index}")} role="option"
            aria-selected={aria(active)} title={row.label.clone()}
            aria-posinset={(index + 1).to_string()} aria-setsize={table.rows.len().to_string()}
            onclick={on_click(dispatch, move || Tool::ChooseRow(Some(index)).into())}>
            {icon(tone)}
            {span("label", &row.label)}
            {suspicion.map(|found| span("tag warning", wording::suspicion(found.kind)))}
            {(!change.is_empty()).then(|| span("tag info", change))}
            {span("word", word)}
        </div>
    }
}

/// Stands in for the resource editor, which keeps the user's text.
pub fn preview(row: &StateRow) -> Html {
    let (mut pieces, mut plain) = (Vec::new(), String::new());
    let decided = row
        .resource
        .fields
        .iter()
        .filter(|field| field.decided && !field.missing);
    let decided: Vec<u32> = decided.map(|field| field.line).collect();
    for (number, line) in (1..).zip(row.yaml.split_inclusive('\n')) {
        if decided.contains(&number) {
            pieces.extend([std::mem::take(&mut plain).into(), span("decided", line)]);
        } else {
            plain += line;
        }
    }
    pieces.push(plain.into());
    let suspicion = (row.suspicion.as_ref()).map(|found| {
        block(
            "notice warning",
            vec![icon("warning"), paragraph("", prose(&found.message))],
        )
    });
    let yaml = listing("The resource in this state", pieces.into_iter().collect());
    block("preview", vec![suspicion.unwrap_or_default(), yaml])
}
