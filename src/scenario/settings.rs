//! The settings that are a choice among names.

use std::{fmt, str::FromStr};

use serde::{Deserialize, Deserializer, Serialize, de};

use super::{Decimal, Error, Result, at_least_one, limits, number::parse_count, printable};

macro_rules! strategies {
    ($($variant:ident $name:literal,)*) => {
        /// A way to spread keys over nodes.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize)]
        pub enum Strategy { $(#[doc = concat!("`", $name, "`")] $variant,)* }

        impl Strategy {
            /// Every strategy, in the order in which they are offered.
            pub const ALL: &[Self] = &[$(Self::$variant,)*];

            /// The name on the command line and on screen.
            pub fn name(self) -> &'static str {
                match self { $(Self::$variant => $name,)* }
            }
        }
    };
}

strategies! {
    Modulo "modulo",
    Ring "ring",
    Bounded "bounded",
    Vnodes "vnodes",
    BoundedVnodes "bounded-vnodes",
    Range "range",
    Rendezvous "rendezvous",
    Jump "jump",
    Maglev "maglev",
    MultiProbe "multi-probe",
    Redis "redis",
    Cassandra "cassandra",
    Memcached "memcached",
    Haproxy "haproxy",
    Nginx "nginx",
}

impl Strategy {
    /// The textbook's four, each the cure for the last one's weakness.
    pub(crate) const CLASSIC: [Self; 4] = [Self::Modulo, Self::Ring, Self::Bounded, Self::Vnodes];
}

impl FromStr for Strategy {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let letters = |text: &str| text.replace(['-', '_', ' '], "").to_lowercase();
        let all = Self::ALL.iter().copied();
        let found = all.clone().find(|strategy| letters(strategy.name()) == letters(text));
        found.ok_or_else(|| Error::unknown("strategy", text, all.map(Self::name)))
    }
}

impl fmt::Display for Strategy {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

// By hand, so that a file's strategy is read like a typed one: in any case, and with near names offered.
impl<'de> Deserialize<'de> for Strategy {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        struct ByName;

        impl de::Visitor<'_> for ByName {
            type Value = Strategy;

            fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                f.write_str("a strategy, such as Ring")
            }

            fn visit_str<E: de::Error>(self, name: &str) -> Result<Strategy, E> {
                name.parse().map_err(E::custom)
            }
        }

        deserializer.deserialize_identifier(ByName)
    }
}

/// The cap on a node's load under the bounded strategies.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Limit {
    /// So many keys (per unit of weight, where weights count).
    Keys(u64),
    /// So many times the node's even part of the keys.
    Factor(Decimal),
    /// So many times its even part of the requests, which are placed one by one.
    Requests(Decimal),
}

impl Limit {
    pub(super) fn validate(self) -> Result<()> {
        match self {
            Self::Keys(keys) => at_least_one("a limit", keys).and(limits::KEYS.check(keys)),
            Self::Factor(factor) | Self::Requests(factor) => at_least_one("a limit's factor", factor.floor()),
        }
    }
}

impl FromStr for Limit {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let lower = text.to_lowercase();
        let misspelt =
            || Error::Invalid(format!("'{}' is not a limit; write 3, 1.25x or 1.25x requests", printable(text)));
        match lower.split_once(['x', '×']).map(|(factor, unit)| (factor, unit.trim_matches([' ', '-']))) {
            None => parse_count(&lower).map(Self::Keys).map_err(|_| misspelt()),
            Some((factor, "" | "keys")) => factor.parse().map(Self::Factor),
            Some((factor, "requests")) => factor.parse().map(Self::Requests),
            Some(_) => Err(misspelt()),
        }
    }
}

impl fmt::Display for Limit {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Keys(keys) => write!(f, "{keys}"),
            Self::Factor(factor) => write!(f, "{factor}x"),
            Self::Requests(factor) => write!(f, "{factor}x requests"),
        }
    }
}
