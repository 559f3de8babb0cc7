//! Published and derived results that a correct implementation reproduces. n nodes, v points a node, m keys.
//!
//! Sources: Lamping and Veach (2014) for ring balance and jump; Eisenbud et al. (2016) for Maglev; Mirrokni, Thorup
//! and Zadimoghaddam (2016) for the cap; Appleton and O'Reilly (2015) for multi-probe. The rest follow by arithmetic.

use std::sync::Arc;

use ringlab::{
    analysis::{Change, Lab, Metric},
    scenario::{Decimal, Keys, Position, Scenario, Strategy},
    strategy::Layout,
};

use crate::common::{assert_near, column, edited, json, moved, number, placement, report, run};

fn cluster(strategy: Strategy, nodes: u64, vnodes: u64, seed: u64) -> Scenario {
    Scenario { strategy, vnodes, seed, ..Scenario::numbered(nodes).unwrap() }
}

fn shares(nodes: u64, vnodes: u64, seed: u64) -> Vec<f64> {
    Layout::new(&cluster(Strategy::Vnodes, nodes, vnodes, seed)).unwrap().ring_shares().unwrap().to_vec()
}

fn mean(values: impl IntoIterator<Item = f64>) -> f64 {
    let values: Vec<f64> = values.into_iter().collect();
    values.iter().sum::<f64>() / values.len() as f64
}

fn cv_squared(values: &[f64]) -> f64 {
    let middle = mean(values.iter().copied());
    mean(values.iter().map(|value| (value / middle - 1.0).powi(2)))
}

fn largest(values: &[f64]) -> f64 {
    values.iter().copied().fold(0.0, f64::max)
}

fn loads(scenario: Scenario, metric: Metric, lab: &mut Lab) -> Vec<f64> {
    lab.measure(&Change::none(Arc::new(scenario))).unwrap().rows.iter().map(|row| metric.of(row.now) as f64).collect()
}

#[test]
fn ring_balance_improves_with_the_root_of_the_points() {
    for (vnodes, cv) in [(1, 0.998), (10, 0.315), (100, 0.0997)] {
        assert_near(mean((0..50).map(|seed| cv_squared(&shares(1000, vnodes, seed)).sqrt())), cv, cv * 0.02);
    }
    assert_near(cv_squared(&shares(1000, 1000, 0)).sqrt(), 0.0316, 0.0316 * 0.13);
}

#[test]
fn small_rings_vary_as_derived() {
    assert_near(mean((0..2000).map(|seed| cv_squared(&shares(10, 1, seed)))), 9.0 / 11.0, 0.818 * 0.05);
}

#[test]
fn a_plain_rings_peak_is_the_harmonic_number() {
    for (nodes, peak) in [(10, 2.93), (100, 5.19), (1000, 7.49)] {
        assert_near(mean((0..2000).map(|seed| largest(&shares(nodes, 1, seed)) * nodes as f64)), peak, peak * 0.03);
    }
}

#[test]
fn loads_scatter_round_shares_as_keys_must() {
    let report = report("--nodes 20 --vnodes 5 --keys 100k");
    for (load, share) in column(&report, "keys").into_iter().zip(column(&report, "ring_share")) {
        assert_near(load, 1e5 * share, 4.0 * (1e5 * share * (1.0 - share)).sqrt());
    }
    let lab = &mut Lab::default();
    let noise = mean((0..500).map(|seed| cv_squared(&loads(cluster(Strategy::Range, 10, 1, seed), Metric::Keys, lab))));
    assert_near(noise, 9.0 / 10_000.0, 9e-4 * 0.1);
}

#[test]
fn nothing_moves_less_than_the_shares_demand() {
    for strategy in Strategy::ALL {
        let report = report(&format!("--nodes 10 --keys 12k --strategy {strategy} --do add --do add"));
        assert_near(number(&report["movement"]["ideal"]), 2000.0, 1e-6);
        let least: f64 = column(&report, "keys")
            .iter()
            .zip(column(&report, "copies_before"))
            .map(|(now, was)| (now - was).abs() / 2.0)
            .sum();
        assert!(number(&report["movement"]["moved"]) >= least, "{strategy}");
    }
}

