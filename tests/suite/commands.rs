//! The command line, as a script or a person uses it.

use std::{
    io::Read,
    process::{Command, Stdio},
};

use serde_json::json;

use crate::common::{Folder, assert_has, assert_near, binary, column, json, number, refusal, report, run};

fn failure(line: &str, status: i32) -> String {
    let output = binary(line).assert().code(status).stdout("").get_output().stderr.clone();
    String::from_utf8(output).unwrap()
}

#[test]
fn bad_usage_exits_with_2_and_other_failures_with_1() {
    assert_has(&failure("report --strategy rign", 2), "the nearest: ring");
    assert_has(&failure("report --do 'wieght a 2'", 2), "the nearest: weight");
    assert_has(&failure("report --keys lots", 2), "not a count");
    assert_has(&failure("report --steps --ranges --format csv", 2), "one table");
    assert_has(&failure("report tests/recordings/nginx/equal.in", 1), "--from");
    assert_has(&failure("report textbok-ring", 1), "the nearest: textbook-ring");
    assert_has(&failure("report textbook-ring --do 'remove Node9'", 1), "the nearest: Node1");
    assert_has(&failure("report missing.ron", 1), "missing.ron");
    assert_has(&failure("report --strategy modulo --ranges", 1), "no arcs");
}

#[test]
fn with_no_terminal_the_explorer_points_elsewhere() {
    assert_has(&failure("", 1), "'ringlab report' or 'ringlab render'");
}

#[test]
fn a_scene_or_keys_come_from_standard_input() {
    binary("locate - --keys 1").write_stdin(r#"(nodes: [(name: "only")])"#).assert().stdout("key-0\tonly\n");
    binary("locate --nodes only --keys-file -").write_stdin("x\ny\n").assert().stdout("x\tonly\ny\tonly\n");
    let exported = binary("export --nodes only --keys-file -").write_stdin("x\ny\nx\n").output().unwrap().stdout;
    binary("locate -").write_stdin(exported).assert().stdout("x\tonly\ny\tonly\nx\tonly\n");
}

#[test]
fn a_closed_pipe_ends_a_command_quietly() {
    for format in ["text", "csv", "json"] {
        let mut command = Command::new(env!("CARGO_BIN_EXE_ringlab"));
        command.args(["locate", "--nodes", "3", "--keys", "1M", "--format", format]);
        let mut child = command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
        child.stdout.take().unwrap().read_exact(&mut [0; 10]).unwrap();
        let output = child.wait_with_output().unwrap();
        assert_eq!((output.status.code(), output.stderr), (Some(0), Vec::new()));
    }
}

#[test]
fn the_json_report_has_its_documented_shape() {
    let report = report("textbook-ring --do 'remove Node2'");
    let node = json!({ "name": "Node1", "weight": 1.0, "zone": null, "down": false, "keys": 4, "copies": 4, "requests": 4,
        "fair_share": 0.5, "ring_share": 0.5 });
    let movement = json!({ "moved": 2, "between_others": 0, "requests_moved": 2, "lost": 0 });
    let top = json!({ "strategy": "ring", "keys": 7, "unplaced": 0 });
    for (expected, found) in [(node, &report["nodes"][0]), (movement, &report["movement"]), (top, &report)] {
        for (field, value) in expected.as_object().unwrap() {
            assert_eq!(found.get(field), Some(value), "{field}");
        }
    }
    let plain = crate::common::report("textbook-modulo");
    assert_eq!((plain.get("movement"), plain["nodes"][0].get("ring_share")), (Some(&json!(null)), Some(&json!(null))));
}

#[test]
fn text_reports_read_well() {
    insta::assert_snapshot!(
        "report",
        run("report textbook-bounded --do 'remove Node2' --do 'add at=650' --steps --ranges")
    );
    insta::assert_snapshot!("compare", run("compare textbook-ring --do 'remove Node2' --strategies modulo,ring"));
}

#[test]
fn several_edits_are_one_movement_and_steps_split_it() {
    let report = report("textbook-ring --do 'remove Node2' --do 'add Node2 at=600' --steps");
    assert_eq!([&report["movement"]["moved"], &report["steps"][0]["moved"], &report["steps"][1]["moved"]], [0, 2, 2]);
}

#[test]
fn compare_measures_each_strategy_against_its_own_placement() {
    let scene = "--nodes 6 --zones 3 --replicas 2 --keys 3000 --do 'weight node-1 2' --do add";
    let compared = json(&format!("compare {scene}"));
    assert_eq!(compared.as_array().unwrap().len(), ringlab::scenario::Strategy::ALL.len());
    for found in compared.as_array().unwrap() {
        let alone = report(&format!("{scene} --strategy {}", found["strategy"].as_str().unwrap()));
        assert_eq!((&found["nodes"], &found["movement"]), (&alone["nodes"], &alone["movement"]));
    }
}

#[test]
fn the_scorecard_runs_the_experiments_that_it_names() {
    let card = &json("compare --nodes 5 --vnodes 20 --strategies vnodes")[0]["scorecard"];
    let doubled = column(&report("--nodes 5 --vnodes 20 --do 'weight node-1 2'"), "keys")[0];
    assert_near(number(&card["double_weight"]["share"]), doubled / 10_000.0, 1e-12);
    let peak_without = |node| number(&report(&format!("--nodes 5 --vnodes 20 --do 'fail node-{node}'"))["peak"]);
    assert_near(number(&card["worst_failure"]["peak"]), (1..=5).map(peak_without).fold(0.0, f64::max), 1e-12);
    // A binary search of 100 points.
    assert_eq!((&card["lookup_steps"], &card["table_size"]), (&json!(7.0), &json!(100)));
    assert_has(&run("compare --nodes 12 --strategies ring"), "worst of 10 fullest");
}

#[test]
fn names_and_counts_are_read_as_people_type_them() {
    let expected = run("locate --nodes 3 --strategy bounded-vnodes --keys 1000");
    for (strategy, keys) in [("BoundedVnodes", "1k"), ("BOUNDED-VNODES", "1,000"), ("bounded_vnodes", "1_000")] {
        assert_eq!(run(&format!("locate --nodes 3 --strategy {strategy} --keys {keys}")), expected);
        assert_eq!(run(&format!("locate --nodes 3 --do 'strategy {strategy}' --do 'keys {keys}'")), expected);
    }
}

#[test]
fn users_text_stays_text_in_every_output() {
    let folder = Folder::new();
    let scene = folder.write(
        "scene.ron",
        r#"(title: "\u{1b}]0;title\u{7}", about: "\u{9b}2J", strategy: Ring,
            nodes: [(name: "=cmd\u{1b}[2J", zone: "+z\u{9b}"), (name: "<script>&\t\n")],
            keys: Listed([(name: "@a\tb\r\n"), (name: "-1+1\u{202e}")]))"#,
    );
    let commands = ["report --steps --ranges", "report", "locate", "compare --strategies ring"];
    let formats = commands
        .iter()
        .flat_map(|command| ["text", "json", "csv"].map(|format| format!("{command} --format {format}")));
    let screens = ["explore", "compare", "flows"].map(|view| format!("render --view {view} --format svg"));
    for command in formats
        .filter(|it| it != "report --steps --ranges --format csv")
        .chain(screens)
        .chain(["render".into(), "export".into()])
    {
        let output = run(&format!("{command} {scene} --do 'add \"-x\u{1b}\"'"));
        assert!(
            !output.contains(|c: char| (c.is_control() && c != '\n' && c != '\t') || c == '\u{202e}'),
            "{command}: {output:?}"
        );
        if command.ends_with("csv") {
            for record in csv::Reader::from_reader(output.as_bytes()).records() {
                assert!(record.unwrap().iter().all(|cell| !cell.starts_with(['=', '+', '-', '@'])), "{output}");
            }
        }
        assert!(!(command.ends_with("svg") && output.contains("<script")));
    }
    assert!(run(&format!("locate {scene}")).lines().map(|line| line.matches('\t').count()).eq([1, 1]));
    assert_eq!(report(&scene)["nodes"][0]["zone"], "+z\u{9b}");
    assert!(!failure("report --strategy '\u{1b}[2J'", 2).contains('\u{1b}'));
    assert!(!refusal("report '\u{1b}[2J.ron'").contains('\u{1b}'));
}

