//! The single edits worth trying after a run.

use healthtrace_input::{Node, Value};
use healthtrace_lua::trace::FieldId;
use healthtrace_report::Op;

use super::clues::Clues;
use super::values::{self, Guess, empty_map, list_of, text};
use super::vocabulary::Vocabulary;
use crate::patch::{self, Edit, Segment};
use crate::run::Probe;

/// Of the fields read, only so many that decided and so many others are varied, the latest first.
const VARIED_FIELDS: usize = 48;
const MAX_COPIED_VALUES: u64 = 40;
const BORROWED_VALUES: usize = 6;
/// For a word of the script's that nothing ties to the field.
const LOOSE_WORD: u32 = 12;

pub struct Move {
    pub edit: Edit,
    /// How far-fetched its value is.
    pub doubt: u32,
    /// The verdict turned on the field.
    pub is_decisive: bool,
}

pub fn moves(probe: &Probe, resource: &Node, vocabulary: &Vocabulary, now: i64) -> Vec<Move> {
    let latest = |fields: &[FieldId]| fields[fields.len().saturating_sub(VARIED_FIELDS)..].to_vec();
    let decided = latest(&probe.trace.decided);
    let mut others = latest(&probe.trace.reads);
    others.retain(|field| !decided.contains(field));
    let mut mover = Mover {
        probe,
        resource,
        vocabulary,
        clues: Clues::of(probe),
        decided: &decided,
        now,
        moves: Vec::new(),
    };
    for &field in decided.iter().rev().chain(others.iter().rev()) {
        if let Some(path) = probe.path(field).filter(|path| is_editable(path)) {
            mover.vary(field, &path);
        }
    }
    mover.moves
}

struct Mover<'a> {
    probe: &'a Probe<'a>,
    resource: &'a Node,
    vocabulary: &'a Vocabulary<'a>,
    clues: Clues,
    decided: &'a [FieldId],
    now: i64,
    moves: Vec<Move>,
}

