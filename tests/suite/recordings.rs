//! The real systems' own answers, key for key. `tests/recordings/README.md` says where each came from.

use std::{
    collections::BTreeSet,
    fmt::Write,
    fs,
    path::{Path, PathBuf},
};

use serde_json::Value;

use crate::common::{Folder, assert_has, assert_near, column, number, report, run};

/// Each input that has an answer with this extension, as the arguments that read and edit it, and the answer's path.
fn recorded(system: &str, extension: &str, count: usize) -> Vec<(String, PathBuf)> {
    let paths = fs::read_dir(Path::new("tests/recordings").join(system)).unwrap().map(|entry| entry.unwrap().path());
    let case = |answer: PathBuf| {
        let part = |extension| fs::read_to_string(answer.with_extension(extension)).unwrap_or_default();
        let mut arguments =
            format!("--from {system} '{}' {}", answer.with_extension("in").display(), part("args").trim());
        // In these, Owns is unknown, and the copies are set by an edit.
        if system == "cassandra" && part("in").lines().any(|line| line.contains("Normal") && line.contains(" ? "))
            || part("do").contains("replicas ")
        {
            arguments.push_str(" --replicas 1");
        }
        part("do").lines().for_each(|edit| write!(arguments, " --do '{edit}'").unwrap());
        (arguments, answer)
    };
    let cases: Vec<_> = paths
        .filter(|path| path.extension().unwrap() == extension && path.with_extension("in").exists())
        .map(case)
        .collect();
    assert_eq!(cases.len(), count);
    cases
}

fn value(path: &Path) -> Value {
    serde_json::from_str(&fs::read_to_string(path).unwrap()).unwrap()
}

fn check(system: &str, cases: usize) {
    let folder = Folder::new();
    for (arguments, answers) in recorded(system, "tsv", cases) {
        let expected = fs::read_to_string(answers).unwrap();
        let keys: Vec<&str> = expected.lines().map(|line| line.split('\t').next().unwrap()).collect();
        let arguments = format!("{arguments} --keys-file {}", folder.write("keys", keys.join("\n")));
        let exported = folder.write("scene.ron", run(&format!("export {arguments}")));
        for found in [run(&format!("locate {arguments}")), run(&format!("locate {exported}"))] {
            assert_eq!(found.lines().count(), keys.len(), "{arguments}");
            for (found, expected) in found.lines().zip(expected.lines()) {
                let parts = |line: &str| line.split(['\t', ',']).map(String::from).collect::<BTreeSet<_>>();
                assert_eq!(parts(found), parts(expected), "{arguments}");
            }
        }
    }
}

#[test]
fn redis() {
    check("redis", 20);
}

#[test]
fn cassandra() {
    check("cassandra", 20);
}

#[test]
fn memcached() {
    check("memcached", 21);
}

#[test]
fn haproxy() {
    check("haproxy", 40);
}

#[test]
fn nginx() {
    check("nginx", 27);
}

/// Each range of slots, as `first-last`, with its master.
fn slots(arguments: &str) -> Vec<(String, String)> {
    let report = report(&format!("--strategy redis --keys 0 --ranges {arguments}"));
    let range = |range: &serde_json::Value| {
        (
            format!("{}-{}", (range["from"].as_u64().unwrap() + 1) % 16_384, range["to"]),
            range["node"].as_str().unwrap().to_owned(),
        )
    };
    report["ranges"].as_array().unwrap().iter().map(range).collect()
}

#[test]
fn a_new_redis_cluster_is_split_as_redis_cli_does() {
    for line in fs::read_to_string("tests/recordings/redis/create.tsv").unwrap().lines() {
        let (masters, ranges) = line.split_once('\t').unwrap();
        assert_eq!(
            slots(&format!("--nodes {masters}")).into_iter().map(|(range, _)| range).collect::<Vec<_>>().join(" "),
            ranges
        );
    }
}

#[test]
fn a_fourth_redis_master_gets_the_slots_that_redis_cli_gave_it() {
    let own = slots("--nodes A,B,C --do add").into_iter().filter(|(_, master)| master == "D").map(|(range, _)| range);
    assert_eq!(own.collect::<Vec<_>>(), ["0-1364", "5461-6826", "10923-12287"]);
}

