//! A scenario's list of nodes.

use std::{
    ops::{Index, IndexMut},
    sync::{Arc, OnceLock},
};

use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};

use super::{Node, SharedList, name::Name, node::NodeIndex};

/// Nodes in list order. A clone shares them, and changing a node copies that node alone,
/// so the scenarios of a history share every node that the edits left alone.
///
/// As with a `Vec`, indexing past the end panics, and [`Self::get`] does not.
#[derive(Clone, Debug, Default)]
pub struct Nodes {
    list: SharedList<Arc<Node>>,
    /// Once it has been asked for, as one edit checks its scenario several times.
    first_repeat: OnceLock<Option<usize>>,
}

impl Nodes {
    /// How many nodes there are.
    pub fn len(&self) -> usize {
        self.list.len()
    }

    /// Whether there is no node.
    pub fn is_empty(&self) -> bool {
        self.list.is_empty()
    }

    /// The node at `index`, if the list is that long.
    pub fn get(&self, index: usize) -> Option<&Node> {
        self.list.get(index).map(Arc::as_ref)
    }

    /// Each node, in order.
    pub fn iter(&self) -> impl DoubleEndedIterator<Item = &Node> + Clone {
        self.list.iter().map(Arc::as_ref)
    }

    /// Where each of these nodes is in `other`, by name.
    pub(crate) fn places_in(&self, other: &Self) -> Vec<Option<NodeIndex>> {
        // An edit leaves the nodes before and after it shared, and those need no looking up.
        let is_shared = |(own, other): &(&Node, &Node)| std::ptr::eq(*own, *other);
        let (own, others): (Vec<&Node>, Vec<&Node>) = (self.iter().collect(), other.iter().collect());
        let start = own.iter().copied().zip(others.iter().copied()).take_while(is_shared).count();
        let end =
            own[start..].iter().copied().rev().zip(others[start..].iter().copied().rev()).take_while(is_shared).count();
        let between: FxHashMap<&Name, usize> =
            (start..others.len() - end).map(|place| (&others[place].name, place)).collect();
        let looked_up = own[start..own.len() - end].iter().map(|node| between.get(&node.name).copied());
        let places = (0..start).map(Some).chain(looked_up).chain((others.len() - end..others.len()).map(Some));
        places.map(|place| place.map(NodeIndex::new)).collect()
    }

    /// The first node that has the name of an earlier one.
    pub(super) fn first_repeat(&self) -> Option<usize> {
        *self.first_repeat.get_or_init(|| {
            let mut seen = FxHashSet::with_capacity_and_hasher(self.len(), FxBuildHasher);
            self.iter().position(|node| !seen.insert(&node.name))
        })
    }

    fn edit(&mut self) -> &mut SharedList<Arc<Node>> {
        self.first_repeat.take();
        &mut self.list
    }

    /// Adds `node` at the end.
    pub fn push(&mut self, node: Node) {
        self.edit().push(Arc::new(node));
    }

    /// Drops the nodes for which `keep` is false.
    pub fn retain(&mut self, mut keep: impl FnMut(&Node) -> bool) {
        self.edit().retain(|node| keep(node));
    }

    /// Changes the nodes for which `wants_change` is true. The others stay shared.
    pub fn change_where(&mut self, wants_change: impl Fn(&Node) -> bool, mut change: impl FnMut(&mut Node)) {
        self.edit().change_where(|node| wants_change(node), |node| change(Arc::make_mut(node)));
    }
}

impl PartialEq for Nodes {
    fn eq(&self, other: &Self) -> bool {
        // Most nodes are shared, and so need no comparing.
        self.len() == other.len() && self.list.iter().zip(other.list.iter()).all(|(a, b)| Arc::ptr_eq(a, b) || a == b)
    }
}

impl Index<usize> for Nodes {
    type Output = Node;

    fn index(&self, index: usize) -> &Node {
        &self.list[index]
    }
}

impl IndexMut<usize> for Nodes {
    fn index_mut(&mut self, index: usize) -> &mut Node {
        Arc::make_mut(&mut self.edit().0[index])
    }
}

impl FromIterator<Node> for Nodes {
    fn from_iter<I: IntoIterator<Item = Node>>(nodes: I) -> Self {
        Self { list: nodes.into_iter().map(Arc::new).collect(), first_repeat: OnceLock::new() }
    }
}
