//! Reads argocd-cm's `data` in both of its forms.

use std::collections::HashSet;
use std::sync::Arc;

use healthtrace_go::strconv::format_float32_shortest;
use healthtrace_input::{Carrier, Config, Entry, Node, Value, yaml};
use healthtrace_report::{Finding, Origin, Span};

use super::shape::{self, Shape};
use super::{Form, Overrides, Spelling, Written, repeats};
use crate::findings::{invalid_config, invalid_key, key_mismatch, shadowed_check};
use crate::glob::Glob;
use crate::text::Text;

const BLOCK_KEY: &str = "resource.customizations";
const COMPARE_OPTIONS_KEY: &str = "resource.compareoptions";

/// Lays `config` over `overrides`, leaving out each part that Argo CD would reject. Such a part
/// gives an error finding; other findings are warnings.
pub fn load(config: &Config, text: Text, overrides: &mut Overrides) -> Vec<Finding> {
    let mut loader = Loader {
        text,
        carrier: config.carrier,
        overrides,
        findings: Vec::new(),
        checked: HashSet::new(),
    };
    loader.check_repeats(config.span, &config.entries, |key| {
        key.starts_with(BLOCK_KEY)
    });
    // Split keys overwrite the block wherever they stand.
    for is_block in [true, false] {
        for entry in &config.entries {
            if (&*entry.key == BLOCK_KEY) == is_block {
                let rejection = loader.entry(entry).err();
                loader.findings.extend(rejection);
            }
        }
    }
    loader.findings
}

struct Loader<'a> {
    text: Text<'a>,
    carrier: Carrier,
    overrides: &'a mut Overrides,
    findings: Vec<Finding>,
    /// The YAML strings and entries checked so far, which aliases can repeat any number of times.
    checked: HashSet<Span>,
}

