//! A script and tests made from its table of states, laid out as in Argo CD's repository.

use healthtrace_input::yaml;
use healthtrace_report::{Export, Finding, Outcome, Source, StateRow, Status};

use super::Entry;
use crate::findings::{Detail, bad_usage, map_order};
use crate::manifest::GroupKind;
use crate::patch::write;
use crate::run::{Options, Script, quoted};
use crate::states;
use crate::subject::Subject;

const NAME_BYTES: usize = 255;
const FILE_STEM_BYTES: usize = 60;
const CENTURY: i64 = 100 * 365 * 24 * 60 * 60;
const HEADER: &str = "\
# These expectations record what the script does today, not what it should do.
# Review each one before you rely on it.
";

pub fn export(entry: Entry, mut subject: Subject, now: i64) -> Result<Export, Finding> {
    let folder = folder(entry.key, &GroupKind::of(&subject.node).key())?;
    // Argo CD opens the libraries for every script in its own tree.
    if let Some(check) = &mut subject.choice.check {
        check.open_libs = true;
    }
    let table = states::table(&subject, now)?;
    let (_, script) = subject.script()?;

    let mut files = vec![Source::new(format!("{folder}/health.lua"), entry.source)];
    let mut remarks = vec![
        "The tests record what the script does today: review each expectation.".to_owned(),
        "The test data are copies of the resource: remove anything private before you publish them."
            .to_owned(),
    ];
    let (mut tests, mut data) = (String::new(), Vec::<Source>::new());
    let mut left_out = Vec::new();
    for row in &table.rows {
        // Argo CD's tests run the script even on a resource that is being deleted.
        if row.resource.check.is_some() || data.iter().any(|file| file.text == row.yaml) {
            continue;
        }
        if !is_testable(row, script, now) {
            left_out.push(&*row.label);
            continue;
        }
        let mut input = format!("testdata/{}.yaml", stem(&row.label));
        if data.iter().any(|file| file.name == input) {
            input = format!("testdata/{}.{}.yaml", stem(&row.label), data.len());
        }
        tests += &test(row, &input);
        data.push(Source::new(input, &row.yaml));
    }
    if data.is_empty() {
        let message = "The script fails or varies in every state, so there is no test to write.";
        let hint = "See why with `healthtrace states`.";
        return Err(bad_usage::RULE.finding(message).hint(hint));
    }
    if !left_out.is_empty() {
        remarks.push(format!(
            "No test was written where the script fails, or varies with the clock or a map's \
             order: {}.",
            left_out.join("; ")
        ));
    }
    if table.omitted > 0 {
        remarks.push(format!("{} more states were left out.", table.omitted));
    }
    let definition = format!("{HEADER}tests:\n{tests}");
    files.push(Source::new(
        format!("{folder}/health_test.yaml"),
        definition,
    ));
    for file in data {
        files.push(Source::new(format!("{folder}/{}", file.name), file.text));
    }
    Ok(Export { files, remarks })
}

/// `group/Kind`, with `_` for `*`. Nothing else may pass, since the result names folders.
fn folder(key: &str, kind: &str) -> Result<String, Finding> {
    let is_name = |part: &str| {
        let is_allowed = |byte: u8| byte.is_ascii_alphanumeric() || b".-*".contains(&byte);
        (1..=NAME_BYTES).contains(&part.len())
            && !part.starts_with('.')
            && !part.ends_with('.')
            && part.bytes().all(is_allowed)
    };
    // In a folder's name a wildcard does not cross a slash.
    let depth = key.split('/').count();
    if depth <= 2 && depth == kind.split('/').count() && key.split('/').all(is_name) {
        return Ok(key.replace('*', "_"));
    }
    let message = format!(
        "The key {} cannot name a folder for this resource.",
        quoted(key, true)
    );
    let hint = "Give a key like `example.com/Widget` or `*.example.com/*`: letters, digits, dots, \
                hyphens and `*`.";
    Err(bad_usage::RULE.finding(message).hint(hint))
}

/// A test cannot expect an error, nor a verdict that will not be the same next time.
fn is_testable(row: &StateRow, script: &Script, now: i64) -> bool {
    let Some(Ok(node)) = yaml::documents(&row.yaml).into_iter().next() else {
        return false;
    };
    if row.resource.outcome != Outcome::Assessed {
        return false;
    }
    let at = |now| Options {
        open_libs: true,
        now,
    };
    let run = script.run(&node, at(now));
    let fuel = states::fuel_for_rerun(&run);
    let mut findings = run.findings.iter();
    !findings.any(|finding| finding.code == map_order::RULE.code)
        && script.verdict(&node, at(now.saturating_add(CENTURY)), fuel) == run.verdict
}

fn test(row: &StateRow, input: &str) -> String {
    let mut text = String::new();
    if let Some(suspicion) = &row.suspicion {
        text += &format!("# Suspicious: {}\n", suspicion.message);
    }
    let status = write::string(row.resource.status.map_or("", Status::name));
    let message = write::quoted(row.resource.message.as_deref().unwrap_or_default());
    text + &format!(
        "- healthStatus:\n    status: {status}\n    message: {message}\n  inputPath: {input}\n"
    )
}

/// Like `ready_false`.
fn stem(label: &str) -> String {
    let words = label.split(|character: char| !character.is_ascii_alphanumeric());
    let words: Vec<&str> = words.filter(|word| !word.is_empty()).collect();
    let stem = words.join("_").to_ascii_lowercase();
    stem[stem.len().saturating_sub(FILE_STEM_BYTES)..].to_owned()
}
