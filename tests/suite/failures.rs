//! What a report says of data that is lost, copied or dropped. Expected figures come from `locate`.

use crate::common::{assert_has, number, report, run};

/// For each key of `scene`, whether one of its nodes is `node`.
fn is_on(scene: &str, node: &str) -> Vec<bool> {
    run(&format!("locate {scene}")).lines().map(|line| line.split(['\t', ',']).any(|name| name == node)).collect()
}

fn held(scene: &str, node: &str) -> usize {
    is_on(scene, node).into_iter().filter(|&is_on| is_on).count()
}

#[test]
fn a_lost_key_stays_lost_until_a_node_that_had_it_recovers() {
    let failed = "--nodes 3 --do 'fail node-1'";
    let lost = |more: &str| report(&format!("{failed} {more}"))["movement"]["lost"].clone();
    for more in
        ["", "--do add", "--do 'remove node-1'", "--do 'remove node-1' --do 'add node-1'", "--do 'strategy modulo'"]
    {
        assert_eq!(lost(more), held("--nodes 3", "node-1"), "{more}");
    }
    assert_eq!(lost("--do 'fail node-2'"), 10_000 - held("--nodes 3", "node-3"));
    assert_eq!(lost("--do 'recover node-1'"), 0);
    // node-2 was given some of node-1's keys, but never their data.
    assert_eq!(lost("--do 'fail node-2' --do 'recover node-2'"), held("--nodes 3", "node-1"));
}

#[test]
fn copying_completes_between_edits_unless_the_system_copies_nothing() {
    for (strategy, copies_between) in [("vnodes", true), ("cassandra", false)] {
        let scene = format!("--nodes 4 --replicas 2 --strategy {strategy}");
        let on_both = is_on(&scene, "node-1").into_iter().zip(is_on(&scene, "node-2")).filter(|&(a, b)| a && b).count();
        assert!(on_both > 0);
        assert_eq!(report(&format!("{scene} --do 'fail node-1 node-2'"))["movement"]["lost"], on_both);
        let in_turn = report(&format!("{scene} --do 'fail node-1' --do 'fail node-2'"));
        assert_eq!(in_turn["movement"]["lost"], if copies_between { 0 } else { on_both }, "{strategy}");
    }
}

#[test]
fn only_data_that_travels_is_transferred() {
    let figures = |scene: &str| {
        let movement = &report(&format!("{scene} --data-size 10TB"))["movement"];
        ["moved", "transferred", "dropped"].map(|field| number(&movement[field]) as usize)
    };
    let (one, of_three) = (held("--nodes 5", "node-1"), held("--nodes 5 --replicas 3", "node-1"));
    assert_eq!(figures("--nodes 5 --do 'remove node-1'"), [one, one, 0]);
    assert_eq!(figures("--nodes 5 --do 'fail node-1'"), [one, 0, 0]);
    assert_eq!(figures("--nodes 5 --replicas 3 --do 'fail node-1'"), [of_three, of_three, 0]);
    assert_eq!(figures("--nodes 3 --replicas 3 --do 'remove node-1'"), [0, 0, 10_000]);
    assert_eq!(figures("--nodes 5 --replicas 2 --do 'replicas 3'"), [10_000, 10_000, 0]);
    let master = held("redis-cluster --keys 10k", "10.0.0.1:6379");
    assert_eq!(figures("redis-cluster --keys 10k --do 'fail 10.0.0.1:6379'"), [master, 0, 0]);
}

#[test]
fn dropping_copies_moves_no_bytes() {
    let movement = &report("--replicas 3 --data-size 1TB --do 'replicas 2'")["movement"];
    assert_eq!(["moved", "ideal", "bytes", "dropped"].map(|field| number(&movement[field]) as u64), [0, 0, 0, 1200]);
    assert_eq!(movement["flows"].as_array().unwrap().len(), 0);
}

#[test]
fn no_report_or_screen_says_that_lost_or_promoted_keys_moved() {
    for scene in [
        "--nodes 5 --do 'fail node-1'",
        "redis-cluster --keys 2k --do 'fail 10.0.0.1:6379'",
        "--nodes 1 --do 'fail node-1'",
    ] {
        let screens = ["explore", "compare", "flows"].map(|view| format!("render --view {view}"));
        for command in screens.iter().map(String::as_str).chain(["report"]) {
            let shown = run(&format!("{command} {scene}"));
            for false_words in ["% moved", "keys moved", "Moved", "ideal"] {
                assert!(!shown.contains(false_words), "{command} {scene}:\n{shown}");
            }
        }
    }
    let lost = held("--nodes 5", "node-1") as f64 / 100.0;
    assert_has(&run("render --nodes 5 --do 'fail node-1'"), &format!("{lost:.1}% of keys lost"));
}

#[test]
fn a_copy_that_is_made_or_deleted_is_never_called_unplaced() {
    for (edit, told) in [("replicas 1", "1,200 copies were deleted"), ("replicas 3", "new copy")] {
        let shown = run(&format!("report --replicas 2 --do '{edit}'"));
        assert_has(&shown, told);
        assert_eq!(shown.matches("unplaced").count(), 1, "{shown}");
    }
}
