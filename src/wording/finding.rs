//! Findings as sentences.

use super::numbers::{agree, capitalised, counted, grouped, listed, percent, times};
use crate::{
    analysis::{
        chance::KeyLuck,
        finding::{Damage, Finding, UnplacedCause},
    },
    scenario::{Name, printable},
    strategy::{Remark, Service},
};

/// A name for its kind that programs can rely on.
pub fn code(finding: &Finding) -> &'static str {
    match finding {
        Finding::Unplaced { .. } => "unplaced",
        Finding::Unavailable { .. } => "unavailable",
        Finding::ClusterDown(_) => "cluster-down",
        Finding::BelowQuorum(_) => "below-quorum",
        Finding::HotSlot { .. } => "hot-slot",
        Finding::Damage(damage) if damage.lost > 0 => "keys-lost",
        Finding::Damage(_) => "copies-lost",
        Finding::TooFewNodes { .. } => "too-few-nodes",
        Finding::TooFewZones { .. } => "copies-share-zone",
        Finding::AloneInZone { .. } | Finding::UnequalZones { .. } => "unequal-zones",
        Finding::KeyLuck { luck: KeyLuck::Crowding { .. }, .. } => "keys-crowd",
        Finding::KeyLuck { .. } => "few-keys",
        Finding::UnusualDraw { .. } => "unusual-draw",
        Finding::WeightsRounded { .. } => "weights-rounded",
        Finding::HotKey { .. } => "hot-key",
        Finding::LuckOfTheDraw { .. } => "range-of-draws",
        Finding::Remark(Remark::PointsAreDrawn) => "random-tokens",
        Finding::Remark(Remark::Renumbered) => "renumbered",
        Finding::Remark(Remark::KeysAreConverted(_)) => "converted-keys",
        Finding::Remark(Remark::NewDatacenter(..)) => "new-datacenter",
        Finding::Remark(Remark::NowByDatacenter) => "keyspace-altered",
        Finding::Remark(Remark::OnlyRequestsAreCapped) => "limit-ignored",
        Finding::Remark(Remark::AssumesAutoEject) => "assumes-auto-eject",
        Finding::Remark(Remark::ZeroWeightCountsAsOne(_)) => "zero-weight",
        Finding::Remark(Remark::TookOver(_)) => "failover",
        Finding::Remark(Remark::NoReplica(_)) => "no-replica",
        Finding::Remark(Remark::ReplicaSharesHost(_)) => "replica-shares-host",
        Finding::Remark(Remark::NoTakeover(_)) => "no-failover",
    }
}

pub fn describe(finding: &Finding) -> String {
    match finding {
        Finding::Unplaced { keys, cause } => {
            let why = match cause {
                UnplacedCause::NoLiveNode => "no node is live",
                UnplacedCause::AllFull => "every node is at its cap",
                UnplacedCause::NoFixedNode => "the strategy gives no fixed node there",
            };
            format!("{} unplaced: {why}.", keys_are(*keys))
        }
        Finding::Unavailable { keys } => format!("{} lost: no copy is on a node that is up.", keys_are(*keys)),
        Finding::ClusterDown(service) => describe_stoppage(service),
        Finding::BelowQuorum(harmed) => {
            let part = |(dc, share): &(Option<Name>, f64)| {
                format!(
                    "{} of the ring{}",
                    percent(*share),
                    dc.as_ref().map(|dc| format!(" in {dc}")).unwrap_or_default()
                )
            };
            let quorum = if harmed[0].0.is_some() { "LOCAL_QUORUM" } else { "QUORUM" };
            format!(
                "Too few copies are up for {quorum} on {}.",
                harmed.iter().map(part).collect::<Vec<_>>().join(", and on ")
            )
        }
        Finding::HotSlot { slot, tag, keys, share, master } => {
            let cause = tag
                .as_ref()
                .map_or("Slot".into(), |tag| format!("The hash tag {{{tag}}} puts its keys in one slot. Slot"));
            format!(
                "{cause} {slot}, on {master}, has {} and {} of the requests; no rebalance can split a slot.",
                counted(*keys, "key"),
                percent(*share)
            )
        }
        Finding::Damage(damage) => describe_damage(damage),
        Finding::Remark(remark) => describe_remark(remark),
        Finding::TooFewNodes { copies, wanted } => {
            format!("Shortfall: too few nodes, so each key has {copies} of its {wanted} copies.")
        }
        Finding::TooFewZones { copies, zones } => {
            let zones = if *zones == 1 { "one zone".into() } else { format!("{zones} zones") };
            format!("Each key has {copies} copies in only {zones}, so one zone's failure can take several.")
        }
        Finding::AloneInZone { node, zone } => format!("{node} is alone in {zone}, so it holds a copy of everything."),
        Finding::UnequalZones { node, zone, share, fair_share } => {
            let (share, fair_share) = (percent(*share), percent(*fair_share));
            format!("Unequal zones overload {node}: {zone} holds {share} of the copies on {fair_share} of the weight.")
        }
        Finding::KeyLuck { luck, peak, keys_per_node } => describe_key_luck(*luck, *peak, *keys_per_node),
        Finding::UnusualDraw { peak, typical } => {
            let luck = if peak > typical { "unlucky" } else { "lucky" };
            format!(
                "These points are an unusually {luck} draw: they give {}, where {} is typical.",
                times(Some(*peak)),
                times(Some(*typical))
            )
        }
        Finding::WeightsRounded { strategy, most } => {
            format!("{strategy} takes whole weights up to {}, so these are rounded to fit.", grouped(*most))
        }
        Finding::HotKey { key, share, owner, load } => {
            let (share, load) = (percent(*share), times(Some(*load)));
            format!("{key} alone is {share} of all requests, so {owner} serves {load} its share.")
        }
        Finding::LuckOfTheDraw { node, draws, least, most, fair_share } => {
            let [least, most, fair] = [*least, *most, *fair_share].map(percent);
            format!("Over {draws} draws, {node} gets {least} to {most} of the data (fair: {fair}).")
        }
    }
}