impl Mover<'_> {
    fn vary(&mut self, field: FieldId, path: &[Segment]) {
        let is_decisive = self.decided.contains(&field);
        let held = self.probe.node(field).map(|node| &node.value);
        let mut add = |op, path: &[Segment], (value, doubt): Guess| {
            let edit = Edit::new(op, path.to_vec(), patch::node(value));
            self.moves.push(Move {
                edit,
                doubt,
                is_decisive,
            });
        };
        if held.is_some() && !is_identity(path) {
            add(Op::Remove, path, (Value::Null, 0));
        }
        let new_item = values::new_item(path[path.len() - 1].name());
        let below = |segment| [path, &[segment]].concat();
        match held {
            Some(Value::List(items)) => {
                let end = below(Segment::Index(items.len()));
                let holds_maps = items
                    .iter()
                    .take(1)
                    .all(|item| matches!(item.value, Value::Map(_)));
                if holds_maps {
                    add(Op::Add, &end, (new_item.clone(), 0));
                }
                match items.last() {
                    Some(last) => {
                        if patch::size(last) <= MAX_COPIED_VALUES {
                            let copy = patch::to_node(&patch::to_json(last));
                            add(Op::Add, &end, (copy.value, 4));
                        }
                        if holds_maps {
                            add(Op::Add, &below(Segment::Index(0)), (new_item, 3));
                        }
                        let last = below(Segment::Index(items.len() - 1));
                        add(Op::Remove, &last, (Value::Null, 0));
                        add(Op::Replace, path, (Value::List([].into()), 0));
                    }
                    None => {
                        add(Op::Add, &end, (text("example"), 4));
                        add(Op::Replace, path, (empty_map(), 2));
                    }
                }
            }
            Some(Value::Map(entries)) if entries.is_empty() => {
                add(Op::Replace, path, (list_of(new_item), 2));
                if self.probe.trace.depends_on_map_order || path.len() > 1 {
                    let key = below(Segment::Key("example".into()));
                    add(Op::Add, &key, (empty_map(), 8));
                }
            }
            Some(Value::Map(_)) => {}
            _ => self.set(field, path, held),
        }
    }

    /// Gives a scalar another value, or a missing field one.
    fn set(&mut self, field: FieldId, path: &[Segment], held: Option<&Value>) {
        let is_decisive = self.decided.contains(&field);
        let op = if held.is_some() { Op::Replace } else { Op::Add };
        // Kubernetes allows only strings in labels and annotations.
        let is_text_only = path.len() == 3
            && path[0].name() == "metadata"
            && matches!(path[1].name(), "labels" | "annotations");
        let first = self.moves.len();
        for (value, doubt) in self.guesses(field, path[path.len() - 1].name(), held) {
            let is_fit = match (&value, held) {
                (Value::String(_), _) => true,
                _ if is_text_only => false,
                // A count stays whole, unless the script itself compares it with a fraction.
                (Value::Number(number), Some(Value::Number(held)))
                    if doubt > 0 && number.fract() != 0.0 && held.fract() == 0.0 =>
                {
                    false
                }
                (Value::Number(number), Some(Value::Number(held))) if *held < 0.0 => {
                    number.is_finite()
                }
                (Value::Number(number), _) => (0.0..1e15).contains(number),
                _ => true,
            };
            let mut earlier = self.moves[first..].iter();
            if is_fit && held != Some(&value) && !earlier.any(|m| m.edit.value.value == value) {
                self.moves.push(Move {
                    edit: Edit::new(op, path.to_vec(), patch::node(value)),
                    doubt,
                    is_decisive,
                });
            }
        }
    }

    fn guesses(&self, field: FieldId, name: &str, held: Option<&Value>) -> Vec<Guess> {
        let seen = self.clues.about(field);
        let written = self.vocabulary.compared_with(name);
        let mut guesses: Vec<Guess> = seen.to_vec();
        let generation = self.resource.at(&["metadata", "generation"]);
        if let (Some(generation), "observedGeneration", None) = (generation, name, held) {
            guesses.push((generation.value.clone(), 0));
        }
        guesses.extend(match held {
            Some(held) => values::near(name, held, self.now),
            None => values::typical(name, self.vocabulary, self.now),
        });
        guesses.extend(written.iter().map(|value| (value.clone(), 2)));
        if self.decided.contains(&field) {
            let same_type = |other: &&Value| {
                held.is_some_and(|held| {
                    std::mem::discriminant(held) == std::mem::discriminant(other)
                })
            };
            let others = self.decided.iter().rev().take(BORROWED_VALUES);
            let others = others.filter_map(|other| Some(&self.probe.node(*other)?.value));
            let doubt = if let Some(Value::Number(_)) = held {
                4
            } else {
                LOOSE_WORD
            };
            guesses.extend(others.filter(same_type).map(|other| (other.clone(), doubt)));
        }
        let is_open = name != "status" || seen.is_empty();
        if is_open && matches!(held, Some(Value::String(_)) | None) {
            // A field that is read and never compared is probably looked up or searched.
            let doubt = if seen.is_empty() { 8 } else { LOOSE_WORD };
            let words = self.vocabulary.words.iter();
            guesses.extend(words.map(|word| (text(word), doubt)));
        }
        // A field keeps its type, unless quotes are all that is wrong with it.
        for (value, doubt) in &mut guesses {
            if let (Value::Number(_), Some(Value::String(text))) = (&value, held)
                && text.parse::<u32>().is_err()
            {
                *doubt = LOOSE_WORD;
            }
        }
        // Of two equal values, the less doubtful one is kept.
        let mut ordered = Vec::new();
        for doubt in 0..=LOOSE_WORD {
            ordered.extend(guesses.iter().filter(|guess| guess.1 == doubt).cloned());
        }
        ordered
    }
}

/// Another kind would get another check.
fn is_editable(path: &[Segment]) -> bool {
    let first = path.first().map(Segment::name);
    !matches!(first, None | Some("apiVersion" | "kind"))
}

/// What every resource has.
fn is_identity(path: &[Segment]) -> bool {
    path[0].name() == "metadata" && path.get(1).is_none_or(|key| key.name() == "name")
}
