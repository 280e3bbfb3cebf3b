//! The path through a script: a row for each step, with the values that it saw underneath.

use anstyle::Style;
use healthtrace_input::LineIndex;
use healthtrace_report::{FieldRef, Operand, Step, StepKind};

use super::page::{BLUE, BOLD, CYAN, DIM, GREEN, PLAIN, Page, RED, shorten, width};

/// A longer path shows its start and its end.
const FIRST_STEPS: usize = 40;
const LAST_STEPS: usize = 120;
const DEEPEST_INDENT: usize = 12;
const CODE_CHARS: usize = 160;
/// Longer texts push their neighbours along, and not the whole column.
const WIDEST_COLUMN: usize = 40;
const MOST_STRETCHES: usize = 8;
/// The width of a line number, with its margin.
const GUTTER: usize = 7;

pub fn steps(page: &mut Page, steps: &[Step], source: &str) {
    if steps.is_empty() {
        return;
    }
    page.gap()
        .put(DIM, "  Path  (* decided the verdict)")
        .end_line();
    let hidden = FIRST_STEPS..steps.len().saturating_sub(LAST_STEPS);
    for (index, step) in steps.iter().enumerate() {
        if !hidden.contains(&index) {
            row(page, step, source);
        } else if index == hidden.start {
            let note = format!("… {} more steps, which --format json lists", hidden.len());
            page.pad_to(GUTTER + 2).put(DIM, note).end_line();
        }
    }
}

fn row(page: &mut Page, step: &Step, source: &str) {
    let margin = GUTTER + 2 + 2 * (step.depth as usize).min(DEEPEST_INDENT);
    let label = step.label.as_deref().unwrap_or_default();
    if step.kind == StepKind::Omitted {
        page.pad_to(margin)
            .put(DIM, format!("… {label}"))
            .end_line();
        return;
    }
    page.put(DIM, format!("{:>GUTTER$}", step.line));
    page.put(BOLD, if step.decided { "*" } else { "" });
    let (colour, sign) = sign(step);
    page.pad_to(margin).put(colour, sign).put(PLAIN, " ");

    let emphasis = if step.decided { BOLD } else { PLAIN };
    let code = shorten(&step.text, CODE_CHARS);
    match step.kind {
        StepKind::Condition | StepKind::LoopTest => {
            page.put(emphasis, keyword_before(step, source))
                .put(emphasis, &code);
        }
        StepKind::Iteration => _ = page.put(emphasis, label),
        _ => _ = page.put(emphasis, &code),
    }
    // A constant is plain to see in the code.
    if let Some(value) = step
        .value
        .as_ref()
        .filter(|value| !step.text.ends_with(*value))
    {
        page.put(DIM, "  → ").put(CYAN, value);
    }
    if let Some(field) = &step.field {
        page.tab_to(0).put(DIM, origin(field, label));
    }
    page.end_line();
    operands(page, &step.operands, margin + 4);
    if step.kind == StepKind::Error {
        page.pad_to(margin + 4)
            .put_lines(RED, &shorten(label, CODE_CHARS * 2))
            .end_line();
    }
}

fn sign(step: &Step) -> (Style, &'static str) {
    match (step.kind, step.result) {
        (StepKind::Condition | StepKind::LoopTest, Some(true)) => (GREEN, "✓"),
        (StepKind::Condition | StepKind::LoopTest, _) => (RED, "✗"),
        (StepKind::Choice, _) => (BLUE, "?"),
        (StepKind::Iteration, _) => (BLUE, "▸"),
        (StepKind::Call, _) => (BLUE, "→"),
        (StepKind::Assignment, _) => (BLUE, "="),
        (StepKind::Return, _) => (BLUE, "←"),
        (StepKind::Error, _) => (RED.bold(), "!"),
        (StepKind::Omitted, _) => (DIM, "…"),
    }
}

/// The word that introduces a test, with a space after it.
fn keyword_before(step: &Step, source: &str) -> &'static str {
    let before = source.get(..step.span.start as usize).unwrap_or_default();
    let before = before.trim_end_matches(|char: char| char.is_whitespace() || char == '(');
    let mut keywords = ["elseif ", "if ", "while ", "until "].into_iter();
    let keyword = keywords.find(|keyword| before.ends_with(keyword.trim_end()));
    keyword.unwrap_or_default()
}

