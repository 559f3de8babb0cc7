//! What each edit does to a scenario.

use std::sync::Arc;

use super::{Cascade, Edit, NewNode, TypedPosition, naming::next_name};
use crate::{
    analysis::Lab,
    scenario::{Error, Keys, ListedKey, Name, Node, NodeIndex, Result, Scenario, Zone, systems::cassandra::TOKENS},
    strategy,
};

/// An edit that was made, and the scenario that it made.
#[derive(Clone, Debug)]
pub struct Applied {
    /// With a new node's name filled in, so that it reads well and replays alike.
    pub edit: Edit,
    pub scenario: Arc<Scenario>,
    pub cascade: Option<Arc<Cascade>>,
}

impl Edit {
    /// Makes the next scenario. Only a cascade places keys, with `lab`; every other edit is quick.
    pub fn apply(&self, before: &Arc<Scenario>, lab: &mut Lab) -> Result<Applied> {
        if let Self::Weight(_, weight) | Self::Add(NewNode { weight: Some(weight), .. }) = self {
            strategy::of(before.strategy).weights.check(before.strategy, *weight)?;
        }
        self.replay(before, lab)
    }

    /// As [`Self::apply`], for an edit that was made under another strategy: a real system rounds its weight.
    pub(super) fn replay(&self, before: &Arc<Scenario>, lab: &mut Lab) -> Result<Applied> {
        let mut edit = self.clone();
        match &mut edit {
            Self::Cascade(name) => {
                let (scenario, cascade) = Cascade::run(before, name, lab)?;
                return Ok(Applied { edit, scenario, cascade: Some(Arc::new(cascade)) });
            }
            Self::Add(NewNode { name: name @ None, .. }) => *name = Some(next_name(before)?),
            _ => {}
        }
        Ok(Applied { scenario: edit.next_scenario(before)?, edit, cascade: None })
    }

    /// A cascade's first round only.
    pub(super) fn next_scenario(&self, before: &Scenario) -> Result<Arc<Scenario>> {
        let mut after = before.clone();
        self.change(&mut after)?;
        after.validate()?;
        strategy::update_tables(before, &mut after);
        strategy::check(&after)?;
        Ok(Arc::new(after))
    }

    fn change(&self, scenario: &mut Scenario) -> Result<()> {
        match self {
            Self::Add(new) => add(scenario, new)?,
            Self::Remove(names) => {
                take_named(scenario, names)?;
                let names: std::collections::HashSet<&Name> = names.iter().collect();
                scenario.nodes.retain(|node| !names.contains(&node.name));
            }
            Self::Weight(name, weight) => named(scenario, name)?.weight = *weight,
            Self::Move(name, at) => pin(scenario, scenario.find(name.as_str())?, at)?,
            Self::Zone(name, zone) => named(scenario, name)?.zone = Some(zone.clone()),
            Self::Fail(names) => set_down(scenario, names, true)?,
            Self::Cascade(name) => Self::Fail(vec![name.clone()]).change(scenario)?,
            Self::Recover(names) => {
                names.iter().try_for_each(|name| scenario.find(name.as_str()).map(drop))?;
                set_down(scenario, names, false)?;
            }
            Self::FailZone(zone) => {
                let members = members_of(scenario, zone)?;
                if members.iter().all(|member| scenario.nodes[member.get()].down) {
                    return Err(Error::Invalid(format!("all of {zone} is already down")));
                }
                for member in members {
                    scenario.nodes[member.get()].down = true;
                }
            }
            Self::Key(name, at) => {
                let key = ListedKey { name: name.clone(), at: at.map(|at| scenario.space().position(at)).transpose()? };
                let mut listed = scenario.keys.listed.to_vec();
                match listed.iter_mut().find(|known| known.name == *name) {
                    Some(_) if at.is_none() => return Err(Error::Invalid("that key is already there".into())),
                    Some(known) => *known = key,
                    None => listed.push(key),
                }
                scenario.keys.listed = listed.into();
            }
            Self::Strategy(strategy) => scenario.strategy = *strategy,
            Self::Vnodes(count) => scenario.set_vnodes(*count),
            Self::Limit(limit) => scenario.limit = *limit,
            Self::Replicas(count) => scenario.replicas = *count,
            Self::Headroom(factor) => scenario.headroom = *factor,
            Self::Keys(count) => scenario.keys = Keys::generated(*count),
            Self::Skew(exponent) => scenario.skew = *exponent,
            Self::Seed(seed) => scenario.seed = *seed,
        }
        Ok(())
    }
}

fn named<'a>(scenario: &'a mut Scenario, name: &Name) -> Result<&'a mut Node> {
    let place = scenario.find(name.as_str())?;
    Ok(&mut scenario.nodes[place])
}