#[test]
fn modulo_moves_all_but_the_common_remainders() {
    let gcd =
        |a: u64, b: u64| (1..=a).rfind(|&divisor| a.is_multiple_of(divisor) && b.is_multiple_of(divisor)).unwrap();
    let layouts: Vec<Layout> =
        (1..=30).map(|nodes| Layout::new(&cluster(Strategy::Modulo, nodes, 1, 0)).unwrap()).collect();
    for (a, from) in (1..).zip(&layouts) {
        for (b, to) in (1..).zip(&layouts) {
            let stayed =
                (0..a * b).filter(|&hash| from.owner(Position(hash)) == to.owner(Position(hash))).count() as u64;
            assert_eq!(stayed * a.max(b), a * b * gcd(a, b), "{a} to {b}");
        }
    }
    let eight = "--strategy modulo --nodes 8 --keys 100k --do";
    assert_near(moved(&format!("{eight} 'remove node-5 node-6 node-7 node-8'")), 0.5, 0.01);
    assert_near(moved(&format!("{eight} 'remove node-1 node-3 node-5 node-7'")), 0.875, 0.01);
}

#[test]
fn cutting_ranges_again_moves_half() {
    assert_near(moved("--strategy range --nodes 10 --keys 100k --do add"), 0.5, 0.01);
    assert_eq!(
        column(&report("--strategy range --ring-size 100 --nodes 3 --do 'weight node-3 2'"), "ring_share"),
        [0.25, 0.25, 0.5]
    );
}

#[test]
fn jump_gives_the_published_buckets() {
    let checks =
        [(0, [0, 0, 0]), (1, [6, 55, 549]), (42, [2, 43, 571]), (0xDEAD_BEEF, [5, 87, 285]), (u64::MAX, [9, 92, 313])];
    for (key, buckets) in checks {
        let bucket =
            |nodes| Layout::new(&cluster(Strategy::Jump, nodes, 1, 0)).unwrap().owner(Position(key)).unwrap().get();
        assert_eq!([10, 100, 1000].map(bucket), buckets);
        assert_eq!([10, 100, 1000].map(|nodes| crate::model::jump(key, nodes)), buckets);
    }
}

#[test]
fn jump_is_stable_only_at_the_end_of_the_list() {
    let grown = report("--strategy jump --nodes 10 --keys 100k --do add");
    assert_near(number(&grown["movement"]["moved"]) / 1e5, 1.0 / 11.0, 0.01);
    assert_eq!(grown["movement"]["between_others"], 0);
    let before = Scenario { keys: Keys::generated(100_000), ..cluster(Strategy::Jump, 10, 1, 0) };
    let mut gap_filled = before.clone();
    gap_filled.nodes = [0, 1, 2, 3, 9, 5, 6, 7, 8].map(|place| before.nodes[place].clone()).into_iter().collect();
    let movement =
        Lab::default().measure(&Change::between(before.into(), gap_filled.into())).unwrap().movement.unwrap();
    assert_near(movement.moved as f64 / 1e5, 0.189, 0.01);
}

fn maglev_table(scenario: &Scenario) -> Vec<String> {
    let layout = Layout::new(scenario).unwrap();
    (0..layout.table_size() as u64)
        .map(|entry| scenario.nodes[layout.owner(Position(entry)).unwrap().get()].name.to_string())
        .collect()
}

#[test]
fn maglev_fills_a_prime_table_evenly() {
    for (nodes, size) in [(10, 65_537), (1000, 100_003)] {
        let mut table = maglev_table(&cluster(Strategy::Maglev, nodes, 1, 0));
        table.sort();
        let counts: Vec<usize> = table.chunk_by(|a, b| a == b).map(<[_]>::len).collect();
        assert_eq!((table.len(), counts.len()), (size, nodes as usize));
        assert!(counts.iter().max().unwrap() - counts.iter().min().unwrap() <= 1);
    }
}

