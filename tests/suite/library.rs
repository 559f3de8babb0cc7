//! The library's promise that no call panics on a value that its type allows.

use std::sync::Arc;

use proptest::prelude::*;
use ringlab::{
    analysis::{Change, Lab, Metric},
    edit::{Edit, NewNode},
    scenario::{Decimal, Keys, Limit, Position, Scenario, Space, Strategy as Rule},
    strategy::Layout,
};

use crate::common::{any_scenario, cases, scenario};

fn extreme() -> impl Strategy<Value = u64> {
    prop::sample::select(&[0, 1, 2, 17, 1 << 32, u64::MAX - 1, u64::MAX][..])
}

/// A sound scenario with one field set, perhaps to something unsound.
fn tampered() -> impl Strategy<Value = Arc<Scenario>> {
    (any_scenario(Rule::ALL), 0..9, extreme()).prop_map(|(sound, field, value)| {
        let mut scenario = Scenario::clone(&sound);
        match field {
            0 => scenario.ring_size = Some(value),
            1 => scenario.vnodes = value,
            2 => scenario.replicas = value,
            3 => scenario.limit = Limit::Keys(value),
            4 => (scenario.keys, scenario.skew) = (Keys::generated(value), Decimal::ONE),
            5 => scenario.nodes.change_where(|_| true, |node| node.at = [Position(value)].into()),
            6 => scenario.nodes.change_where(|_| true, |node| node.stored.cassandra.num_tokens = Some(value as u32)),
            7 => scenario.nodes.change_where(|_| true, |node| node.stored.haproxy.id = Some(value as u32)),
            _ => scenario.nodes = scenario.nodes.iter().chain(sound.nodes.iter()).cloned().collect(),
        }
        Arc::new(scenario)
    })
}

#[test]
fn a_position_off_the_ring_has_no_owner() {
    for strategy in Rule::ALL {
        let layout =
            Layout::new(&scenario(&format!("(strategy: {strategy:?}, ring_size: 1000, nodes: [(name: \"a\")])")))
                .unwrap();
        let last = layout.space().last();
        assert!(layout.owner(last).is_some(), "{strategy}");
        for off in [last.0.checked_add(1), Some(u64::MAX).filter(|&most| most > last.0)].into_iter().flatten() {
            assert_eq!(layout.owner(Position(off)), None, "{strategy}");
        }
    }
}

#[test]
fn any_number_of_steps_stays_on_the_ring() {
    // 2^127 - 1 ends in 727, and 2^127 in 728.
    let space = Space::of_size(1000);
    assert_eq!([i128::MAX, i128::MIN].map(|steps| space.offset(Position(999), steps)), [Position(726), Position(271)]);
}

proptest! {
    #![proptest_config(cases(300))]

    #[test]
    fn an_unsound_scenario_is_an_error_everywhere(start in tampered(), other in any_scenario(Rule::ALL), value in extreme()) {
        let is_sound = ringlab::strategy::check(&start).is_ok();
        let lab = &mut Lab::default();
        prop_assert_eq!(Layout::new(&start).is_ok(), is_sound);
        prop_assert_eq!(lab.prepare(&start).is_ok(), is_sound);
        prop_assert_eq!(lab.locate(&start, |_, _| ()).is_ok(), is_sound);
        for change in [Change::between(start.clone(), other.clone()), Change::between(other.clone(), start.clone())] {
            let measured = lab.measure(&change);
            prop_assert_eq!(measured.is_ok(), is_sound);
            prop_assert!(measured.ok().and_then(|it| it.peak(Metric::Copies)).is_none_or(f64::is_finite));
        }
        let names: Vec<_> = start.nodes.iter().take(1).map(|node| node.name.clone()).collect();
        let at = vec![i128::MIN, i128::from(value), i128::MAX];
        let edits = [Edit::Add(NewNode { at, ..NewNode::default() }), Edit::Add(NewNode::default()), Edit::Keys(value), Edit::Remove(names.clone()), Edit::Fail(Vec::new())];
        for edit in edits.into_iter().chain(names.into_iter().map(Edit::Cascade)) {
            if let Ok(applied) = edit.apply(&start, lab) {
                prop_assert!(ringlab::strategy::check(&applied.scenario).is_ok(), "{}", edit);
            }
        }
    }
}
