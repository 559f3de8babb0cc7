//! Faults that consistent-hashing software is known to have had, each ruled out under every strategy it could touch.

use std::collections::BTreeSet;

use ringlab::{scenario::Strategy, strategy::Layout};

use crate::common::{
    assert_has, assert_near, column, edited, moved, number, placement, refusal, report, run, scenario,
};

const RINGS: [&str; 5] = ["Ring", "Bounded", "Vnodes", "BoundedVnodes", "MultiProbe"];

#[test]
fn names_that_run_into_numbers_get_distinct_points() {
    let layout = Layout::new(&scenario(r#"(vnodes: 20, nodes: [(name: "db1"), (name: "db11")])"#)).unwrap();
    assert_eq!(layout.points().unwrap().iter().map(|point| point.position).collect::<BTreeSet<_>>().len(), 40);
}

#[test]
fn the_order_of_the_list_decides_nothing() {
    for strategy in RINGS.into_iter().chain(["rendezvous", "maglev"]) {
        for ring in ["--ring-size 16", ""] {
            let located =
                |nodes| run(&format!("locate --strategy {strategy} {ring} --keys 500 --replicas 2 --nodes {nodes}"));
            assert_eq!(located("a,b,c,d,e,f,g,h,i,j"), located("j,i,h,g,f,e,d,c,b,a"), "{strategy}");
        }
    }
}

#[test]
fn removing_a_node_leaves_anothers_coinciding_point() {
    for strategy in RINGS {
        let located = |rest| run(&format!("locate --strategy {strategy} --ring-size 16 --keys 200 --nodes {rest}"));
        assert_eq!(located("a@5,b@5,c --do 'remove a'"), located("b@5,c"));
    }
}

#[test]
fn no_nodes_or_no_keys_is_no_trouble() {
    for strategy in Strategy::ALL {
        for edit in ["remove node-1", "fail node-1", "keys 0"] {
            let arguments = format!("--strategy {strategy} --nodes 1 --keys 50 --do '{edit}'");
            let report = report(&arguments);
            assert_eq!(
                number(&report["unplaced"]) as u64 + number(&report["unavailable"]) as u64,
                report["keys"],
                "{arguments}"
            );
            assert!(report["peak"].is_null());
            for view in ["explore", "compare", "flows", "sweep"] {
                let screen = run(&format!("render {arguments} --view {view} --size 80x24"))
                    + &run(&format!("report {arguments}"));
                assert!(!screen.contains("NaN") && !screen.contains("inf"), "{screen}");
            }
        }
    }
}

#[test]
fn keys_past_the_last_point_wrap() {
    let keys = "--keys 0 --do 'key p at=0' --do 'key q at=250' --do 'key r at=900' --do 'key s at=999'";
    let report = report(&format!("--ring-size 1000 --nodes a@250,b@750 {keys}"));
    assert_eq!((column(&report, "keys"), column(&report, "ring_share")), (vec![4.0, 0.0], vec![0.5, 0.5]));
}

#[test]
fn copies_go_to_different_nodes_and_round_the_top() {
    for strategy in Strategy::ALL {
        for cluster in ["--nodes 3 --vnodes 1", "--nodes 4 --vnodes 100"] {
            for line in run(&format!("locate --strategy {strategy} {cluster} --replicas 3 --keys 300")).lines() {
                assert_eq!(line.split(['\t', ',']).skip(1).collect::<BTreeSet<_>>().len(), 3, "{strategy}: {line}");
            }
        }
    }
}

#[test]
fn too_few_nodes_for_the_copies_is_a_shortfall() {
    for strategy in Strategy::ALL {
        let report = report(&format!("--strategy {strategy} --nodes 3 --replicas 3 --keys 100 --do 'remove node-2'"));
        assert_eq!(column(&report, "copies"), [100.0, 100.0]);
        assert_has(&report["warnings"].to_string(), "2 of its 3 copies");
    }
}

#[test]
fn a_tiny_weight_still_holds_a_copy() {
    for strategy in ["Vnodes", "BoundedVnodes", "Range", "Rendezvous", "Maglev", "Cassandra"] {
        let nodes = r#"(name: "a", weight: 1000), (name: "b", weight: 1000), (name: "c", weight: 0.001)"#;
        let scene = scenario(&format!(
            "(strategy: {strategy}, vnodes: 40, replicas: 3, keys: Generated(100), nodes: [{nodes}])"
        ));
        assert!(placement(&scene).iter().all(|holders| holders.contains(&"c".into())), "{strategy}");
    }
}

#[test]
fn absurd_weights_are_refused_by_the_limit() {
    for weight in ["2147483648", "1e308", "-1", "NaN", "inf"] {
        assert_has(&refusal(&format!("report --nodes 2 --do 'weight node-1 {weight}'")), "1,000,000");
        assert_has(
            &crate::common::parse(&format!("(nodes: [(name: \"a\", weight: {weight})])")).unwrap_err(),
            "1,000,000",
        );
    }
}

#[test]
fn one_weight_leaves_the_others_points_alone() {
    for strategy in ["vnodes", "rendezvous", "redis", "cassandra", "nginx"] {
        let arguments = format!("--strategy {strategy} --nodes 3 --vnodes 1000 --keys 50k --do 'weight node-2 2'");
        assert_near(moved(&arguments), 1.0 / 6.0, 0.03);
        assert!(report(&arguments)["movement"]["flows"].as_array().unwrap().iter().all(|flow| flow["to"] == "node-2"));
    }
}

#[test]
fn caps_are_exact() {
    for strategy in ["bounded", "bounded-vnodes"] {
        let loads = |arguments| column(&report(&format!("--strategy {strategy} {arguments}")), "keys");
        assert_eq!(loads("--nodes 1 --keys 1"), [1.0]);
        assert_eq!(loads("--nodes 4 --keys 12 --limit 1x"), [3.0; 4]);
        assert_eq!(
            column(&report(&format!("--strategy {strategy} --nodes 10 --keys 100 --limit 1.1x")), "cap"),
            [11.0; 10]
        );
    }
}

#[test]
fn a_name_cannot_be_added_twice() {
    let once = edited(&scenario("(nodes: [])"), "add a").unwrap();
    assert_has(&edited(&once, "add a").unwrap_err(), "already a node named a");
}

#[test]
fn jump_admits_the_cost_of_a_gap_in_the_middle() {
    let arguments = "--strategy jump --nodes 10 --keys 100k --do 'remove node-5'";
    assert_near(moved(arguments), 0.589, 0.01);
    assert_has(&run(&format!("report {arguments}")).replace('\n', " "), "renumbers every later one");
}

#[test]
fn even_keys_do_not_pass_for_even_traffic() {
    let report = report("--nodes 100 --keys 10000 --skew 1");
    assert!(number(&report["request_peak"]) >= 10.2 && number(&report["peak"]) < 2.0);
}

#[test]
fn a_strategy_that_ignores_weights_never_wins_on_them() {
    let scorecard = run("compare textbook-ring --strategies modulo,ring,jump --do 'remove Node2'");
    let weights = scorecard.lines().find(|line| line.starts_with("Weights")).unwrap();
    assert!(!weights.contains('*'), "{weights}");
}
