//! Files as people have them, faulty ones, and saving.

use std::{fs, path::Path};

use ringlab::internal::{Saved, presets};

use crate::common::{Folder, assert_has, column, parse, refusal, report, run};

/// The same text as editors and shells save it.
fn variants(text: &str) -> Vec<Vec<u8>> {
    let crlf = text.replace('\n', "\r\n");
    let utf16 = |to_bytes: fn(u16) -> [u8; 2]| format!("\u{feff}{crlf}").encode_utf16().flat_map(to_bytes).collect();
    let texts =
        [format!("\u{feff}{text}"), crlf.clone(), text.trim_end().into(), format!("\n{}", text.replace('\n', " \n\n"))];
    texts.map(String::into_bytes).into_iter().chain([utf16(u16::to_le_bytes), utf16(u16::to_be_bytes)]).collect()
}

#[test]
fn every_way_of_saving_a_file_gives_the_same_result() {
    let folder = Folder::new();
    let recorded = |name| fs::read_to_string(format!("tests/recordings/{name}.in")).unwrap();
    let cases = [
        ("", "(\n  nodes: [(name: \"café\"), (name: \"東京\")],\n  keys: Generated(50),\n)\n".to_owned()),
        ("--nodes 3 --keys-file", "café\nuser:1\n東京\nuser:1\n".into()),
        ("--keys 50 --from redis", recorded("redis/with_replicas")),
        ("--keys 50 --from cassandra", recorded("cassandra/rf3_two_racks")),
        ("--keys 50 --from memcached", recorded("memcached/weighted")),
        ("--keys 50 --from haproxy", recorded("haproxy/wt6-defaults")),
        ("--keys 50 --from nginx", recorded("nginx/weighted-uri")),
    ];
    for (options, text) in cases {
        let clean = run(&format!("locate {options} {}", folder.write("file", &text)));
        for bytes in variants(&text) {
            assert_eq!(run(&format!("locate {options} {}", folder.write("file", bytes))), clean, "{options}");
        }
    }
}

#[test]
fn bytes_that_are_not_text_are_refused_with_their_line() {
    let folder = Folder::new();
    assert_has(
        &refusal(&format!("report --nodes 2 --keys-file {}", folder.write("keys", b"a\ncaf\xe9\n"))),
        "line 2: this is not UTF-8",
    );
    assert_has(
        &refusal(&format!("report {}", folder.write("s.ron", b"(\ntitle: \"caf\xe9\", nodes: [])"))),
        "s.ron:2:12: this is not UTF-8",
    );
}

#[test]
fn a_fault_is_shown_at_its_line_and_column() {
    let error = parse("(\n    nodes: [(name: \"a\", wieght: 2)],\n)").unwrap_err();
    assert_has(&error, "test.ron:2:25: ");
    assert_has(&error, "`weight`");
    assert_has(&error, "    2 |     nodes: [(name: \"a\", wieght: 2)],\n      |                         ^");
    assert_has(&parse("(strategy: Rign, nodes: [])").unwrap_err(), "the nearest: ring");
    assert_has(&parse("(nodes: [\n(name: \"a\"),\n(name: \"a\"),\n])").unwrap_err(), "test.ron:3:");
    assert_has(&parse("(ring_size: 10, nodes: [(name: \"a\", at: [10])])").unwrap_err(), "off the ring");
    assert_has(&parse("(version: 3, novelty: 1, nodes: [])").unwrap_err(), "format 3");
}

