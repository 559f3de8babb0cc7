//! Runs every strategy's `Storage` and `Pins` hooks, so that `edit` and `analysis` need not name a real system.

use rustc_hash::FxHashSet;

use super::{
    points::pinned_then_hashed,
    registry::{of, storages},
    systems::redis,
};
use crate::scenario::{Name, Node, NodeIndex, Result, Scenario, Strategy};

/// Adds `node`, once each system has filled in what it stores.
pub fn add_node(scenario: &mut Scenario, mut node: Node, id: Option<u32>) -> Result<()> {
    if let Some(id) = id {
        storages().for_each(|storage| storage.set_id(&mut node, id));
    }
    storages().try_for_each(|storage| storage.before_add(scenario, &mut node))?;
    scenario.nodes.push(node);
    Ok(())
}

/// Brings what `after` stores up to date with the edit that made it from `before`.
pub fn after_edit(before: &Scenario, after: &mut Scenario, is_rebalance: bool) {
    storages().for_each(|storage| storage.after_edit(before, after, is_rebalance));
}

/// Puts a new machine, which is up, in the place of a node.
pub fn replace(scenario: &mut Scenario, old: &Name, new: &Name) -> Result<()> {
    let place = scenario.find(old.as_str())?;
    (scenario.nodes[place].name, scenario.nodes[place].down) = (new.clone(), false);
    storages().for_each(|storage| storage.after_rename(scenario, old, new));
    Ok(())
}

/// Lets the system react to the nodes that a dump shows as down, as if they had just failed.
pub fn settle_failures(scenario: &mut Scenario) {
    let mut healthy = scenario.clone();
    healthy.nodes.change_where(|node| node.down, |node| node.down = false);
    after_edit(&healthy, scenario, false);
}

/// Gives every node so many points per unit of weight, in all datacenters.
pub fn set_vnodes(scenario: &mut Scenario, vnodes: u64) {
    scenario.vnodes = vnodes;
    storages().for_each(|storage| storage.after_set_vnodes(scenario));
}

/// Gives each key so many copies, in each datacenter where those keep their own.
pub fn set_replicas(scenario: &mut Scenario, replicas: u64) -> Result<()> {
    scenario.replicas = replicas;
    storages().try_for_each(|storage| storage.after_set_replicas(scenario))
}

pub fn set_copies_in(scenario: &mut Scenario, dc: &Name, copies: u64) {
    storages().for_each(|storage| storage.set_copies_in(scenario, dc, copies));
}

/// Pins the first points of the node at `index` to the positions that `numbers` stand for under `typed_under`.
pub fn pin(scenario: &mut Scenario, index: usize, numbers: &[i128], typed_under: Strategy) -> Result<()> {
    let pins = &of(typed_under).pins;
    let space = (pins.space)(scenario);
    let positions = numbers.iter().map(|&number| space.position(number)).collect::<Result<Vec<_>>>()?;
    (pins.set)(&mut scenario.nodes[index], &positions);
    Ok(())
}

/// `scenario` with `count` points of one node pinned to where another `seed` would put them.
pub fn redrawn(scenario: &Scenario, node: NodeIndex, count: usize, seed: u64) -> Scenario {
    let (pins, mut redrawn) = (&of(scenario.strategy).pins, scenario.clone());
    let node = &mut redrawn.nodes[node.get()];
    let positions: Vec<_> =
        pinned_then_hashed(node, [].into_iter(), seed, (pins.space)(scenario)).take(count).collect();
    (pins.set)(node, &positions);
    redrawn
}

/// Whether some strategy would find `now` pinned elsewhere than `was`.
pub fn is_repinned(was: &Node, now: &Node) -> bool {
    Strategy::ALL.iter().any(|&strategy| (of(strategy).pins.differ)(was, now))
}

/// Whether some strategy would find any of its points placed by hand.
pub fn is_pinned(node: &Node) -> bool {
    is_repinned(&Node::new(node.name.clone()), node)
}

/// `node` without anything that fixes its place, so that its strategy places it afresh.
pub fn unpinned(node: &Node) -> Node {
    let mut node = Node { at: [].into(), ..node.clone() };
    storages().for_each(|storage| storage.forget_placement(&mut node));
    node
}

/// The node whose data `node` mirrors. Under any strategy, such a node is given no keys of its own.
pub fn master_of(node: &Node) -> Option<&Name> {
    redis::master_of(node)
}

/// The nodes that are down in `scenario` with no live node that has their data, as that stood in `earlier`.
pub fn dark_nodes<'a>(scenario: &'a Scenario, earlier: &Scenario) -> FxHashSet<&'a Name> {
    let mut down: FxHashSet<&Name> = scenario.nodes.iter().filter(|node| node.down).map(|node| &node.name).collect();
    if !down.is_empty() {
        (of(earlier.strategy).drop_mirrored)(&mut down, scenario, earlier);
    }
    down
}
