//! Tables with gopher-lua's order: the array first, then the other keys as first inserted.

use std::cell::Ref;

use gc_arena::lock::RefLock;
use gc_arena::{Collect, Gc, Mutation};
use hashbrown::HashTable;

use super::array::Array;
use super::{Charge, Traced, Val};
use crate::trace::{Cause, FieldId};

/// Integer keys from here on are kept like any other key.
const ARRAY_END: f64 = 67_108_864.0;
/// Up to this many entries are searched without an index.
const UNINDEXED: usize = 8;

#[derive(Clone, Copy, Collect)]
#[collect(no_drop)]
pub(crate) struct Table<'gc>(Gc<'gc, Identified<'gc>>);

/// The id is outside the lock, because a table can be a key of itself.
#[derive(Collect)]
#[collect(no_drop)]
struct Identified<'gc> {
    id: u32,
    contents: RefLock<Contents<'gc>>,
}

#[derive(Collect)]
#[collect(no_drop)]
pub(crate) struct Contents<'gc> {
    pub array: Array<'gc>,
    /// A deleted key keeps its place, with a nil value.
    entries: Vec<(Val<'gc>, Traced<'gc>)>,
    #[collect(require_static)]
    index: HashTable<u32>,
    pub live_entries: u32,
    pub metatable: Option<Table<'gc>>,
    /// The field that the table was built from.
    #[collect(require_static)]
    pub field: Option<FieldId>,
    /// The tests behind its changes: what its length, or a key's absence, depends on.
    #[collect(require_static)]
    pub cause: Cause,
    #[collect(require_static)]
    charge: Charge,
}

impl<'gc> Table<'gc> {
    pub fn new(mc: &Mutation<'gc>, id: u32) -> Self {
        let contents = Contents {
            array: Array::default(),
            entries: Vec::new(),
            index: HashTable::new(),
            live_entries: 0,
            metatable: None,
            field: None,
            cause: Cause::NONE,
            charge: Charge::new(mc, 0),
        };
        Self(Gc::new(
            mc,
            Identified {
                id,
                contents: RefLock::new(contents),
            },
        ))
    }

    pub fn read(self) -> Ref<'gc, Contents<'gc>> {
        self.0.as_ref().contents.borrow()
    }

    /// Every change goes through here, so that the memory is counted.
    pub fn change<T>(self, mc: &Mutation<'gc>, change: impl FnOnce(&mut Contents<'gc>) -> T) -> T {
        let mut contents =
            gc_arena::barrier::unlock!(Gc::write(mc, self.0), Identified, contents).borrow_mut();
        let result = change(&mut contents);
        let entry_bytes = contents.entries.capacity() * size_of::<(Val, Traced)>();
        let bytes = contents.array.bytes() + entry_bytes + contents.index.capacity() * 6;
        contents.charge.set(bytes);
        result
    }

    pub fn id(self) -> u32 {
        self.0.id
    }

    pub fn len(self) -> u32 {
        self.read().array.len()
    }

    pub fn get(self, key: Val<'gc>) -> Traced<'gc> {
        let contents = self.read();
        match array_position(key) {
            Some(position) => contents.array.get(position),
            None => contents
                .find(key)
                .map(|index| contents.entries[index].1)
                .unwrap_or_default(),
        }
    }

    /// Looks only in the array, as gopher-lua's library functions do.
    pub fn item(self, position: i64) -> Traced<'gc> {
        u32::try_from(position)
            .map(|position| self.read().array.get(position))
            .unwrap_or_default()
    }

    /// `key` must be neither nil nor NaN.
    pub fn set(self, mc: &Mutation<'gc>, key: Val<'gc>, value: Traced<'gc>) {
        self.change(mc, |contents| contents.set(key, value));
    }

    pub fn get_named(self, mc: &Mutation<'gc>, name: &'static str) -> Val<'gc> {
        self.get(Val::static_string(mc, name)).val
    }

    pub fn set_named(self, mc: &Mutation<'gc>, name: &'static str, value: Val<'gc>) {
        self.set(mc, Val::static_string(mc, name), value.into());
    }

    /// The entry after `key`. Adds the empty places passed to `work`.
    pub fn next(self, key: Val<'gc>, work: &mut usize) -> Option<(Val<'gc>, Traced<'gc>)> {
        let contents = self.read();
        let in_array = if key.is_nil() {
            Some(0)
        } else {
            array_position(key)
        };
        if let Some(position) =
            in_array.and_then(|position| contents.array.next_after(position, work))
        {
            return Some((Val::Number(position.into()), contents.array.get(position)));
        }
        // gopher-lua takes a key that it cannot find for the first entry's.
        let from = match in_array {
            Some(position) => {
                usize::from(contents.array.is_allocated() && position > contents.array.slots())
            }
            None => contents.find(key).unwrap_or(0) + 1,
        };
        let rest = contents.entries.get(from..)?;
        let skipped = rest
            .iter()
            .take_while(|(_, value)| value.val.is_nil())
            .count();
        *work += skipped;
        rest.get(skipped).copied()
    }
}

impl<'gc> Contents<'gc> {
    pub fn set(&mut self, key: Val<'gc>, value: Traced<'gc>) {
        if let Some(position) = array_position(key) {
            return self.array.set(position, value);
        }
        self.live_entries += u32::from(!value.val.is_nil());
        match self.find(key) {
            Some(index) => {
                let old = std::mem::replace(&mut self.entries[index].1, value);
                self.live_entries -= u32::from(!old.val.is_nil());
            }
            None if value.val.is_nil() => {}
            None => self.add_entry(key, value),
        }
    }

    fn add_entry(&mut self, key: Val<'gc>, value: Traced<'gc>) {
        self.entries.push((key, value));
        if self.entries.len() > UNINDEXED {
            let hash_at = |index: &u32| hash(self.entries[*index as usize].0);
            for index in self.index.len() as u32..self.entries.len() as u32 {
                self.index.insert_unique(hash_at(&index), index, hash_at);
            }
        }
    }

    fn find(&self, key: Val<'gc>) -> Option<usize> {
        if self.entries.len() <= UNINDEXED {
            return self.entries.iter().position(|(known, _)| known.is(key));
        }
        self.index
            .find(hash(key), |index| self.entries[*index as usize].0.is(key))
            .map(|index| *index as usize)
    }
}

pub(crate) fn array_position(key: Val) -> Option<u32> {
    match key {
        Val::Number(number)
            if (1.0..ARRAY_END).contains(&number) && f64::from(number as u32) == number =>
        {
            Some(number as u32)
        }
        _ => None,
    }
}

fn hash(key: Val) -> u64 {
    let bits = match key {
        Val::String(text) => return text.stored_hash(),
        // Adding zero turns -0 into 0.
        Val::Number(number) => (number + 0.0).to_bits(),
        other => other.id().unwrap_or(0).into(),
    };
    let mixed = (bits ^ (bits >> 32)).wrapping_mul(0x9e37_79b9_7f4a_7c15);
    mixed ^ (mixed >> 32)
}
