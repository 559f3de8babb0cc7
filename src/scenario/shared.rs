//! A list that the scenarios of a history share.

use std::ops::Index;

use imbl::Vector;

/// A clone shares it all, and a change copies only a few dozen entries. So a step of history costs by what it changed.
#[derive(Clone, Debug)]
pub struct SharedList<T: Clone>(pub(super) Vector<T>);

impl<T: Clone> SharedList<T> {
    /// How many entries there are.
    pub fn len(&self) -> usize {
        self.0.len()
    }

    /// Whether there is none.
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// The entry at `index`, if the list is that long.
    pub fn get(&self, index: usize) -> Option<&T> {
        self.0.get(index)
    }

    /// Each entry, in order.
    pub fn iter(&self) -> impl DoubleEndedIterator<Item = &T> + Clone {
        // Slice by slice, which is several times as fast as the list's own iterator.
        self.0.leaves().collect::<Vec<_>>().into_iter().flatten()
    }

    /// Adds `entry` at the end.
    pub fn push(&mut self, entry: T) {
        self.0.push_back(entry);
    }

    /// Drops the entries for which `keep` is false.
    pub fn retain(&mut self, mut keep: impl FnMut(&T) -> bool) {
        let dropped: Vec<usize> =
            self.iter().enumerate().filter(|(_, entry)| !keep(entry)).map(|(index, _)| index).collect();
        for index in dropped.into_iter().rev() {
            self.0.remove(index);
        }
    }

    /// Changes the entries for which `wants_change` is true. The others stay shared.
    pub fn change_where(&mut self, wants_change: impl Fn(&T) -> bool, mut change: impl FnMut(&mut T)) {
        let wanted: Vec<usize> =
            self.iter().enumerate().filter(|(_, entry)| wants_change(entry)).map(|(index, _)| index).collect();
        for index in wanted {
            change(&mut self.0[index]);
        }
    }
}

impl<T: Clone> Default for SharedList<T> {
    fn default() -> Self {
        Self(Vector::new())
    }
}

impl<T: Clone + PartialEq> PartialEq for SharedList<T> {
    fn eq(&self, other: &Self) -> bool {
        self.0.ptr_eq(&other.0) || self.0 == other.0
    }
}

impl<T: Clone> Index<usize> for SharedList<T> {
    type Output = T;

    fn index(&self, index: usize) -> &T {
        &self.0[index]
    }
}

impl<T: Clone> FromIterator<T> for SharedList<T> {
    fn from_iter<I: IntoIterator<Item = T>>(entries: I) -> Self {
        Self(entries.into_iter().collect())
    }
}
