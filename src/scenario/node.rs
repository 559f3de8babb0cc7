//! One machine, and the zones that machines stand in.

use std::{collections::HashMap, sync::Arc};

use serde::{Deserialize, Serialize};

use super::{Decimal, Error, Name, Position, Result, Space};

/// A node's place in one scenario's list. Across scenarios, only names identify nodes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct NodeIndex(u16);

impl NodeIndex {
    /// Stands for "unplaced" in blocks of indices, where an `Option` would double their size.
    pub const NONE: Self = Self(u16::MAX);

    #[inline]
    pub fn new(index: usize) -> Self {
        Self(index as u16)
    }

    #[inline]
    pub fn get(self) -> usize {
        self.0.into()
    }

    /// `None` for [`Self::NONE`].
    pub fn placed(self) -> Option<Self> {
        (self != Self::NONE).then_some(self)
    }
}

/// A machine that holds keys.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Node {
    pub name: Name,
    #[serde(default = "unit_weight", skip_serializing_if = "is_unit_weight")]
    pub weight: Decimal,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub zone: Option<Name>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub dc: Option<Name>,
    /// The node's first points; the rest are hashed.
    #[serde(default, skip_serializing_if = "<[_]>::is_empty")]
    pub at: Arc<[Position]>,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub down: bool,
    /// Cassandra: the node's first tokens; the rest are drawn.
    #[serde(default, skip_serializing_if = "<[_]>::is_empty")]
    pub tokens: Arc<[i64]>,
    /// Cassandra: tokens per unit of weight, where the node's datacenter departs from `vnodes`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub num_tokens: Option<u32>,
    /// HAProxy: the server's explicit id.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub id: Option<u32>,
    /// Redis: the master's slots, as (first, last).
    #[serde(default, skip_serializing_if = "<[_]>::is_empty")]
    pub slots: Arc<[(u16, u16)]>,
    /// Redis: the master's healthy replicas, in the order in which they would take over.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub standbys: Vec<Name>,
    /// Redis: the replica that took over when this master failed.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub replaced_by: Option<Name>,
}

fn unit_weight() -> Decimal {
    Decimal::ONE
}

#[expect(clippy::trivially_copy_pass_by_ref, reason = "serde passes a reference")]
fn is_unit_weight(weight: &Decimal) -> bool {
    *weight == Decimal::ONE
}

impl Node {
    pub fn new(name: Name) -> Self {
        Self {
            name,
            weight: Decimal::ONE,
            zone: None,
            dc: None,
            at: Arc::default(),
            down: false,
            tokens: Arc::default(),
            num_tokens: None,
            id: None,
            slots: Arc::default(),
            standbys: Vec::new(),
            replaced_by: None,
        }
    }

    /// Up, and not drained.
    pub fn is_live(&self) -> bool {
        !self.down && self.weight > Decimal::ZERO
    }

    /// round(weight × `per_weight`), and at least 1 unless the node is drained.
    pub fn point_count(&self, per_weight: u64) -> u64 {
        self.weight.times_rounded(per_weight).max((self.weight > Decimal::ZERO).into())
    }

    /// A `vnodes` under which all of the node's pins are in use.
    pub(super) fn pins_per_weight(&self) -> u64 {
        if self.weight == Decimal::ZERO {
            return self.at.len() as u64;
        }
        (self.at.len() as u128 * Decimal::ONE.billionths()).div_ceil(self.weight.billionths()) as u64
    }

    pub(super) fn validate(&self, space: Space) -> Result<()> {
        for pin in self.at.iter() {
            space.position(pin.0.into()).map_err(|error| Error::Invalid(format!("{}: {error}", self.name)))?;
        }
        match self.slots.iter().find(|(first, last)| first > last || u64::from(*last) > Space::SLOTS.last().0) {
            Some((first, last)) => {
                Err(Error::Invalid(format!("{}: {first}-{last} is not a range of slots within 0-16383", self.name)))
            }
            None => Ok(()),
        }
    }
}

/// Nodes that can fail together. Equal names in two datacenters are two zones.
#[derive(Clone, Debug, PartialEq)]
pub struct Zone {
    pub name: Name,
    pub dc: Option<Name>,
    /// The name, with the datacenter in front (`east/rack1`) where there are several.
    pub label: String,
    pub members: Vec<NodeIndex>,
}

impl Zone {
    pub(super) fn all_of(nodes: &[Node], several_dcs: bool) -> Vec<Self> {
        let mut zones: Vec<Self> = Vec::new();
        let mut places = HashMap::new();
        for (index, node) in nodes.iter().enumerate() {
            let Some(name) = &node.zone else { continue };
            let place = *places.entry((&node.dc, name)).or_insert_with(|| {
                let label = match &node.dc {
                    Some(dc) if several_dcs => format!("{dc}/{name}"),
                    _ => name.to_string(),
                };
                zones.push(Self { name: name.clone(), dc: node.dc.clone(), label, members: Vec::new() });
                zones.len() - 1
            });
            zones[place].members.push(NodeIndex::new(index));
        }
        zones
    }
}
