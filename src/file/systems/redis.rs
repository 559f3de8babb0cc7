//! `CLUSTER NODES`, which is also the form of a nodes.conf.

use std::collections::{HashMap, HashSet};

use super::listing::Listing;
use crate::{
    file::{Result, Text},
    scenario::{Name, Scenario, Strategy, systems::redis::SlotRange},
};

pub(super) fn read(text: &Text) -> Result<Scenario> {
    let (mut listing, mut ids, mut standbys) = (Listing::new(text), Vec::new(), HashMap::<&str, Vec<Name>>::new());
    // A nodes.conf ends in its variables, and redis-cli warns of a password on the command line.
    for line in text.statements().filter(|line| !line.starts_with("vars ") && !line.starts_with("Warning:")) {
        let mut fields = line.split_whitespace();
        let head: Vec<&str> = fields.by_ref().take(8).collect();
        let [id, address, flags, master_id, _ping, _pong, _epoch, "connected" | "disconnected"] = head[..] else {
            return Err(text.fault_in(
                line,
                "expected a line of CLUSTER NODES: id, address, flags, master, ping, pong, epoch, link, slots",
            ));
        };
        let has = |flag| flags.split(',').any(|given| given == flag);
        let address = address.split(['@', ',']).next().unwrap_or(address);
        let is_down = has("fail") || has("fail?");
        // Slots in brackets are on their way in or out, and change hands only when the move is finished.
        let slots: Vec<_> = fields
            .filter(|entry| !entry.starts_with('['))
            .map(|entry| slot_range(text, entry))
            .collect::<Result<_>>()?;
        if has("master") && !(slots.is_empty() && (has("noaddr") || has("handshake"))) {
            let node = listing.add(address)?;
            (node.down, node.stored.redis.slots) = (is_down, slots.into());
            ids.push(id);
        } else if !slots.is_empty() {
            return Err(text.fault_in(flags, "only a master can have slots"));
        } else if has("slave") && !(is_down || has("noaddr") || has("nofailover")) {
            standbys
                .entry(master_id)
                .or_default()
                .push(Name::new(address).map_err(|error| text.fault_in(address, error))?);
        }
    }
    if !listing.nodes.is_empty() && listing.nodes.iter().all(|node| node.stored.redis.slots.is_empty()) {
        return Err(text.fault("no master has any slots, so the cluster holds no keys"));
    }
    let mut masters: Vec<_> = listing.nodes.drain(..).zip(ids).collect();
    // The lines come in no useful order.
    masters.sort_by_key(|(node, _)| {
        (node.stored.redis.slots.is_empty(), node.stored.redis.slots.first().copied(), node.down, node.name.clone())
    });
    let mut taken: HashSet<Name> = standbys.values().flatten().cloned().collect();
    for (node, id) in &mut masters {
        // A lost address is not unique, and a dead node's may have gone to another.
        if !taken.insert(node.name.clone()) {
            node.name = Name::new(&format!("{}/{}", node.name.as_str(), &id[..id.floor_char_boundary(8)]))?;
        }
        node.stored.redis.standbys = standbys.remove(id).unwrap_or_default();
        node.stored.redis.standbys.sort();
    }
    listing.nodes = masters.into_iter().map(|(node, _)| node).collect();
    listing.finish(|defaults| Scenario { title: "Redis Cluster".into(), strategy: Strategy::Redis, ..defaults })
}

fn slot_range(text: &Text, entry: &str) -> Result<SlotRange> {
    let (first, last) = entry.split_once('-').unwrap_or((entry, entry));
    let range = first.parse().ok().zip(last.parse().ok());
    let range = range.and_then(|(first, last)| SlotRange::new(first, last).ok());
    range.ok_or_else(|| text.fault_in(entry, "expected a slot, or a range of them, within 0-16383"))
}
