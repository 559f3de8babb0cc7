//! HAProxy's two hash types: `consistent`, which is a ring, and `map-based`, which is modulo.

mod backups;
mod balance_factor;
mod map;
mod min_tree;

use std::{borrow::Cow, ops::Range};

use rustc_hash::FxHashSet;

use self::backups::InUse;
use crate::{
    scenario::{Decimal, Error, Limit, Node, NodeIndex, Position, Result, Scenario, Space, Subject},
    strategy::{
        points::{Points, Ring, Ties},
        remainder::TableRemainder,
        remark::Remark,
        rule::{Parts, Rule},
        spec::{LimitKinds, Spec},
        storage::Storage,
        table::EntryIndex,
        trace::{LookupStep, Observer},
        weights::{Weights, whole_weights},
    },
    workload::{KeyHash, haproxy_hash::avalanche},
};
use balance_factor::BalanceFactor;

pub const SPEC: Spec = Spec {
    how: "The nearest of the points made from ids; or, map-based, modulo.",
    when: "To try a change on an HAProxy backend. A limit on requests is hash-balance-factor.",
    used_by: "HAProxy",
    weights: Weights::Whole { least: 0, most: MOST_WEIGHT },
    caps: LimitKinds::RequestsOnly,
    remarks,
    fair_weights,
    why_others_move: |scenario| {
        scenario.stored.haproxy.map_based.then_some("map-based divides by the total weight, and that has changed")
    },
    hash: |scenario| KeyHash::Haproxy(scenario.stored.haproxy),
    table_size: |scenario| POINTS_PER_WEIGHT * whole_weights(scenario, MOST_WEIGHT).iter().sum::<u64>(),
    build,
    storage: Some(&Ids),
    heeds_seed: false,

    ..Spec::PLAIN
};

const MOST_WEIGHT: u64 = 256;
const POINTS_PER_WEIGHT: u64 = 16;

/// A server without an id takes the next number that no line claims. Every line, with an id or not, uses one up.
fn ids(scenario: &Scenario) -> Vec<u32> {
    let claimed: FxHashSet<u32> = scenario.nodes.iter().filter_map(|node| node.stored.haproxy.id).collect();
    let mut counter = 1;
    let id = |node: &Node| {
        while node.stored.haproxy.id.is_none() && claimed.contains(&counter) {
            counter += 1;
        }
        counter += 1;
        node.stored.haproxy.id.unwrap_or(counter - 1)
    };
    scenario.nodes.iter().map(id).collect()
}

struct Ids;

impl Storage for Ids {
    fn set_id(&self, node: &mut Node, id: u32) {
        node.stored.haproxy.id = Some(id);
    }

    fn check(&self, scenario: &Scenario) -> Result<()> {
        let mut seen = FxHashSet::default();
        for (index, node) in scenario.nodes.iter().enumerate() {
            if let Some(id) = node.stored.haproxy.id.filter(|&id| id == 0 || !seen.insert(id)) {
                let error = Error::Invalid(format!("{}: id {id} must be above 0 and its own", node.name));
                return Err(error.about(Subject::Node(index)));
            }
        }
        Ok(())
    }
}

fn build(scenario: &Scenario, earlier: Option<&Points>) -> Option<Parts> {
    let weights = whole_weights(scenario, MOST_WEIGHT);
    let table = match backups::in_use(scenario, &weights) {
        InUse::Shared(servers) if !scenario.stored.haproxy.map_based => {
            return ring(scenario, weights, &servers, earlier);
        }
        InUse::Shared(mut servers) => {
            // A common factor would only repeat the map.
            let factor = map::common_factor(servers.iter().map(|(_, weight)| *weight));
            for (_, weight) in &mut servers {
                *weight /= factor;
            }
            map::fill(&servers, servers.iter().map(|(_, weight)| weight).sum())
        }
        InUse::Table(table) => table,
    };
    (!table.is_empty()).then(|| Parts::new(TableRemainder(table.len() as u64), table))
}