#[test]
fn maglev_disturbs_few_entries_between_survivors() {
    for (nodes, part) in [(10, 0.002), (100, 0.0056)] {
        let disturbed = |seed| {
            let before = Arc::new(cluster(Strategy::Maglev, nodes, 1, seed));
            let entries =
                maglev_table(&before).into_iter().zip(maglev_table(&edited(&before, "remove node-3").unwrap()));
            entries.filter(|(was, now)| was != "node-3" && was != now).count() as f64 / 65_537.0
        };
        let found = mean((0..10).map(disturbed));
        assert!((part / 2.0..part * 2.0).contains(&found), "{nodes} nodes: {found}");
    }
}

#[test]
fn multi_probe_bounds_the_peak_and_not_the_trough() {
    let loads = column(&report("--strategy multi-probe --nodes 100 --keys 1M"), "keys");
    assert!((1.03..1.09).contains(&(largest(&loads) / 1e4)), "{}", largest(&loads));
    assert!(loads.iter().any(|&load| load < 0.6e4));
}

#[test]
fn rendezvous_shares_follow_the_weights() {
    let weighted = "--strategy rendezvous --nodes 4 --keys 100k --do 'weight node-2 2' --do 'weight node-3 3' --do 'weight node-4 4'";
    for (replicas, expected) in
        [(1, [10.0, 20.0, 30.0, 40.0]), (2, [11.7, 22.1, 30.4, 35.8]), (3, [15.0, 25.3, 29.0, 30.7])]
    {
        for (copies, percent) in
            column(&report(&format!("{weighted} --replicas {replicas}")), "copies").into_iter().zip(expected)
        {
            assert_near(copies / 1000.0 / f64::from(replicas), percent, 1.0);
        }
    }
}

#[test]
fn more_points_make_more_triple_failures_fatal() {
    let fatal = |vnodes, zones: usize| {
        let mut scenario = Scenario { replicas: 3, ..cluster(Strategy::Vnodes, 12, vnodes, 0) };
        for place in (0..12).filter(|_| zones > 0) {
            scenario.nodes[place].zone = Some(format!("z{}", place % zones).try_into().unwrap());
        }
        Lab::default().measure(&Change::none(scenario.into())).unwrap().copy_sets().unwrap()
    };
    assert_eq!(fatal(1, 0), 12);
    assert!(fatal(256, 0) >= 218);
    assert!(fatal(256, 3) <= 64);
}

#[test]
fn zipf_traffic_has_hot_keys() {
    let skewed = |nodes, seed| Scenario { skew: Decimal::ONE, ..cluster(Strategy::Range, nodes, 1, seed) };
    let lab = &mut Lab::default();
    let requests = &ringlab::internal::Workload::new(&skewed(1, 0)).requests;
    assert_eq!(requests.total, 100_000);
    assert_near(f64::from(requests.of(0)) / 1e5, 0.102, 0.0005);
    assert_near((0..10).map(|key| f64::from(requests.of(key))).sum::<f64>() / 1e5, 0.299, 0.0005);
    for (nodes, peak) in [(10, 1.92), (100, 11.1)] {
        let found =
            mean((0..500).map(|seed| largest(&loads(skewed(nodes, seed), Metric::Requests, lab)) * nodes as f64 / 1e5));
        assert_near(found, peak, peak * 0.05);
    }
}

#[test]
fn a_cap_on_requests_spreads_a_hot_key() {
    let report = report("--nodes 100 --skew 1 --strategy bounded-vnodes --limit '1.25x requests'");
    assert_eq!(column(&report, "requests").iter().map(|&it| it as u64).max(), Some(1250));
    assert_near(column(&report, "requests").iter().sum(), 100_000.0, 0.0);
}