#[test]
fn help_version_and_completions_are_there() {
    binary("--version").assert().stdout(format!("ringlab {}\n", env!("CARGO_PKG_VERSION")));
    assert_has(&run("completions bash"), "--keys-file");
    let help = String::from_utf8(binary("--help").output().unwrap().stdout).unwrap();
    let examples =
        help.split("Examples:").nth(1).unwrap().lines().filter_map(|line| line.trim().strip_prefix("ringlab "));
    let mut count = 0;
    for example in examples.map(|line| line.split("   ").next().unwrap().split(" > ").next().unwrap()) {
        let is_command = ["report", "compare", "sweep", "render"].iter().any(|command| example.starts_with(command));
        run(&format!("{} {example}", if is_command { "" } else { "render" }));
        count += 1;
    }
    assert_eq!(count, 7);
}

const EXERCISE: &str = "--ring-size 64 --nodes A@0,B@16,C@32,D@48";

#[test]
fn a_node_is_added_at_a_position_as_the_list_of_nodes_writes_it() {
    assert_eq!(run(&format!("locate {EXERCISE} --do 'add E@24' --find @24 --find @25")), "@24\tE\n@25\tC\n");
    assert_has(&run(&format!("export {EXERCISE} --do 'add name=E@24'")), "(name: \"E@24\")");
}

#[test]
fn a_bad_argument_is_never_echoed_raw() {
    for edit in ["weight a\x1b]0;X\x07\tb 2", "\x1b]0;X\x07"] {
        let output = binary("report --do").arg(edit).env("CLICOLOR_FORCE", "1").assert().code(2).get_output().clone();
        assert!(!String::from_utf8(output.stderr).unwrap().contains("\x1b]"));
    }
}

#[test]
fn a_pinned_name_reads_alike_in_an_edit_and_in_the_list_of_nodes() {
    for (typed, name, at) in [
        ("C@2k", "C", &[2000][..]),
        ("C@1_0", "C", &[10]),
        ("me@host", "me@host", &[]),
        ("db@10.0.0.1", "db@10.0.0.1", &[]),
    ] {
        for scene in [format!("--nodes A,{typed}"), format!("--nodes A --do 'add {typed}'")] {
            let exported = crate::common::scenario(&run(&format!("export {scene}")));
            let pins: Vec<u64> = exported.nodes[1].at.iter().map(|pin| pin.0).collect();
            assert_eq!((exported.nodes[1].name.as_str(), &pins[..]), (name, at), "{scene}");
        }
    }
    for scene in ["--nodes A@1x", "--do 'add A@1x'", "--nodes A@", "--do 'add A@1.5'"] {
        assert_has(&refusal(&format!("export {scene}")), "is not a position");
    }
}