/// A table of what was looked at: the code, its value and its place in the resource.
fn operands(page: &mut Page, operands: &[Operand], margin: usize) {
    let rows = worth_showing(operands);
    let value = |operand: &'_ Operand| match &operand.value {
        Some(value) => (CYAN, value.clone()),
        None => (DIM, "skipped".to_owned()),
    };
    let widest = |widths: &mut dyn Iterator<Item = usize>| {
        widths
            .filter(|&width| width <= WIDEST_COLUMN)
            .max()
            .unwrap_or(0)
            + 2
    };
    let value_column = margin + widest(&mut rows.iter().map(|row| width(&row.text)));
    let field_column = value_column + widest(&mut rows.iter().map(|row| width(&value(row).1)));
    for operand in rows {
        let (style, value) = value(operand);
        let code = shorten(&operand.text, CODE_CHARS);
        page.pad_to(margin)
            .put(if operand.skipped { DIM } else { PLAIN }, code);
        page.tab_to(value_column)
            .put(style, value)
            .tab_to(field_column);
        if let Some(field) = &operand.field {
            page.put(DIM, origin(field, &operand.text));
        } else if !operand.derived_from.is_empty() {
            let fields = operand.derived_from.iter().map(|field| origin(field, ""));
            page.put(
                DIM,
                format!("from {}", fields.collect::<Vec<_>>().join("; ")),
            );
        }
        page.end_line();
    }
}

/// The operands that tell a reader something, in the order written. Constants do not, and
/// neither do `true` and `false` where the values compared are shown.
fn worth_showing(operands: &[Operand]) -> Vec<&Operand> {
    let mut rows: Vec<&Operand> = Vec::new();
    let mut pending: Vec<&Operand> = operands.iter().rev().collect();
    while let Some(operand) = pending.pop() {
        let is_opaque = operand.skipped || operand.field.is_some() || operand.operands.is_empty();
        let is_shown = match operand.value.as_deref() {
            _ if operand.literal => false,
            None => operand.skipped,
            Some("true" | "false") => is_opaque || !has_operator(operand),
            Some(_) => true,
        };
        let mut recent = rows.iter().rev().take(16);
        if is_shown && !recent.any(|row| row.text == operand.text && row.value == operand.value) {
            rows.push(operand);
        }
        if !is_opaque {
            pending.extend(operand.operands.iter().rev());
        }
    }
    rows
}

/// As opposed to a call, whose result cannot be told from its arguments.
fn has_operator(operand: &Operand) -> bool {
    let starts_with_a_part = |part: &Operand| part.span.start == operand.span.start;
    operand.text.starts_with(['('])
        || operand.text.starts_with("not ")
        || operand.text.starts_with("not(")
        || operand.operands.first().is_some_and(starts_with_a_part)
}

/// Like `status.phase, line 9`. The path is left out if `shown` has just spelt it.
fn origin(field: &FieldRef, shown: &str) -> String {
    let (path, line) = (&field.path, field.line);
    match (field.missing, shown.strip_prefix("obj.") == Some(path)) {
        (true, true) => "not in the resource".to_owned(),
        (true, false) => format!("{path} is not in the resource"),
        (false, true) => format!("line {line}"),
        (false, false) => format!("{path}, line {line}"),
    }
}

/// Each stretch of code that never ran, by its first line.
pub fn unreached(page: &mut Page, unreached: &[u32], source: &str) {
    if unreached.is_empty() {
        return;
    }
    let index = LineIndex::new(source);
    let code = |line: u32| {
        index
            .span(line)
            .map_or("", |span| source[span.range()].trim())
    };
    let is_filler =
        |line: u32| matches!(code(line), "" | "end" | "}") || code(line).starts_with("--");
    let stretches: Vec<&[u32]> = unreached
        .chunk_by(|&line, &next| (line + 1..next).all(is_filler))
        .collect();

    page.gap().put(DIM, "  Never ran").end_line();
    let (shown, others) = stretches.split_at(stretches.len().min(MOST_STRETCHES));
    for stretch in shown {
        let more = if stretch.len() > 1 { " …" } else { "" };
        let first = code(stretch[0]).replace('\t', " ");
        page.put(DIM, format!("{:>GUTTER$}", range(stretch)))
            .tab_to(0);
        page.put(DIM, shorten(&first, CODE_CHARS / 2))
            .put(DIM, more)
            .end_line();
    }
    if !others.is_empty() {
        let ranges: Vec<String> = others.iter().map(|stretch| range(stretch)).collect();
        let ranges = format!("and {}", ranges.join(", "));
        page.pad_to(GUTTER + 2)
            .put(DIM, shorten(&ranges, CODE_CHARS))
            .end_line();
    }
}

fn range(lines: &[u32]) -> String {
    match lines {
        [first, .., last] => format!("{first}-{last}"),
        _ => lines.iter().map(u32::to_string).collect(),
    }
}
