//! A table's integer keys.
//!
//! gopher-lua keeps them in one slice that only `table.remove` shortens, however sparse they are.
//! This behaves the same without allocating the gaps. Positions count from 1.

use std::collections::BTreeMap;

use gc_arena::Collect;

use super::Traced;

/// The widest gap that is filled with nils.
const MAX_PADDING: usize = 16;

#[derive(Default, Collect)]
#[collect(no_drop)]
pub(crate) struct Array<'gc> {
    /// Never ends in nil.
    dense: Vec<Traced<'gc>>,
    /// The values beyond `dense`, none of them nil.
    sparse: BTreeMap<u32, Traced<'gc>>,
    /// The length of gopher-lua's slice.
    slots: u32,
    /// gopher-lua has allocated its slice, which may be empty again.
    is_allocated: bool,
}

impl<'gc> Array<'gc> {
    /// The highest position that is not nil.
    pub fn len(&self) -> u32 {
        self.sparse
            .last_key_value()
            .map_or(self.dense.len() as u32, |(position, _)| *position)
    }

    pub fn slots(&self) -> u32 {
        self.slots
    }

    pub fn is_allocated(&self) -> bool {
        self.is_allocated
    }

    pub fn bytes(&self) -> usize {
        (self.dense.capacity() + 2 * self.sparse.len()) * size_of::<Traced>()
    }

    /// Roughly the fuel that inserting or removing at `position` is worth.
    pub fn shift_cost(&self, position: u32) -> usize {
        self.dense.len().saturating_sub(position as usize) / 64 + 2 * self.sparse.len()
    }

    pub fn get(&self, position: u32) -> Traced<'gc> {
        let dense = self.dense.get((position as usize).wrapping_sub(1));
        dense
            .or_else(|| self.sparse.get(&position))
            .copied()
            .unwrap_or_default()
    }

    pub fn set(&mut self, position: u32, value: Traced<'gc>) {
        self.is_allocated = true;
        self.slots = self.slots.max(position);
        let index = position as usize - 1;
        if let Some(slot) = self.dense.get_mut(index) {
            *slot = value;
            self.trim();
        } else if value.val.is_nil() {
            self.sparse.remove(&position);
        } else if index <= self.dense.len() + MAX_PADDING {
            while self.dense.len() <= index {
                self.dense.push(
                    self.sparse
                        .remove(&(self.dense.len() as u32 + 1))
                        .unwrap_or_default(),
                );
            }
            self.dense[index] = value;
        } else {
            self.sparse.insert(position, value);
        }
    }

    /// The first position after `position` that is not nil. Adds the nils passed to `work`.
    pub fn next_after(&self, position: u32, work: &mut usize) -> Option<u32> {
        let rest = self.dense.get(position as usize..).unwrap_or_default();
        match rest.iter().position(|value| !value.val.is_nil()) {
            Some(skipped) => {
                *work += skipped;
                Some(position + skipped as u32 + 1)
            }
            None => self
                .sparse
                .range(position + 1..)
                .next()
                .map(|(position, _)| *position),
        }
    }

    pub fn insert(&mut self, position: u32, value: Traced<'gc>) {
        if position <= self.slots {
            self.slots += 1;
            self.shift_sparse(position, 1);
            if position as usize <= self.dense.len() {
                self.dense.insert(position as usize - 1, value);
            }
        }
        self.set(position, value);
    }

    /// `position` must be one of the slots.
    pub fn remove(&mut self, position: u32) -> Traced<'gc> {
        self.slots -= 1;
        let removed = if position as usize <= self.dense.len() {
            self.dense.remove(position as usize - 1)
        } else {
            self.sparse.remove(&position).unwrap_or_default()
        };
        self.trim();
        self.shift_sparse(position, -1);
        removed
    }

    fn shift_sparse(&mut self, from: u32, by: i32) {
        for (position, value) in self.sparse.split_off(&from) {
            self.sparse.insert(position.wrapping_add_signed(by), value);
        }
    }

    fn trim(&mut self) {
        while self.dense.pop_if(|last| last.val.is_nil()).is_some() {}
    }
}
