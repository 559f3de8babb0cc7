//! Plain values: a cluster, its settings and its keys. Nothing here places a key.

mod error;
mod key_type;
mod keys;
pub mod limits;
mod name;
mod node;
mod nodes;
pub(crate) mod number;
mod position;
mod settings;
mod shared;
pub mod systems;
mod text;
mod zone;

pub use error::{Error, Result, Subject};
pub(crate) use key_type::KeyBuffer;
pub use key_type::KeyType;
pub use keys::{KeyLines, KeySource, Keys, ListedKey};
pub use name::Name;
pub use node::{Node, NodeIndex};
pub use nodes::Nodes;
pub use number::{DataSize, Decimal};
pub use position::{Position, Space};
pub use settings::{Limit, Strategy};
pub use shared::SharedList;
pub(crate) use text::{grouped, printable};
pub use zone::Zone;

use systems::StoredSettings;

/// Everything that decides where keys go. Equal scenarios place keys alike on every machine.
///
/// A strategy ignores the settings that it has no use for, and they are kept.
#[derive(Clone, Debug, PartialEq)]
pub struct Scenario {
    /// A heading for it.
    pub title: String,
    /// A sentence or two about it.
    pub about: String,
    /// The rule that places the keys.
    pub strategy: Strategy,
    /// How many positions the ring has; `None` is all 64-bit numbers.
    pub ring_size: Option<u64>,
    /// Points per unit of weight.
    pub vnodes: u64,
    /// The cap, under a strategy that has one.
    pub limit: Limit,
    /// How many entries a lookup table has, under a strategy that keeps one. `None` is the strategy's own choice for
    /// this many nodes, which is written in here before any edit can change it.
    pub table: Option<u64>,
    /// Copies of each key.
    pub replicas: u64,
    /// What a node can bear in a cascade, as a multiple of its fair share.
    pub headroom: Decimal,
    /// Zipf exponent of requests over keys; 0 is one request each.
    pub skew: Decimal,
    /// The seed of the hash, and of the order of skewed requests.
    pub seed: u64,
    /// The size of one copy of all the keys.
    pub data_size: Option<DataSize>,
    /// What the real systems store about the whole cluster.
    pub stored: StoredSettings,
    /// The weight of a node that is added without one.
    pub default_weight: Decimal,
    /// The cluster. Some strategies go by the order of this list.
    pub nodes: Nodes,
    /// What is placed.
    pub keys: Keys,
}

impl Default for Scenario {
    fn default() -> Self {
        Self {
            title: String::new(),
            about: String::new(),
            strategy: Strategy::Vnodes,
            ring_size: None,
            vnodes: 100,
            limit: Limit::Factor(Decimal::from_hundredths(125)),
            table: None,
            replicas: 1,
            headroom: Decimal::from_hundredths(150),
            skew: Decimal::ZERO,
            seed: 0,
            data_size: None,
            stored: StoredSettings::default(),
            default_weight: Decimal::ONE,
            nodes: Nodes::default(),
            keys: Keys::generated(10_000),
        }
    }
}

impl Scenario {
    /// Default settings around `nodes`. Where some are pinned, `vnodes` is just enough to use every pin.
    pub fn new(nodes: impl IntoIterator<Item = Node>) -> Self {
        let nodes: Nodes = nodes.into_iter().collect();
        let pinned = nodes.iter().filter(|node| !node.at.is_empty());
        let most_pins = pinned.map(Node::pins_per_weight).max();
        let defaults = Self::default();
        Self { vnodes: most_pins.unwrap_or(defaults.vnodes), nodes, ..defaults }
    }

    /// Default settings around `node-1`, `node-2`, ….
    pub fn numbered(count: u64) -> Result<Self> {
        limits::NODES.check(count)?;
        let nodes = (1..=count).map(|number| Name::new(&format!("node-{number}")).map(Node::new));
        nodes.collect::<Result<Vec<_>>>().map(Self::new)
    }