#[test]
fn a_redis_replica_takes_over_and_a_master_without_one_loses_its_keys() {
    let covered = report("--from redis tests/recordings/redis/with_replicas.in --do 'fail 127.0.2.11:7400'");
    assert_eq!(covered["movement"]["lost"], 0);
    assert_eq!(covered["movement"]["flows"][0]["to"], "127.0.2.12:7401");
    let bare = report("--strategy redis --nodes 3 --do 'fail node-1'");
    assert_eq!(bare["movement"]["moved"], 0);
    assert_eq!(bare["movement"]["lost"], column(&bare, "keys")[0] as u64);
}

#[test]
fn captions_explain_the_real_systems_surprises() {
    let words = |arguments| run(&format!("report {arguments}")).replace('\n', " ");
    assert_has(&words("haproxy-backend --do 'remove web2'"), "renumbers the later servers");
    assert_has(&words("memcached-pool --do 'weight 10.0.1.1:11211 3'"), "ketama recounts");
    assert_has(&words("memcached-pool --do 'fail 10.0.1.1:11211'"), "auto-eject");
    assert_has(&words("cassandra-ring --do 'remove 10.1.0.1'"), "10.1.0.4 is alone in rack1");
    assert_has(&words("cassandra-ring --do add"), "random draw");
    assert_has(&words("cassandra-ring --do add"), "Over 20 draws");
}

#[test]
fn nginx_gives_up_after_a_long_run_of_down_points() {
    // A key meets 21 points of the heavy server in a row with probability (30/31)^21, about a half.
    let report = report("--strategy nginx --nodes a,b --do 'weight a 30' --do 'fail a'");
    assert!((4000..6000).contains(&report["unplaced"].as_u64().unwrap()));
}

#[test]
fn redis_ends_an_outage_as_its_servers_did() {
    for (arguments, path) in recorded("redis", "json", 14) {
        let (found, expected) = (report(&arguments), value(&path));
        let names = |list: &Value| list.as_array().unwrap().iter().map(Value::to_string).collect::<BTreeSet<_>>();
        assert_eq!(names(&found["cluster"]["promoted"]), names(&expected["promoted"]), "{arguments}");
        assert_eq!(
            (&found["cluster"]["up"], &found["cluster"]["served_slots"]),
            (&expected["cluster_up"], &expected["served_slots"]),
            "{arguments}"
        );
        assert_eq!(
            found["cluster"]["served_slots_without_full_coverage"],
            value(&path.with_extension("partial"))["served_slots"],
            "{arguments}"
        );
        assert_eq!(found["unavailable"] == found["keys"], expected["cluster_up"] == false, "{arguments}");
    }
}

#[test]
fn a_rebalance_gives_each_slot_the_master_that_redis_cli_did() {
    for (arguments, after) in recorded("redis", "after", 11) {
        assert_eq!(slots(&arguments), slots(&format!("--from redis '{}'", after.display())), "{arguments}");
    }
}

#[test]
fn a_weight_is_a_rebalance_with_the_stored_weights() {
    let dump = "--from redis tests/recordings/redis/rebalance-drain";
    for edit in ["weight 127.0.0.48:24260 0", "remove 127.0.0.48:24260"] {
        assert_eq!(slots(&format!("{dump}.in --do '{edit}'")), slots(&format!("{dump}.after")), "{edit}");
    }
}

#[test]
fn cassandra_loses_its_local_quorum_where_the_driver_says() {
    for (arguments, path) in recorded("cassandra", "json", 4) {
        let (found, expected) = (report(&arguments), value(&path));
        let datacenters = found["datacenters"].as_array().unwrap();
        assert_eq!(datacenters.len(), expected["below_local_quorum"].as_object().unwrap().len());
        for datacenter in datacenters {
            assert_near(
                number(&datacenter["below_local_quorum"]),
                number(&expected["below_local_quorum"][datacenter["name"].as_str().unwrap()]),
                1e-9,
            );
        }
    }
}
