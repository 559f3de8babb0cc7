//! What an operator does to a real cluster, beyond where each key goes.

use crate::common::{Folder, assert_has, assert_near, column, json, moved, number, refusal, report, run};

const TWO_DATACENTERS: &str = "--from cassandra tests/recordings/cassandra/two_datacenters.in --replicas 3";

/// The report's words, whatever their line breaks.
fn told(arguments: &str) -> String {
    run(&format!("report {arguments}")).replace('\n', " ")
}

#[test]
fn a_failover_is_told_as_a_promotion() {
    let told = told("redis-cluster --do 'fail 10.0.0.1:6379'");
    assert_has(&told, "promoted 10.0.0.11:6379");
    assert_has(&told, "none had to be copied");
}

#[test]
fn a_replica_excuses_only_the_failure_that_it_took_over_from() {
    let scene = "redis-cluster --do 'fail 10.0.0.1:6379' --do 'strategy ring' --do 'recover 10.0.0.1:6379'";
    let held = column(&report(scene), "keys")[0];
    assert!(held > 0.0);
    assert_near(number(&report(&format!("{scene} --do 'fail 10.0.0.1:6379'"))["movement"]["lost"]), held, 0.0);
}

#[test]
fn a_redis_master_without_slots_comes_and_goes_without_a_rebalance() {
    let uneven = "--from redis tests/recordings/redis/empty_master.in";
    assert_eq!(report(&format!("{uneven} --do 'add x weight=0'"))["movement"]["moved"], 0);
    assert_eq!(report(&format!("{uneven} --do 'add x weight=0' --do 'remove x'"))["movement"]["moved"], 0);
}

#[test]
fn a_majority_is_counted_within_each_datacenter_too() {
    let down = ["10.6.1.24", "10.6.2.99"];
    let on_both = run(&format!("locate {TWO_DATACENTERS}"));
    let on_both = on_both.lines().filter(|line| down.iter().all(|name| line.split(['\t', ',']).any(|it| it == *name)));
    let movement = &report(&format!("{TWO_DATACENTERS} --do 'fail {}'", down.join(" ")))["movement"];
    assert_eq!(movement["below_majority"], 0);
    assert_eq!(movement["below_local_majority"], on_both.count());
    assert_ne!(movement["below_local_majority"], 0);
}

#[test]
fn a_node_is_set_against_its_own_datacenter() {
    let report = report(TWO_DATACENTERS);
    let copies = column(&report, "copies");
    let peak_in = |dc: &[f64]| dc.iter().copied().fold(0.0, f64::max) / (dc.iter().sum::<f64>() / dc.len() as f64);
    assert_near(number(&report["peak"]), peak_in(&copies[..6]).max(peak_in(&copies[6..])), 1e-9);
}

#[test]
fn two_even_datacenters_of_different_sizes_are_even() {
    let node = |name: &str, dc: &str, quarter: i64, shift: i64| {
        format!("(name: \"{name}\", dc: \"{dc}\", zone: \"r1\", tokens: [{}]),", (quarter << 62) + shift)
    };
    let east = [-2, 0].map(|quarter| node(&format!("e{quarter}"), "east", quarter, 0)).concat();
    let west = [-2, -1, 0, 1].map(|quarter| node(&format!("w{quarter}"), "west", quarter, 9)).concat();
    let folder = Folder::new();
    let path = folder
        .write("dcs.ron", format!("(strategy: Cassandra, vnodes: 1, nodes: [{east}{west}], keys: Generated(100000))"));
    let report = report(&path);
    assert_eq!(column(&report, "fair_share"), [0.25, 0.25, 0.125, 0.125, 0.125, 0.125]);
    assert_near(number(&report["peak"]), 1.0, 0.02);
    assert_eq!(report["warnings"].as_array().unwrap().len(), 0);
}

#[test]
fn a_failure_that_moves_nothing_changes_no_peak_and_calls_for_no_move() {
    let two_dcs = format!("{TWO_DATACENTERS} --keys 2k");
    for (scene, edit) in [
        ("--nodes 3 --strategy redis", "fail node-1 node-2"),
        ("--nodes 4 --strategy cassandra", "fail node-1"),
        (&two_dcs, "fail 10.6.1.24"),
    ] {
        let failed = report(&format!("{scene} --do '{edit}'"));
        assert_eq!(failed["peak"], report(scene)["peak"], "{scene}");
        assert_eq!(failed["movement"]["ideal"], 0.0, "{scene}");
    }
}

#[test]
fn no_failure_leaves_the_survivors_peak_below_one() {
    for entry in json("compare mixed-hardware --keys 5k").as_array().unwrap() {
        assert!(number(&entry["scorecard"]["worst_failure"]["peak"]) >= 1.0 - 1e-9, "{}", entry["strategy"]);
    }
}

#[test]
fn a_sweep_of_haproxys_limit_follows_requests() {
    let sweep = json("sweep --nodes 10 --strategy haproxy --skew 1 --against limit --values 1.05,1.25");
    for point in sweep["points"].as_array().unwrap() {
        assert_near(number(&point["mean"]), number(&point["value"]), 0.01);
    }
    assert!(sweep["present"].is_null());
}

#[test]
fn a_sweep_says_when_it_is_of_another_strategy_and_runs_at_the_limit_on_nodes() {
    assert_has(&run("sweep redis-cluster --keys 100 --values 1 --seeds 1"), "under vnodes and not redis");
    assert_eq!(json("sweep --nodes 10000 --values 1,2 --seeds 1")["points"].as_array().unwrap().len(), 2);
}

#[test]
fn maglevs_table_keeps_its_size_until_it_is_told_another() {
    for scene in
        ["--nodes 655 --do add", "--nodes 1000 --do 'fail node-1'", "--nodes 1000 --do 'remove node-1' --do add"]
    {
        assert!(moved(&format!("{scene} --strategy maglev")) < 0.05, "{scene}");
    }
    let size = |scene: &str| {
        json(&format!("compare --strategies maglev --keys 9 {scene}"))[0]["scorecard"]["table_size"].clone()
    };
    assert_eq!(size("--nodes 1000 --do 'fail node-1 node-2'"), 100_003);
    assert_eq!(size("--nodes 3 --do 'table 251' --do add"), 251);
    assert_has(&refusal("report --do 'table 1000'"), "the next is 1,009");
    assert_has(&refusal("report --do 'table 1G'"), "past the limit of 10,000,000");
    assert_has(&told("--do 'table 7'"), "ring has no table of a set size. Try --strategy maglev.");
}

#[test]
fn a_new_node_joins_no_zone_that_is_wholly_down() {
    let report = report("--nodes 7 --zones 3 --do 'fail-zone zone-1' --do add");
    assert_eq!(report["nodes"][7]["zone"], "zone-2");
}

#[test]
fn strategies_that_a_cascade_leaves_different_share_no_ideal() {
    let scorecard = run("compare cascade --do 'cascade alder' --strategies ring,vnodes");
    assert!(!scorecard.contains("ideal"), "{scorecard}");
    let survivors = scorecard.lines().find(|line| line.contains("nodes left up")).unwrap();
    assert_eq!(survivors.split_whitespace().rev().take(2).collect::<Vec<_>>(), ["7*", "0"]);
}
