//! What a paste turned out to hold.

pub use healthtrace_report::PartKind;
use healthtrace_report::{Severity, Span};

use crate::{Entry, Node};

/// Everything found in one text, each list in the order written.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Paste {
    /// Maps that have a `kind`, with Lists expanded. Pure carriers of configuration are left out.
    pub resources: Vec<Node>,
    /// Lua that stands under no key.
    pub scripts: Vec<Script>,
    pub configs: Vec<Config>,
    pub outputs: Vec<Output>,
    pub notes: Vec<Note>,
    /// What each stretch of the text was taken for.
    pub parts: Vec<Part>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Script {
    /// A string. [`Origin::of`](crate::Origin::of) leads from its offsets to the text.
    pub node: Node,
}

impl Script {
    pub fn source(&self) -> &str {
        self.node.as_str().unwrap_or_default()
    }
}

/// Argo CD's settings, as they would stand under `data` in argocd-cm.
#[derive(Clone, Debug, PartialEq)]
pub struct Config {
    pub carrier: Carrier,
    pub span: Span,
    pub line: u32,
    /// Values are as written, so not always strings. Read one that holds YAML with
    /// [`yaml::embedded`](crate::yaml::embedded).
    pub entries: Vec<Entry>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Carrier {
    ConfigMap,
    HelmValues,
    /// The operator's `ArgoCD` resource.
    Operator,
    Kustomize,
    Terraform,
    /// Keys without the document around them.
    Fragment,
}

/// The output of a command, which describes resources but cannot be evaluated.
#[derive(Clone, Debug, PartialEq)]
pub struct Output {
    pub kind: OutputKind,
    pub span: Span,
    pub line: u32,
}

#[derive(Clone, Debug, PartialEq)]
pub enum OutputKind {
    /// `argocd app get`, `sync` or `wait`, or one row of `argocd app list`.
    App(App),
    /// `kubectl describe`. Fields that it does not show are empty.
    Describe {
        kind: String,
        namespace: String,
        name: String,
    },
}

/// An Application's state. Fields that were not pasted are empty.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct App {
    pub name: String,
    /// One word, such as `OutOfSync`.
    pub sync: String,
    pub health: String,
    /// The last operation's phase and message.
    pub phase: String,
    pub message: String,
    pub rows: Vec<AppRow>,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct AppRow {
    pub group: String,
    pub kind: String,
    pub namespace: String,
    pub name: String,
    pub sync: String,
    pub health: String,
    pub hook: String,
    pub message: String,
    pub span: Span,
    pub line: u32,
}

/// Something that the reader repaired, refused or could not use.
#[derive(Clone, Debug, PartialEq)]
pub struct Note {
    pub kind: NoteKind,
    pub message: String,
    /// What to do about it.
    pub hint: Option<String>,
    pub span: Span,
    pub line: u32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum NoteKind {
    /// YAML or JSON that Argo CD would refuse.
    Syntax,
    /// Nesting or aliases past a limit.
    Limit,
    /// A manifest without a usable `kind` or `apiVersion`.
    NotAResource,
    Binary,
    /// Go template markers stand where YAML should be.
    Templated,
    LostIndentation,
    Describe,
    /// `...` marked an omission, and was dropped.
    Elided,
    /// A manifest stops in mid-air, and was read up to there.
    CutShort,
    /// Characters that copying added, such as colour codes, were removed.
    Repaired,
    /// Curly quotes or a non-breaking space in Lua code, which Argo CD would refuse.
    LuaCharacter,
    /// Something stands where it has no effect, such as a health key outside `data`.
    Misplaced,
}

impl NoteKind {
    pub fn severity(self) -> Severity {
        use NoteKind::*;
        match self {
            Syntax | Limit | NotAResource | Binary | Templated | LostIndentation => Severity::Error,
            Describe | Elided | CutShort | LuaCharacter | Misplaced => Severity::Warning,
            Repaired => Severity::Info,
        }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Part {
    pub kind: PartKind,
    pub span: Span,
    pub line: u32,
}
