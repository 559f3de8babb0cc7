//! How two scenarios differ.

use rustc_hash::FxHashSet;

use crate::{
    scenario::{Decimal, Limit, Name, Node, Scenario, Strategy},
    strategy::{hooks, table_setting},
};

/// One way in which a node can differ, the most notable first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum NodeChange {
    Failed,
    /// A replica that took over from a failed node.
    Promoted,
    Added,
    Removed,
    Recovered,
    Reweighted,
    Repinned,
    Rezoned,
}

/// A setting that differs, with its new value.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum SettingChange {
    Strategy(Strategy),
    Vnodes(u64),
    Limit(Limit),
    Table(u64),
    Replicas(u64),
    Keys,
    Title,
    /// Some of what a real system stores about the whole cluster.
    OfTheSystem,
    RingSize(u128),
    Skew(Decimal),
    Seed(u64),
    Headroom(Decimal),
    /// The same nodes, but in another order or with other stored ranges, as after removing one and adding it again.
    Arrangement,
}

/// Nodes are matched by name.
#[derive(Clone, Debug)]
pub struct Difference {
    /// By kind of change, and then in list order. A node that differs in two ways is here twice.
    pub nodes: Vec<(NodeChange, Name)>,
    pub settings: Vec<SettingChange>,
}

impl Difference {
    pub fn between(before: &Scenario, after: &Scenario) -> Self {
        let (nodes, mut settings) = (node_changes(before, after), setting_changes(before, after));
        if nodes.is_empty() && settings.is_empty() && before.nodes != after.nodes {
            settings.push(SettingChange::Arrangement);
        }
        Self { nodes, settings }
    }

    /// The nodes that differ in this way.
    pub fn those(&self, change: NodeChange) -> impl Iterator<Item = &Name> {
        self.nodes.iter().filter(move |(kind, _)| *kind == change).map(|(_, name)| name)
    }

    pub fn has(&self, change: NodeChange) -> bool {
        self.those(change).next().is_some()
    }

    /// Every node that differs, once each, the most notable first.
    pub fn names(&self) -> impl Iterator<Item = &Name> {
        let mut seen = FxHashSet::default();
        self.nodes.iter().map(|(_, name)| name).filter(move |name| seen.insert(*name))
    }
}

fn node_changes(before: &Scenario, after: &Scenario) -> Vec<(NodeChange, Name)> {
    let mut unmatched: Vec<Option<&Node>> = before.nodes.iter().map(Some).collect();
    let mut changes = Vec::new();
    for (now, was) in after.nodes.iter().zip(after.nodes.places_in(&before.nodes)) {
        match was.and_then(|was| unmatched[was.get()].take()) {
            // The two scenarios share this node.
            Some(was) if std::ptr::eq(was, now) => {}
            Some(was) => changes.extend(changes_to_one(was, now).map(|change| (change, now.name.clone()))),
            None => changes.extend(
                [NodeChange::Added]
                    .into_iter()
                    .chain(now.down.then_some(NodeChange::Failed))
                    .map(|change| (change, now.name.clone())),
            ),
        }
    }
    // The replicas of a node that was removed go with it, and that is no news.
    let gone: FxHashSet<&Name> = unmatched.iter().flatten().map(|node| &node.name).collect();
    let is_news = |node: &&Node| hooks::master_of(node).is_none_or(|master| !gone.contains(master));
    changes
        .extend(unmatched.into_iter().flatten().filter(is_news).map(|node| (NodeChange::Removed, node.name.clone())));
    changes.sort_by_key(|(change, _)| *change);
    changes
}

fn changes_to_one(was: &Node, now: &Node) -> impl Iterator<Item = NodeChange> {
    let [was_replica, is_replica] = [was, now].map(|node| hooks::master_of(node).is_some());
    let changes = [
        (was_replica && !is_replica).then_some(NodeChange::Promoted),
        (!was.down && now.down).then_some(NodeChange::Failed),
        (was.down && !now.down).then_some(NodeChange::Recovered),
        (was.weight != now.weight && was_replica == is_replica).then_some(NodeChange::Reweighted),
        hooks::is_repinned(was, now).then_some(NodeChange::Repinned),
        (was.zone != now.zone || was.dc != now.dc).then_some(NodeChange::Rezoned),
    ];
    changes.into_iter().flatten()
}

fn setting_changes(before: &Scenario, after: &Scenario) -> Vec<SettingChange> {
    let changes = [
        (before.strategy != after.strategy).then_some(SettingChange::Strategy(after.strategy)),
        (before.vnodes != after.vnodes).then_some(SettingChange::Vnodes(after.vnodes)),
        (before.limit != after.limit).then_some(SettingChange::Limit(after.limit)),
        (table_setting(before) != table_setting(after)).then(|| SettingChange::Table(table_setting(after))),
        (before.replicas != after.replicas).then_some(SettingChange::Replicas(after.replicas)),
        (before.stored != after.stored).then_some(SettingChange::OfTheSystem),
        (before.keys != after.keys).then_some(SettingChange::Keys),
        (before.title != after.title).then_some(SettingChange::Title),
        (before.ring_size != after.ring_size).then(|| SettingChange::RingSize(after.space().size())),
        (before.skew != after.skew).then_some(SettingChange::Skew(after.skew)),
        (before.seed != after.seed).then_some(SettingChange::Seed(after.seed)),
        (before.headroom != after.headroom).then_some(SettingChange::Headroom(after.headroom)),
    ];
    changes.into_iter().flatten().collect()
}
