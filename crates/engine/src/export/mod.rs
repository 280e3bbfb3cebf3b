//! Writes a script in the forms that Argo CD takes it in.

mod folder;
mod settings;

use healthtrace_input::read_script;
use healthtrace_lua::limits::FUEL;
use healthtrace_report::{
    Check, Export, ExportForm, ExportOptions, Finding, Origin, Outcome, Request,
};

use crate::analysis::names;
use crate::catalog::Catalog;
use crate::findings::{Detail, bad_usage, lua_syntax, too_large};
use crate::glob::Glob;
use crate::keys::{self, Kinds};
use crate::limits::SCRIPT_BYTES;
use crate::manifest::GroupKind;
use crate::run::{Options, Script, quoted};
use crate::subject::Subject;

/// A group has at most 253 bytes and a kind 63.
const KEY_BYTES: usize = 1024;

/// Exports the script that applies to one of the request's resources. With a key, the request's
/// own script needs no resource, except for a folder.
pub fn export(
    request: &Request,
    catalog: &dyn Catalog,
    options: &ExportOptions,
) -> Result<Export, Finding> {
    let has_no_input = request
        .inputs
        .iter()
        .all(|input| input.text.trim().is_empty());
    if let (Some(key), Some(source)) = (&options.key, &request.script)
        && has_no_input
        && options.to != ExportForm::Folder
    {
        if source.text.len() > SCRIPT_BYTES {
            return Err(too_large::script(&source.name));
        }
        // With a resource, it is enough that the key matches.
        if let Some((fault, mended)) =
            keys::misshapen(key).filter(|_| !Kinds::known().any_matches(key))
        {
            let message = format!("The key {} can match nothing: {fault}.", quoted(key, true));
            return Err(bad_usage::RULE
                .finding(message)
                .hint(format!("Write `{mended}`.")));
        }
        let (script, _) = read_script(&source.text);
        let compiled = Script::compile(script.source().into());
        let entry = Entry::new(key, script.source(), &compiled, request.open_libs)?;
        return Ok(settings::export(entry, options.to));
    }

    let subject = Subject::pick(request, catalog, options.resource)?;
    let (check, script) = subject.script()?;
    let kind = GroupKind::of(&subject.node).key();
    if check.origin == Origin::BuiltIn {
        let message =
            format!("Argo CD's check for {kind} is coded in Go, so there is no script to export.");
        return Err(bad_usage::RULE
            .finding(message)
            .hint("Give a script of your own."));
    }
    let key = options.key.clone().unwrap_or_else(|| key_of(check, &kind));
    let source = check.source.clone().unwrap_or_default();
    let mut entry = Entry::new(&key, &source, script, check.open_libs)?;
    if key != kind && !Glob::parse(&key).is_some_and(|glob| glob.matches(&kind)) {
        let (key, kind) = (quoted(&key, true), quoted(&kind, true));
        let message = format!("The key {key} does not match the resource, which is a {kind}.");
        return Err(bad_usage::RULE.finding(message).hint(KEY_HINT));
    }
    if options.to == ExportForm::Folder {
        return folder::export(entry, subject, request.now);
    }
    // A script can reach a library in ways that its text does not show.
    let verdict = |open_libs| {
        let now = request.now;
        script.verdict(&subject.node, Options { open_libs, now }, FUEL)
    };
    let closed = verdict(false);
    let would_miss_them = check.open_libs || closed.outcome == Outcome::Error;
    entry.needs_open_libs |= would_miss_them && closed != verdict(true);
    Ok(settings::export(entry, options.to))
}

const KEY_HINT: &str = "Write it like `example.com/Widget`, `Service` or `*.example.com/*`.";

/// A script and the key to file it under.
struct Entry<'a> {
    key: &'a str,
    source: &'a str,
    needs_open_libs: bool,
    /// Whether it has been running with them.
    has_open_libs: bool,
}

impl<'a> Entry<'a> {
    fn new(
        key: &'a str,
        source: &'a str,
        script: &Script,
        has_open_libs: bool,
    ) -> Result<Self, Finding> {
        if key.is_empty() || key.len() > KEY_BYTES || Glob::parse(key).is_none() {
            let message = format!("{} is not a key that Argo CD can match.", quoted(key, true));
            return Err(bad_usage::RULE.finding(message).hint(KEY_HINT));
        }
        if source.is_empty() {
            return Err(bad_usage::RULE.finding("The script is empty."));
        }
        let Some(tree) = script.tree() else {
            let options = Options {
                open_libs: has_open_libs,
                now: 0,
            };
            let cause = script.run(&Default::default(), options).findings.pop();
            return Err(cause.unwrap_or_else(|| lua_syntax::RULE.finding("The script is not Lua.")));
        };
        Ok(Self {
            key,
            source,
            needs_open_libs: !names::undefined(tree).libraries.is_empty(),
            has_open_libs,
        })
    }
}

/// The key that the script already has, else that of the resource's kind.
fn key_of(check: &Check, kind: &str) -> String {
    match check.origin {
        Origin::Config => check.key.clone(),
        Origin::Bundled => check.key.replace('_', "*"),
        _ => kind.to_owned(),
    }
}