fn describe_stoppage(service: &Service) -> String {
    let start = "The cluster is down: every request gets CLUSTERDOWN";
    if service.has_majority() {
        let (uncovered, rest) = (service.all_slots - service.covered_slots, counted(service.covered_slots, "slot"));
        format!(
            "{start}, as {} {} no live master. With cluster-require-full-coverage no, {rest} would be served.",
            counted(uncovered, "slot"),
            agree(uncovered, "has", "have")
        )
    } else {
        format!(
            "{start}. With {} of {} up there is no majority, so no replica can take over.",
            service.live_voters,
            counted(service.voters, "master")
        )
    }
}

/// Up to three by name, and then how many more.
fn first_names(names: &[Name]) -> String {
    match names {
        [first, second, third, rest @ ..] if !rest.is_empty() => {
            format!("{first}, {second}, {third} and {} more", rest.len())
        }
        _ => listed(names),
    }
}

fn describe_key_luck(luck: KeyLuck, peak: f64, keys_per_node: f64) -> String {
    let few = match keys_per_node.round() as u64 {
        _ if keys_per_node < 1.0 => "With fewer keys than nodes".into(),
        keys => format!("With only {} a node", counted(keys, "key")),
    };
    let counted_peak = times(Some(peak));
    match luck {
        KeyLuck::FewKeys { endless_peak } => {
            let verb = if peak > endless_peak { "raises" } else { "lowers" };
            format!(
                "{few}, chance {verb} the peak to {counted_peak}; with endless keys it is {}.",
                times(Some(endless_peak))
            )
        }
        KeyLuck::FewKeysAlone { by_chance } => {
            format!("{few}, chance alone gives a peak of about {}, under any strategy.", times(Some(by_chance)))
        }
        KeyLuck::Crowding { endless_peak } => {
            format!(
                "These keys hash unevenly, far beyond chance: the peak is {counted_peak}, where the layout gives {}.",
                times(Some(endless_peak))
            )
        }
    }
}

/// `1 key is`, `2 keys are`.
fn keys_are(keys: u64) -> String {
    format!("{} {}", counted(keys, "key"), agree(keys, "is", "are"))
}

fn describe_damage(damage: &Damage) -> String {
    let some = |count| if count == 0 { "none".into() } else { grouped(count) };
    let lost = if damage.lost == 0 { "no key is lost".into() } else { format!("{} lost", keys_are(damage.lost)) };
    let sentence = if damage.has_copies {
        let local = damage.below_local_majority.map(|keys| format!(" in all, {} within a datacenter", some(keys)));
        let (below, to_recopy) = (some(damage.below_majority), counted(damage.to_recopy, "copy"));
        format!("{lost}; {below} below a majority{}; {to_recopy} went down.", local.unwrap_or_default())
    } else {
        format!("{lost}: a failed node hands nothing over.")
    };
    if damage.is_new { capitalised(&sentence) } else { format!("With the nodes that were already down, {sentence}") }
}

fn describe_remark(remark: &Remark) -> String {
    match remark {
        Remark::KeysAreConverted(expression) => {
            format!("Give each key as the value of {}: its converters are not applied here.", printable(expression))
        }
        Remark::NewDatacenter(dc, copies) => format!(
            "{dc} is a new datacenter, taken to keep {} once the keyspace is altered.",
            counted(*copies, "copy")
        ),
        Remark::NowByDatacenter => {
            "The keyspace is now NetworkTopologyStrategy, with copies in every datacenter.".into()
        }
        Remark::PointsAreDrawn => {
            "New tokens are a random draw, which Cassandra's own allocator will not match.".into()
        }
        Remark::Renumbered => "HAProxy makes points from ids, and deleting a line renumbers the later servers. \
                               Disable it instead, or give each an id."
            .into(),
        Remark::OnlyRequestsAreCapped => {
            "HAProxy bounds only requests, as in 'limit 1.25x requests', and only on a ring.".into()
        }
        Remark::AssumesAutoEject => {
            "This assumes auto-eject: without it, a dead server keeps its keys and they fail.".into()
        }
        Remark::ZeroWeightCountsAsOne(names) => {
            format!("libmemcached reads a weight of 0 as 1, so it does not drain {}.", listed(names))
        }
        Remark::TookOver(takeovers) => match &takeovers[..] {
            [(failed, successor)] => format!("{successor} was {failed}'s replica and already held its data."),
            several => format!("Replicas took over from {} masters, and already held their data.", several.len()),
        },
        Remark::NoReplica(names) => format!(
            "{} {} no replica that could take over.",
            first_names(names),
            agree(names.len() as u64, "has", "have")
        ),
        Remark::ReplicaSharesHost(pairs) => {
            let ((master, replica), more) = (&pairs[0], pairs.len() as u64 - 1);
            let more =
                if more > 0 { format!(" So it is with {}.", counted(more, "more replica")) } else { String::new() };
            format!("{master} shares a host with its own replica, {replica}, so one failure can take both.{more}")
        }
        Remark::NoTakeover(names) => {
            format!(
                "No replica took over from {}, so {} slots.",
                listed(names),
                agree(names.len() as u64, "it keeps its", "they keep their")
            )
        }
    }
}
