//! What must hold under every strategy, whatever the edits.

use std::{collections::BTreeSet, sync::Arc};

use proptest::prelude::*;
use ringlab::{
    analysis::{Change, Lab, Metric},
    edit::Edit,
    file::Document,
    internal::{History, Lookup, Outcome, Query},
    scenario::{Scenario, Strategy as Rule},
    strategy::Layout,
};

use crate::common::{any_edit, any_scenario, cases, edited, placement, scenario};

fn copies_are_spread(scenario: &Scenario) {
    let placed = placement(scenario);
    let zone =
        |name: &String| scenario.node(name).unwrap().zone.as_ref().map_or(format!("node {name}"), ToString::to_string);
    let in_use: BTreeSet<&String> = placed.iter().flatten().collect();
    let zones_in_use: BTreeSet<String> = in_use.iter().copied().map(zone).collect();
    for holders in placed.iter().filter(|holders| !holders.is_empty()) {
        assert_eq!(holders.iter().collect::<BTreeSet<_>>().len(), holders.len(), "{holders:?}");
        assert!(holders.len() >= in_use.len().min(scenario.replicas as usize), "{holders:?}");
        assert_eq!(
            holders.iter().map(zone).collect::<BTreeSet<_>>().len(),
            holders.len().min(zones_in_use.len()),
            "{holders:?}"
        );
    }
}

fn figures_add_up(change: &Change, lab: &mut Lab) {
    let outcome = Outcome::of(change, lab).unwrap();
    let measured = &outcome.measurement;
    let placed = placement(&change.after);
    assert_eq!(measured.unplaced(), placed.iter().filter(|holders| holders.is_empty()).count() as u64);
    assert_eq!(measured.rows.iter().map(|row| row.now.keys).sum::<u64>() + measured.unplaced(), placed.len() as u64);
    let movement = measured.movement.as_ref().unwrap();
    let mut dropped = 0;
    for (index, row) in measured.rows.indices().zip(measured.rows.iter()) {
        let taken: u64 = movement.flows.iter().filter(|flow| flow.to() == Some(index)).map(|flow| flow.copies()).sum();
        let given: u64 =
            movement.flows.iter().filter(|flow| flow.from() == Some(index)).map(|flow| flow.copies()).sum();
        dropped += (row.before.copies + taken).checked_sub(row.now.copies + given).unwrap();
    }
    assert_eq!(dropped, movement.dropped);
    for metric in Metric::ALL {
        assert!(measured.peak(metric).is_none_or(|peak| peak >= 1.0 - 1e-9), "{metric:?}");
    }
    let fair: f64 = measured.rows.iter().map(|row| row.fair_share).sum();
    assert!((fair - 1.0).abs() < 1e-9 || measured.placed.keys == 0, "{fair}");
    let words = format!("{} {:?}", ringlab::internal::describe_change(&outcome), outcome.findings);
    assert!(!words.contains("NaN") && !words.contains("inf"), "{words}");
    for (key, holders) in placed.iter().enumerate().take(3) {
        let found = Lookup::of(&Query::Key(format!("key-{key}")), &change.after, lab).unwrap().holders;
        assert_eq!(&found.iter().map(|node| change.after.nodes[node.get()].name.as_str()).collect::<Vec<_>>(), holders);
    }
}

proptest! {
    #![proptest_config(cases(250))]

    #[test]
    fn edits_keep_every_invariant(start in any_scenario(Rule::ALL), edits in prop::collection::vec(any_edit(Rule::ALL), 1..7)) {
        let (mut history, mut lab) = (History::new(start.clone()), Lab::default());
        for edit in edits {
            let Ok(applied) = edit.parse::<Edit>().and_then(|edit| edit.apply(history.scenario(), &mut lab)) else { continue };
            prop_assert_eq!(applied.edit.line().parse::<Edit>(), Ok(applied.edit.clone()));
            history.push(applied);
            figures_add_up(&history.sequence().change(), &mut lab);
            copies_are_spread(history.scenario());
        }
        let end = history.scenario().clone();
        let reloaded = scenario(&Document { scenario: end.clone(), lesson: None }.to_ron(None).unwrap());
        prop_assert_eq!(placement(&reloaded), placement(&end));
        prop_assert_eq!(&reloaded, &end);
        while history.undo().is_some() {}
        prop_assert!(Arc::ptr_eq(history.scenario(), &start));
        while history.redo().is_some() {}
        prop_assert!(Arc::ptr_eq(history.scenario(), &end));
    }

    #[test]
    fn switching_away_and_back_changes_nothing(start in any_scenario(Rule::ALL), other in prop::sample::select(Rule::ALL)) {
        let away = edited(&start, &format!("strategy {other}")).unwrap();
        prop_assert_eq!(edited(&away, &format!("strategy {}", start.strategy)).unwrap(), start);
    }

    #[test]
    fn arcs_agree_with_lookups(start in any_scenario(Rule::ALL)) {
        let layout = Layout::new(&start).unwrap();
        for arc in layout.arcs().into_iter().flatten().take(300) {
            for position in [layout.space().offset(arc.from, 1), arc.to] {
                prop_assert_eq!(layout.owner(position), arc.holders.first().copied());
            }
        }
    }

    #[test]
    fn an_edit_of_one_node_moves_nothing_between_others(
        start in any_scenario(&[Rule::Ring, Rule::Vnodes, Rule::Rendezvous, Rule::MultiProbe]),
        edit in any_edit(&[Rule::Ring]).prop_filter("of a node", |edit| ["add", "rem", "wei", "fai", "rec"].contains(&&edit[..3])),
    ) {
        let start = edited(&start, "replicas 1").unwrap();
        let Ok(after) = edited(&start, &edit) else { return Ok(()) };
        let movement = Lab::default().measure(&Change::between(start, after)).unwrap().movement.unwrap();
        prop_assert_eq!(movement.between_others.unwrap_or(0), 0);
    }
}

#[test]
fn an_edit_shares_the_nodes_that_it_left_alone() {
    for strategy in Rule::ALL {
        // The first edit gives Redis its table of slots.
        let start = Arc::new(Scenario { strategy: *strategy, ..Scenario::numbered(4).unwrap() });
        let before = edited(&start, "add").unwrap();
        let after = edited(&before, "zone node-2 east").unwrap();
        let shared: Vec<bool> = before.nodes.iter().zip(after.nodes.iter()).map(|(a, b)| std::ptr::eq(a, b)).collect();
        assert_eq!(shared, [true, false, true, true, true], "{strategy}");
    }
}
