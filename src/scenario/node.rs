//! One machine.

use std::sync::Arc;

use super::{Decimal, Error, Name, Position, Result, Space, systems::Stored};

/// A node's place in one scenario's list. Across scenarios, only names identify nodes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct NodeIndex(u16);

impl NodeIndex {
    /// Stands for "unplaced" in blocks of indices, where an `Option` would double their size.
    pub(crate) const NONE: Self = Self(u16::MAX);

    #[inline]
    pub(crate) fn new(index: usize) -> Self {
        Self(index as u16)
    }

    /// Its place in the list, counting from 0.
    #[inline]
    pub fn get(self) -> usize {
        self.0.into()
    }

    /// `None` for [`Self::NONE`].
    pub(crate) fn placed(self) -> Option<Self> {
        (self != Self::NONE).then_some(self)
    }
}

/// A machine that holds keys.
#[derive(Clone, Debug, PartialEq)]
pub struct Node {
    /// Its identity, and what its points are hashed from.
    pub name: Name,
    /// Its size beside the other nodes. A weight of 0 drains it.
    pub weight: Decimal,
    /// The rack or zone that it can fail together with.
    pub zone: Option<Name>,
    /// Its datacenter.
    pub dc: Option<Name>,
    /// Its first points, pinned by hand. The rest are hashed.
    pub at: Arc<[Position]>,
    /// Whether it has failed.
    pub down: bool,
    /// What the real systems store about it.
    pub stored: Stored,
}

impl Node {
    /// A node of weight 1 that is up, in no zone.
    pub fn new(name: Name) -> Self {
        Self {
            name,
            weight: Decimal::ONE,
            zone: None,
            dc: None,
            at: Arc::default(),
            down: false,
            stored: Stored::default(),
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
        Ok(())
    }
}
