//! The real systems' own answers, key for key. `tests/recordings/README.md` says where each came from.

use std::{collections::BTreeSet, fmt::Write, fs, path::Path};

use crate::common::{Folder, assert_has, column, report, run};

fn check(system: &str, cases: usize) {
    let (folder, mut checked) = (Folder::new(), 0);
    for entry in fs::read_dir(Path::new("tests/recordings").join(system)).unwrap() {
        let input = entry.unwrap().path();
        if input.extension().unwrap() != "in" {
            continue;
        }
        let expected = fs::read_to_string(input.with_extension("tsv")).unwrap();
        let keys: Vec<&str> = expected.lines().map(|line| line.split('\t').next().unwrap()).collect();
        let mut arguments =
            format!("--from {system} '{}' --keys-file {}", input.display(), folder.write("keys", keys.join("\n")));
        let edits = fs::read_to_string(input.with_extension("do")).unwrap_or_default();
        if system == "cassandra" {
            write!(
                arguments,
                " --replicas {}",
                edits.lines().find_map(|edit| edit.strip_prefix("replicas ")).unwrap_or("1")
            )
            .unwrap();
        }
        edits.lines().for_each(|edit| write!(arguments, " --do '{edit}'").unwrap());
        let exported = folder.write("scene.ron", run(&format!("export {arguments}")));
        for found in [run(&format!("locate {arguments}")), run(&format!("locate {exported}"))] {
            assert_eq!(found.lines().count(), keys.len(), "{arguments}");
            for (found, expected) in found.lines().zip(expected.lines()) {
                let parts = |line: &str| line.split(['\t', ',']).map(String::from).collect::<BTreeSet<_>>();
                assert_eq!(parts(found), parts(expected), "{arguments}");
            }
        }
        checked += 1;
    }
    assert_eq!(checked, cases);
}

#[test]
fn redis() {
    check("redis", 8);
}

#[test]
fn cassandra() {
    check("cassandra", 8);
}

#[test]
fn memcached() {
    check("memcached", 8);
}

#[test]
fn haproxy() {
    check("haproxy", 9);
}

#[test]
fn nginx() {
    check("nginx", 8);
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
    assert_has(&words("cassandra-ring --do add"), "Over 20 seeds");
}

#[test]
fn nginx_gives_up_after_a_long_run_of_down_points() {
    // A key meets 21 points of the heavy server in a row with probability (30/31)^21, about a half.
    let report = report("--strategy nginx --nodes a,b --do 'weight a 30' --do 'fail a'");
    assert!((4000..6000).contains(&report["unplaced"].as_u64().unwrap()));
}