impl Loader<'_> {
    fn entry(&mut self, entry: &Entry) -> Result<(), Finding> {
        let key = &*entry.key;
        self.fit(key, &entry.node, &Shape::Scalar)?;
        match key {
            BLOCK_KEY => self.block(&self.embedded(key, &entry.node)?),
            COMPARE_OPTIONS_KEY => self.fit_embedded(key, &entry.node, &shape::COMPARE_OPTIONS),
            // Argo CD tests only the start of the key, not the whole second word.
            _ if key.starts_with(BLOCK_KEY) => self.split_key(entry),
            _ => self.ignored(entry),
        }
    }

    fn check_repeats(&mut self, within: Span, entries: &[Entry], matters: fn(&str) -> bool) {
        // An alias can repeat one map any number of times.
        if !self.checked.insert(within) {
            return;
        }
        for entry in repeats::overwriting(self.text.content(), within, entries) {
            if matters(&entry.key) {
                let finding = shadowed_check::repeated_key(&entry.key, self.text.key(entry));
                self.findings.push(finding);
            }
        }
    }

    fn ignored(&mut self, entry: &Entry) -> Result<(), Finding> {
        let near_miss = key_mismatch::detect_ignored_key(&entry.key, self.text.key(entry));
        self.findings.extend(near_miss);
        Ok(())
    }

    fn block(&mut self, block: &Node) -> Result<(), Finding> {
        self.fit(BLOCK_KEY, block, &shape::ANY_MAP)?;
        self.check_repeats(block.span, block.entries(), |_| true);
        for entry in block.entries() {
            let rejection = self.block_entry(entry).err();
            self.findings.extend(rejection);
        }
        Ok(())
    }

    fn block_entry(&mut self, entry: &Entry) -> Result<(), Finding> {
        let (key, fields) = (&*entry.key, &entry.node);
        let location = self.text.key(entry);
        if matches!(fields.value, Value::Null) {
            return Err(invalid_config::empty_entry(key, location));
        }
        if key.starts_with(shape::SCRIPT_FIELD) && !matches!(fields.value, Value::Map(_)) {
            return Err(invalid_config::outdented_field(key, location));
        }
        self.fit(key, fields, &shape::BLOCK_ENTRY)?;
        for name in shape::IGNORE_FIELDS {
            if let Some(rules) = shape::field(fields, name) {
                self.fit_embedded(&format!("{key}: {name}"), rules, &shape::IGNORE_RULES)?;
            }
        }

        if Glob::parse(key).is_none() {
            let malformed = invalid_key::malformed_glob(key, location.clone());
            self.findings.push(malformed);
        }
        // An alias can repeat the same fields under any number of keys.
        if self.checked.insert(fields.span) {
            for field in fields.entries() {
                let near_miss =
                    key_mismatch::detect_ignored_field(&field.key, self.text.key(field));
                self.findings.extend(near_miss);
            }
        }
        let spelling = self.spelling(entry, Form::Block);
        let target = self.overrides.entry(Origin::Config, key);
        if let Some(flag) = shape::field(fields, shape::OPEN_LIBS_FIELD) {
            target.open_libs = flag.value == Value::Bool(true);
            target.spelling.get_or_insert_with(|| spelling.clone());
        }
        if let Some(node) = shape::field(fields, shape::SCRIPT_FIELD) {
            target.scripts.push(written(node, &spelling));
            target.spelling = Some(spelling);
        }
        Ok(())
    }

    /// `resource.customizations.<type>.<group>_<Kind>`.
    fn split_key(&mut self, entry: &Entry) -> Result<(), Finding> {
        let (key, value) = (&*entry.key, &entry.node);
        let location = self.text.key(entry);
        let mut words = key.splitn(4, '.').skip(2);
        let (Some(setting), Some(subject)) = (words.next(), words.next()) else {
            return self.ignored(entry);
        };
        let spelling = self.spelling(entry, Form::Split(self.carrier));
        let target = match subject.matches('_').count() {
            0 if subject == "all" => "*/*".to_owned(),
            0 | 1 if !subject.is_empty() => subject.replace('_', "/"),
            _ => return Err(invalid_key::bad_subject(key, subject, location)),
        };
        match setting {
            "health" => {
                let target = self.overrides.entry(Origin::Config, &target);
                target.scripts.push(written(value, &spelling));
                target.spelling = Some(spelling);
            }
            "useOpenLibs" => {
                let open_libs = self.boolean(key, value)?;
                let target = self.overrides.entry(Origin::Config, &target);
                target.open_libs = open_libs;
                target.spelling.get_or_insert(spelling);
            }
            "actions" => {}
            "knownTypeFields" => self.fit_embedded(key, value, &shape::KNOWN_TYPE_FIELDS)?,
            _ if shape::IGNORE_FIELDS.contains(&setting) => {
                self.fit_embedded(key, value, &shape::IGNORE_RULES)?;
            }
            _ => return Err(invalid_key::unknown_type(key, setting, location)),
        }
        let refused = invalid_key::detect_refusal_by_kubernetes(key, &target, location);
        self.findings.extend(refused);
        Ok(())
    }

    fn spelling(&self, entry: &Entry, form: Form) -> Spelling {
        Spelling {
            key: entry.key.clone(),
            form,
            location: self.text.key(entry),
        }
    }

    fn boolean(&mut self, key: &str, node: &Node) -> Result<bool, Finding> {
        let (text, location) = (as_text(node), self.text.node(node));
        let value = match &*text {
            "1" | "t" | "T" | "true" | "True" | "TRUE" => true,
            "0" | "f" | "F" | "false" | "False" | "FALSE" => false,
            _ => return Err(invalid_config::bad_boolean(key, &text, location)),
        };
        // Helm and the operator write the ConfigMap themselves, and quote what they put in it.
        if node.as_str().is_none() && self.carrier == Carrier::ConfigMap {
            let unquoted = invalid_config::unquoted(key, value, location);
            self.findings.push(unquoted);
        }
        Ok(value)
    }

    fn fit(&self, key: &str, node: &Node, shape: &Shape) -> Result<(), Finding> {
        shape
            .check(node)
            .map_err(|misfit| invalid_config::misfit(key, &misfit, self.text.node(misfit.node)))
    }

    fn fit_embedded(&mut self, key: &str, node: &Node, shape: &Shape) -> Result<(), Finding> {
        if !self.checked.insert(node.span) {
            return Ok(());
        }
        self.fit(key, &self.embedded(key, node)?, shape)
    }

    /// The YAML that a scalar holds. A number or boolean stands for itself.
    fn embedded(&self, key: &str, node: &Node) -> Result<Node, Finding> {
        match node.as_str() {
            None => return Ok(node.clone()),
            Some(text) if starts_with_empty_document(text) => return Ok(Node::default()),
            Some(_) => {}
        }
        yaml::embedded(self.text.content(), node).map_err(|error| {
            invalid_config::bad_yaml(key, &error.message, self.text.at(error.span, error.line))
        })
    }
}

fn written(node: &Node, spelling: &Spelling) -> Written {
    Written {
        source: as_text(node),
        location: spelling.location.clone(),
        node: node.clone(),
    }
}

/// Argo CD reads the first document, even when it is empty and the second is not.
fn starts_with_empty_document(text: &str) -> bool {
    let lines = text.lines().map(str::trim);
    let content = lines.filter(|line| !line.is_empty() && !line.starts_with('#'));
    content.take(2).eq(["---"; 2])
}

/// The string that Argo CD makes of a scalar in a ConfigMap.
fn as_text(node: &Node) -> Arc<str> {
    match &node.value {
        Value::String(text) => text.clone(),
        Value::Bool(flag) => flag.to_string().into(),
        Value::Number(number) if number.fract() == 0.0 => (*number as i64).to_string().into(),
        Value::Number(number) => format_float32_shortest(*number).into(),
        Value::Null | Value::List(_) | Value::Map(_) => "".into(),
    }
}