    /// The ring that `at` refers to.
    pub fn space(&self) -> Space {
        self.ring_size.map_or(Space::FULL, Space::of_size)
    }

    /// Nodes with their indices, in list order.
    pub fn indexed(&self) -> impl Iterator<Item = (NodeIndex, &Node)> + Clone {
        self.nodes.iter().enumerate().map(|(index, node)| (NodeIndex::new(index), node))
    }

    /// The nodes that are up and have weight, in list order.
    pub fn live(&self) -> impl Iterator<Item = (NodeIndex, &Node)> + Clone {
        self.indexed().filter(|(_, node)| node.is_live())
    }

    /// The node with this name.
    pub fn node(&self, name: &str) -> Option<&Node> {
        self.nodes.iter().find(|node| node.name.as_str() == name)
    }

    /// The place of `name` in the list, or an error that offers the near names.
    pub fn find(&self, name: &str) -> Result<usize> {
        self.nodes.iter().position(|node| node.name.as_str() == name).ok_or_else(|| self.unknown_node(name))
    }

    pub(crate) fn unknown_node(&self, name: &str) -> Error {
        Error::unknown("node", name, self.nodes.iter().map(|node| node.name.as_str()))
    }

    /// The named zones, in order of first appearance.
    pub fn zones(&self) -> Vec<Zone> {
        let has_zones = self.nodes.iter().any(|node| node.zone.is_some());
        if has_zones { Zone::all_of(&self.nodes, |node| node.zone.clone(), self.has_several_dcs()) } else { Vec::new() }
    }

    /// What can go dark together: the zones or, where there are none, the datacenters.
    pub(crate) fn failure_domains(&self) -> Vec<Zone> {
        Some(self.zones())
            .filter(|zones| !zones.is_empty())
            .unwrap_or_else(|| Zone::all_of(&self.nodes, |node| node.dc.clone(), false))
    }

    /// The machines that the nodes run on, by the part of a name before its port.
    pub(crate) fn hosts(&self) -> Vec<Zone> {
        let host =
            |node: &Node| Name::new(Some(node.name.host_and_port()).filter(|(_, port)| !port.is_empty())?.0).ok();
        Zone::all_of(&self.nodes, host, false)
    }

    /// Whether the nodes are in more than one datacenter.
    pub fn has_several_dcs(&self) -> bool {
        self.nodes.get(0).is_some_and(|first| self.nodes.iter().any(|node| node.dc != first.dc))
    }

    /// Checks everything that does not depend on the strategy.
    pub fn validate(&self) -> Result<()> {
        limits::NODES.check(self.nodes.len() as u64)?;
        let setting = |field, result: Result<()>| result.map_err(|error| error.about(Subject::Field(field)));
        setting("ring_size", at_least_one("ring_size", self.ring_size.unwrap_or(1)))?;
        setting("vnodes", at_least_one("vnodes", self.vnodes).and(limits::POINTS.check(self.vnodes)))?;
        setting("replicas", at_least_one("replicas", self.replicas).and(limits::REPLICAS.check(self.replicas)))?;
        setting("headroom", at_least_one("headroom", self.headroom.floor()))?;
        setting("limit", self.limit.validate())?;
        setting("keys", self.keys.validate(self.space(), self.skew))?;
        let (repeat, space) = (self.nodes.first_repeat(), self.space());
        for (index, node) in self.nodes.iter().enumerate() {
            let checked = if repeat == Some(index) {
                Err(Error::Invalid(format!("there is already a node named {}", node.name)))
            } else {
                node.validate(space)
            };
            checked.map_err(|error| error.about(Subject::Node(index)))?;
        }
        Ok(())
    }
}

fn at_least_one(setting: &str, value: u64) -> Result<()> {
    if value == 0 { Err(Error::Invalid(format!("{setting} must be at least 1"))) } else { Ok(()) }
}
