//! One resource of a request, for the tools that work on one at a time.

use healthtrace_input::Node;
use healthtrace_report::{Check, Finding, Request, Severity};

use crate::catalog::Catalog;
use crate::choose::{Action, Choice, Chooser};
use crate::findings::{Detail, invalid_config, no_catalog, no_script};
use crate::gather::Gathered;
use crate::judge::absent;
use crate::manifest::GroupKind;
use crate::run::Script;

pub struct Subject {
    pub node: Node,
    /// The check of its kind, even if it is being deleted.
    pub choice: Choice,
    pub when_deleting: Choice,
}

impl Subject {
    /// `index` counts as in the report's resources.
    pub fn pick(request: &Request, catalog: &dyn Catalog, index: usize) -> Result<Self, Finding> {
        let gathered = Gathered::from_pastes(request);
        let Some((_, node)) = gathered.resources.get(index) else {
            return Err(absent(index, gathered.resources.len(), &gathered.findings));
        };
        let mut chooser = Chooser::new(&gathered.overrides, catalog)?;
        let kind = GroupKind::of(node);
        Ok(Self {
            node: node.clone(),
            when_deleting: chooser.pending_deletion(kind),
            choice: match &gathered.rejection {
                Some(reason) => Choice::refusal(reason),
                None => chooser.choose(kind),
            },
        })
    }

    /// The check and its script, or why there is none.
    pub fn script(&self) -> Result<(&Check, &Script), Finding> {
        let key = GroupKind::of(&self.node).key();
        match (&self.choice.check, &self.choice.action) {
            (Some(check), Action::Run(script) | Action::RunBuiltIn(_, script)) => {
                Ok((check, script))
            }
            (_, Action::Refuse(reason)) => Err(invalid_config::RULE.finding(reason)),
            (_, Action::Unavailable) => Err(no_catalog::finding(&key).severity(Severity::Error)),
            _ => Err(no_script::finding(&key)),
        }
    }
}