#[test]
fn a_sweep_agrees_with_theory() {
    let sweep = json("sweep --nodes 10 --keys 20k --values 1,10,100 --seeds 300");
    assert_near(number(&sweep["points"][0]["theory"]), 2.929, 0.001);
    for point in sweep["points"].as_array().unwrap() {
        assert_near(number(&point["mean"]), number(&point["theory"]), 0.04 * number(&point["theory"]));
    }
    let moved = json("sweep --nodes 9 --strategy modulo --against nodes --figure moved --values 9 --seeds 5");
    assert_near(number(&moved["points"][0]["mean"]), 0.9, 0.01);
}

#[test]
fn a_sweeps_answer_holds_on_seeds_that_it_did_not_try() {
    let verdict = run("sweep --nodes 5 --keys 50k --within 25");
    let vnodes: u64 = verdict.split("It takes ").nth(1).unwrap().split(' ').next().unwrap().parse().unwrap();
    let holds = |seed: &u64| largest(&shares(5, vnodes, *seed)) * 5.0 <= 1.25;
    assert!((1000..1200).filter(holds).count() >= 160, "{vnodes}");
}

#[test]
fn growing_one_node_a_zone_beats_three_in_one() {
    let spread = report("three-zones --do add --do add --do add");
    let lumped = report("three-zones --do 'add zone=east' --do 'add zone=east' --do 'add zone=east'");
    assert!(number(&spread["peak"]) + 0.15 < number(&lumped["peak"]), "{} {}", spread["peak"], lumped["peak"]);
    assert!(
        lumped["warnings"].to_string().contains("Unequal zones") && !spread["warnings"].to_string().contains("Unequal")
    );
}

#[test]
fn a_plain_ring_falls_like_dominoes_where_others_hold() {
    let survivors =
        |strategy| report(&format!("cascade --strategy {strategy} --do 'cascade cedar'"))["cascades"][0].clone();
    let rounds = ["cedar", "dogwood", "elm", "fir", "ginkgo", "hazel", "alder", "birch"].map(|name| [name]);
    assert_eq!(survivors("ring")["rounds"], serde_json::json!(rounds));
    assert_eq!([&survivors("vnodes")["survivors"], &survivors("bounded")["survivors"]], [7, 7]);
    // Node1 has 4 of 7 keys, which is past 1.5 × 7/3.
    assert_eq!(
        report("textbook-ring --do 'cascade Node2'")["cascades"][0]["already_over"],
        serde_json::json!(["Node1"])
    );
}

#[test]
fn failures_lose_only_keys_with_no_copy_left() {
    let start = Arc::new(Scenario { replicas: 3, keys: Keys::generated(2000), ..cluster(Strategy::Vnodes, 6, 20, 0) });
    let failed = ["node-1", "node-2", "node-3"];
    let dead: Vec<usize> = placement(&start)
        .iter()
        .map(|holders| holders.iter().filter(|it| failed.contains(&it.as_str())).count())
        .collect();
    let scene = "--nodes 6 --vnodes 20 --replicas 3 --keys 2000";
    let together = &report(&format!("{scene} --do 'fail node-1 node-2 node-3'"))["movement"];
    assert_eq!(together["lost"], dead.iter().filter(|&&count| count == 3).count());
    assert_eq!(together["below_majority"], dead.iter().filter(|&&count| count >= 2).count());
    assert_eq!(together["to_recopy"], dead.iter().filter(|&&count| count < 3).sum::<usize>());
    assert_ne!(together["lost"], 0);
    assert_eq!(
        report(&format!("{scene} --do 'fail node-1' --do 'fail node-2' --do 'fail node-3'"))["movement"]["lost"],
        0
    );
    assert_eq!(report(&format!("{scene} --do 'remove node-1 node-2 node-3'"))["movement"]["lost"], 0);
}