fn fair_weights(scenario: &Scenario) -> Vec<Decimal> {
    let takers = match backups::in_use(scenario, &whole_weights(scenario, MOST_WEIGHT)) {
        InUse::Shared(servers) => servers.into_iter().map(|(index, _)| index).collect(),
        InUse::Table(table) => table,
    };
    let mut weights = vec![Decimal::ZERO; scenario.nodes.len()];
    for taker in takers {
        weights[taker.get()] = scenario.nodes[taker.get()].weight;
    }
    weights
}

fn ring(
    scenario: &Scenario,
    mut weights: Vec<u64>,
    in_use: &[(NodeIndex, u64)],
    earlier: Option<&Points>,
) -> Option<Parts> {
    let (ids, are_backups) = (ids(scenario), scenario.nodes[in_use.first()?.0.get()].stored.is_backup);
    let is_in_use = |node: &Node| node.is_live() && node.stored.is_backup == are_backups;
    let recipe = |index: NodeIndex, _: &Node| (ids[index.get()], (POINTS_PER_WEIGHT * weights[index.get()]) as u32);
    let points = Points::new(
        scenario,
        Ring { space: SPACE, ties: Ties::ByListOrder, earlier },
        is_in_use,
        recipe,
        |index: NodeIndex, ordinals: Range<u32>| {
            let base = ids[index.get()].wrapping_mul((MOST_WEIGHT * POINTS_PER_WEIGHT) as u32);

            ordinals.map(move |ordinal| Position(avalanche(base.wrapping_add(ordinal)).into()))
        },
    )?;
    for (weight, _) in weights.iter_mut().zip(scenario.nodes.iter()).filter(|(_, node)| !is_in_use(node)) {
        *weight = 0;
    }
    let table = points.nodes.clone();
    let parts = Parts::new(Nearest(points), table);
    Some(match scenario.limit {
        Limit::Requests(factor) => parts.capped(BalanceFactor { factor, weights }),
        Limit::Keys(_) | Limit::Factor(_) => parts,
    })
}

fn remarks(before: &Scenario, after: &Scenario) -> Vec<Remark> {
    let (old_ids, places) = (ids(before), after.nodes.places_in(&before.nodes));
    let renumbered = !after.stored.haproxy.map_based
        && places.into_iter().zip(ids(after)).any(|(was, id)| was.is_some_and(|was| old_ids[was.get()] != id));
    let ignores_limit =
        before.limit != after.limit && (after.stored.haproxy.map_based || !matches!(after.limit, Limit::Requests(_)));
    let expression = &after.stored.key_from;
    let has_converters =
        expression.split('(').map(|part| part.rsplit(')').next().unwrap_or(part)).any(|outside| outside.contains(','));
    [
        renumbered.then_some(Remark::Renumbered),
        has_converters.then(|| Remark::KeysAreConverted(expression.clone())),
        ignores_limit.then_some(Remark::OnlyRequestsAreCapped),
    ]
    .into_iter()
    .flatten()
    .collect()
}

struct Nearest(Points);

const SPACE: Space = Space::BITS_32;

impl Rule for Nearest {
    #[inline]
    fn find(&self, position: Position, observer: Observer) -> EntryIndex {
        let positions = self.0.search.positions();
        let next = self.0.search.at_or_after(position);
        let previous = next.checked_sub(1).unwrap_or(positions.len() - 1);
        let goes_back = SPACE.distance(positions[previous], position) <= SPACE.distance(position, positions[next]);
        let index = std::hint::select_unpredictable(goes_back, previous, next);
        if let Some(trace) = observer {
            trace.note(
                self.0.search.depth() + 1,
                LookupStep::Nearest { from: position, to: self.0.get(index), goes_back },
            );
        }
        index as EntryIndex
    }

    fn points(&self) -> Option<&Points> {
        Some(&self.0)
    }

    /// An arc ends halfway to the next point.
    fn arc_ends(&self) -> Option<Cow<'_, [Position]>> {
        let positions = self.0.search.positions();
        let halfway = |(&point, &next)| SPACE.offset(point, (SPACE.distance(point, next) / 2).into());
        let mut ends: Vec<Position> = positions.iter().zip(positions.iter().cycle().skip(1)).map(halfway).collect();
        ends.sort();
        Some(ends.into())
    }
}