/// The places of the nodes called `names`. A Redis replica among them is struck from its master's list instead.
fn take_named(scenario: &mut Scenario, names: &[Name]) -> Result<Vec<usize>> {
    let mut wanted: std::collections::BTreeSet<&Name> = names.iter().collect();
    let places = (0..scenario.nodes.len()).filter(|&place| wanted.remove(&scenario.nodes[place].name)).collect();
    let unmatched = wanted.clone();
    scenario.nodes.change_where(
        |node| node.stored.redis.replicas.iter().any(|name| unmatched.contains(name)),
        |node| node.stored.redis.replicas.retain(|standby| !wanted.remove(standby)),
    );
    wanted.first().map_or(Ok(0), |unknown| scenario.find(unknown.as_str())).and(Ok(places))
}

fn set_down(scenario: &mut Scenario, names: &[Name], down: bool) -> Result<()> {
    for place in take_named(scenario, names)? {
        let node = &mut scenario.nodes[place];
        if std::mem::replace(&mut node.down, down) == down {
            return Err(Error::Invalid(format!("{} is already {}", node.name, if down { "down" } else { "up" })));
        }
    }
    Ok(())
}

/// On a ring of signed tokens, positions are the node's tokens; on any other, they are `at`.
fn pin(scenario: &mut Scenario, place: usize, at: &[TypedPosition]) -> Result<()> {
    let on_tokens = strategy::hash_of(scenario).space() == TOKENS;
    let space = if on_tokens { TOKENS } else { scenario.space() };
    let positions = at.iter().map(|&number| space.position(number)).collect::<Result<_>>()?;
    if on_tokens {
        // The rest are real tokens, and must not turn into a random draw.
        let tokens = &mut scenario.nodes[place].stored.cassandra.tokens;
        *tokens = at.iter().map(|&token| token as i64).chain(tokens.iter().skip(at.len()).copied()).collect();
    } else {
        scenario.nodes[place].at = positions;
    }
    Ok(())
}

fn add(scenario: &mut Scenario, new: &NewNode) -> Result<()> {
    let name = new.name.clone().map_or_else(|| next_name(scenario), Ok)?;
    if let Some(master) = scenario.nodes.iter().find(|node| node.stored.redis.replicas.contains(&name)) {
        return Err(Error::Invalid(format!("{name} is already a replica of {}", master.name)));
    }
    let mut zones = scenario.zones();
    zones.retain(|zone| {
        new.zone.as_ref().is_none_or(|name| zone.name == *name) && (new.dc.is_none() || zone.dc == new.dc)
    });
    // A zone that has wholly failed has no live weight, but is no place for a new node.
    let size = |zone: &&Zone| {
        let members = || zone.members.iter().map(|member| &scenario.nodes[member.get()]);
        let live = members().filter(|node| node.is_live());
        (members().all(|node| node.down), live.map(|node| node.weight.billionths()).sum::<u128>())
    };
    let smallest = zones.iter().min_by_key(size);
    let first_dc = scenario.nodes.get(0).and_then(|node| node.dc.clone());
    if scenario.has_several_dcs() && new.dc.is_none() && new.zone.is_some() && zones.len() != 1 {
        return Err(Error::Invalid("there are several datacenters; say which with dc=".into()));
    }
    let dc = new.dc.clone().or_else(|| smallest.map_or(first_dc, |zone| zone.dc.clone()));
    let num_tokens = scenario.nodes.iter().find(|peer| peer.dc == dc).and_then(|peer| peer.stored.cassandra.num_tokens);
    let mut node = Node {
        weight: new.weight.unwrap_or(scenario.default_weight),
        zone: new.zone.clone().or_else(|| smallest.map(|zone| zone.name.clone())),

        dc,
        ..Node::new(name)
    };
    node.stored.cassandra.num_tokens = num_tokens;
    scenario.nodes.push(node);
    pin(scenario, scenario.nodes.len() - 1, &new.at)
}

/// The nodes of the zone, or else of the datacenter, called `name`.
fn members_of(scenario: &Scenario, name: &Name) -> Result<Vec<NodeIndex>> {
    let zones = scenario.zones();
    let matching: Vec<_> = zones.iter().filter(|zone| zone.name == *name || zone.label == name.as_str()).collect();
    let in_dc: Vec<_> =
        scenario.indexed().filter(|(_, node)| node.dc.as_ref() == Some(name)).map(|(index, _)| index).collect();
    match matching[..] {
        [zone] => Ok(zone.members.clone()),
        [] if !in_dc.is_empty() => Ok(in_dc),
        [] => Err(Error::unknown("zone", name.as_str(), zones.iter().map(|zone| zone.label.as_str()))),
        [first, second, ..] => {
            Err(Error::Invalid(format!("{name} could be {} or {}; say which", first.label, second.label)))
        }
    }
}
