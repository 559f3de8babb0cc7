//! The classic worked example: seven keys at 100, 200, … 700 on a ring of 1,000.

use serde_json::json;

use crate::common::{Driver, assert_has, assert_near, column, report, run};

/// The digit of each key's node, for D0 to D6.
fn owners(arguments: &str) -> String {
    run(&format!("locate {arguments}")).lines().map(|line| line.chars().last().unwrap()).collect()
}

#[test]
fn the_four_presets_place_the_keys_as_the_book_does() {
    assert_eq!(owners("textbook-modulo"), "2312312");
    assert_eq!(owners("textbook-ring"), "1111223");
    assert_eq!(owners("textbook-bounded"), "1112223");
    assert_eq!(owners("textbook-vnodes"), "1223331");
}

#[test]
fn a_fourth_node_under_modulo_puts_all_on_the_first() {
    assert_eq!(owners("textbook-modulo --do add"), "1111111");
    assert_eq!(report("textbook-modulo --do add")["movement"]["moved"], 5);
}

#[test]
fn removing_a_node_from_the_ring_moves_only_its_keys() {
    let report = report("textbook-ring --do 'remove Node2'");
    assert_eq!(owners("textbook-ring --do 'remove Node2'"), "1111333");
    assert_eq!(report["movement"]["flows"], json!([{ "from": "Node2", "to": "Node3", "keys": 2 }]));
    assert_near(report["movement"]["ideal"].as_f64().unwrap(), 7.0 / 3.0, 1e-9);
    assert_near(report["peak"].as_f64().unwrap(), 8.0 / 7.0, 1e-9);
}

#[test]
fn removing_a_node_under_the_cap_leaves_a_key_unplaced() {
    assert_eq!(owners("textbook-bounded --do 'remove Node2'"), "111333-");
    assert_eq!(report("textbook-bounded --do 'remove Node2'")["unplaced"], 1);
}

#[test]
fn the_weakest_node_owns_half_of_the_vnodes_ring() {
    assert_eq!(column(&report("textbook-vnodes"), "ring_share"), [0.5, 0.2, 0.3]);
}

#[test]
fn the_course_exercise_needs_no_file() {
    let screen = run("render --ring-size 64 --nodes A@0,B@16,C@32,D@48 --find @60");
    assert_has(&screen, "owner  A");
    assert_has(&screen, "past the top");
    assert_has(&Driver::open("textbook-ring", (80, 24)).press("/@950⏎"), "owner  Node1");
}