#[test]
fn a_key_file_is_found_beside_its_scenario_and_repeats_are_requests() {
    let folder = Folder::new();
    folder.write("keys.txt", "a\nb\na\na\n");
    let scene = folder.write("scene.ron", r#"(nodes: [(name: "n")], keys: File("keys.txt"))"#);
    assert_eq!((column(&report(&scene), "keys"), column(&report(&scene), "requests")), (vec![2.0], vec![4.0]));
    assert_eq!(run(&format!("locate {scene}")), "a\tn\nb\tn\na\tn\na\tn\n");
}

#[test]
fn past_a_limit_the_refusal_names_it() {
    let folder = Folder::new();
    let sparse = |name, size| {
        fs::File::create(folder.path(name)).unwrap().set_len(size).unwrap();
        folder.path(name)
    };
    let cases = [
        ("--nodes 10001".to_owned(), "10,000"),
        ("--nodes 10000 --do add".into(), "10,000"),
        ("--nodes 101 --vnodes 100k".into(), "10,000,000"),
        ("--nodes 2 --do 'weight node-1 1000000'".into(), "10,000,000"),
        ("--nodes 2 --keys 50000001".into(), "50,000,000"),
        ("--nodes 2 --keys 11M --skew 1".into(), "100,000,000"),
        (sparse("big.ron", (64 << 20) + 1), "64 MiB"),
        (format!("--keys-file {}", sparse("big.txt", (2 << 30) + 1)), "2 GiB"),
        (format!("--keys-file {}", folder.write("long.txt", "x".repeat((64 << 10) + 1))), "64 KiB"),
    ];
    for (arguments, limit) in cases {
        assert_has(&refusal(&format!("report {arguments}")), limit);
    }
}

#[test]
fn saving_replaces_only_a_plain_scenario_and_only_when_allowed() {
    let (folder, document) = (Folder::new(), presets::load("textbook-ring").unwrap());
    let save = |name: &str, may_replace| {
        ringlab::internal::save_scenario(&document, Path::new(&folder.path(name)), may_replace)
    };
    folder.write("old.ron", "(nodes: [])");
    assert_eq!((save("old.ron", false), folder.read("old.ron").as_str()), (Ok(Saved::WouldReplace), "(nodes: [])"));
    assert_eq!(save("old.ron", true), Ok(Saved::Done));
    assert_eq!(parse(&folder.read("old.ron")).unwrap(), document);
    for precious in ["backend web\n", "(nodes: [oops])", "(nodes: [], steps: [(text: \"hello\")])"] {
        folder.write("precious", precious);
        assert!(save("precious", true).is_err());
        assert_eq!(folder.read("precious"), precious);
    }
    assert!(save("no/such/folder.ron", true).is_err());
    assert_eq!(fs::read_dir(folder.path("")).unwrap().count(), 2);
}

#[test]
fn every_preset_file_is_built_in_and_exports_whole() {
    let mut files: Vec<_> =
        fs::read_dir("presets").unwrap().map(|it| it.unwrap().file_name().into_string().unwrap()).collect();
    let mut names: Vec<_> = presets::names().map(|name| format!("{name}.ron")).collect();
    files.sort();
    names.sort();
    assert_eq!(files, names);
    for name in presets::names() {
        assert_eq!(parse(&run(&format!("export {name}"))).unwrap(), presets::load(name).unwrap(), "{name}");
    }
}

/// Each `tests/format-N` holds files as a release saved them, and where that release placed their keys.
/// They are never regenerated: a change that fails here would move users' keys.
#[test]
fn saved_files_of_every_format_place_as_they_always_did() {
    let mut checked = 0;
    for entry in ["tests/format-1", "tests/format-2"].into_iter().flat_map(|folder| fs::read_dir(folder).unwrap()) {
        let path = entry.unwrap().path();
        if path.extension().unwrap() == "ron" {
            let (name, placed) =
                (path.to_string_lossy().replace('\\', "/"), fs::read_to_string(path.with_extension("tsv")).unwrap());
            assert_eq!(run(&format!("locate {name}")), placed, "{name}");
            let folder = Folder::new();
            assert_eq!(
                run(&format!("locate {}", folder.write("again.ron", run(&format!("export {name}"))))),
                placed,
                "{name}"
            );
            checked += 1;
        }
    }
    assert!(checked >= 17);
}

#[test]
fn a_no_break_space_is_named_as_it_cannot_be_seen() {
    assert_has(&parse("(title:\u{a0}\"a\", nodes: [])").unwrap_err(), "not a plain space");
}

#[test]
fn a_fault_points_at_its_own_value_and_not_at_other_text_that_looks_like_it() {
    let cases = [
        ("(\nvnodes: 0,\nnodes: [], // vnodes: 5\n)", "2:9"),
        ("Scenario(ring_size: 10, nodes: [\nNode(name: \"a\", at: [10]),\n], title: \"a\")", "2:12"),
        ("(nodes: [(name: \"k\")], ring_size: 5, keys: Listed([\n(name: \"k\", at: 5),\n]), about: \"k\")", "2:8"),
        ("(nodes: [], keys: Some(Listed([(name: \"k\")])), more_keys: [\n(name: \"k\"),\n], title: \"k\")", "2:8"),
        ("(nodes: [], steps: [\n(text: \"\", scene: (replicas: 0, nodes: [])),\n], replicas: 1)", "2:30"),
        ("(nodes: [], steps: [\n(text: \"\\\"{x}\"),\n(text: \"y\"),\n])", "2:8"),
        ("(nodes: [], steps: [\n(text: \"\", preset: \"nope\"),\n(text: \"nope\"),\n])", "2:20"),
        ("(nodes: [],\nkeys: File(\"no-such-file\"),\ntitle: \"no-such-file\")", "2:12"),
    ];
    for (ron, place) in cases {
        assert_has(&parse(ron).unwrap_err(), &format!("test.ron:{place}: "));
    }
    let folder = Folder::new();
    let servers = folder.write("servers.txt", "a:1\na:1\nb:1 # not a:1\n");
    assert_has(&refusal(&format!("report --from memcached {servers}")), "servers.txt:2:1: there is already");
}

#[test]
fn a_long_key_file_with_bare_carriage_returns_is_refused_for_those() {
    let folder = Folder::new();
    assert_has(
        &refusal(&format!("report --keys-file {}", folder.write("keys", "key\r".repeat(30_000)))),
        "bare carriage return",
    );
}

#[test]
fn a_long_key_file_knows_each_repeated_key_again() {
    // Several megabytes, so that keys repeat within the parts that are read at a time, and across them.
    let lines: Vec<String> = (0..300_000_u64).map(|line| format!("object/{}", line * line / 7 % 170_003)).collect();
    let folder = Folder::new();
    let path = folder.write("keys.txt", lines.join("\n"));
    let distinct: std::collections::HashSet<_> = lines.iter().collect();
    assert_eq!(report(&format!("--nodes 3 --keys-file {path}"))["keys"], distinct.len());
    let located = run(&format!("locate --nodes 3 --keys-file {path}"));
    assert!(located.lines().map(|line| line.split('\t').next().unwrap()).eq(&lines));
}
