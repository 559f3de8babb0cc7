//! Every command, and the library's own lookup, on small, large and awkward inputs.

mod common;
#[path = "common/inputs.rs"]
mod inputs;

use std::hint::black_box;

use common::{is_wanted, median, millis, time, time_command};
use ringlab::{
    scenario::{Scenario, Strategy},
    strategy::Layout,
};

const COMMANDS: &[&str] = &[
    "report textbook-ring",
    "report --nodes 37 --keys 3M --do add",
    "report --nodes 37 --keys 30M --do add",
    "report --nodes 37 --zones 3 --replicas 3 --keys 3M --do 'fail-zone zone-1'",
    "report --nodes 37 --keys 3M --skew 1 --do add",
    "report --nodes 1000 --keys 1M --strategy rendezvous --do add",
    "report --nodes 37 --keys 3M --strategy bounded-vnodes --limit 1x --do add",
    "report --nodes 37 --keys 3M --skew 1 --strategy bounded-vnodes --limit '1.25x requests' --do add",
    "report --nodes 37 --keys-file LOG --do add",
    "report --nodes 9999 --keys 3M --do add",
    "report --nodes 9999 --vnodes 1000 --keys 3M --do add",
    "report --nodes 9999 --keys 3M --strategy modulo --do add",
    "report --nodes 9999 --keys 3M --strategy bounded --limit 1x --do add",
    "report --nodes 9999 --zones 2 --replicas 3 --keys 3M --do 'add zone=rare'",
    "report --nodes 9999 --keys 100k --skew 2 --strategy haproxy --limit '1.25x requests'",
    "report --nodes 1000 --keys 1M --strategy ring --headroom 1 --do 'cascade node-5'",
    "report EVEN-1000 --do 'cascade n5'",
    "report EVEN-10000 --do 'cascade n5'",
    "report --steps ADDS-100",
    "report --steps ADDS-1000",
    "report --nodes 9000 ADDS-999",
    "report --do 'add count=9000'",
    "report --from redis REDIS-100",
    "report --from redis REDIS-1000 --before REDIS-100",
    "report --from cassandra TOKENS-100 --replicas 3 --do add",
    "report --from cassandra TOKENS-1000 --replicas 3 --do add",
    "report --from haproxy HAPROXY-10000",
    "report --from nginx NGINX-10000",
    "compare --nodes 9999 --do add",
    "worksheet --sheets 30",
    "worksheet --sheets 300",
    "render tour --format html",
    "render --do add --format svg --animate",
    "locate --nodes 37 --keys 3M",
    "locate --nodes 37 --keys-file LOG",
    "compare --nodes 37 --keys 300k --do add",
    "sweep --nodes 37 --keys 300k",
    "render large-fleet --do add --format svg",
    "render large-fleet --do add --view compare",
    "render tour --flipbook",
];

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let folder = tempfile::tempdir()?;
    println!("| Command | Time |\n| --- | --- |");
    for command in COMMANDS.iter().filter(|command| is_wanted(command)) {
        let line = inputs::fill_in(command, folder.path())?;
        println!("| `{command}` | {} |", millis(median((0..3).map(|_| time_command(&line, 0)).collect())));
    }
    println!(
        "\n| Strategy | `report`, 1 copy | `report`, 3 copies | `Layout::owner` of a key |\n|{}",
        " --- |".repeat(4)
    );
    let keys: Vec<String> = (0..1_000_000).map(|key| format!("user:{key}")).collect();
    for &strategy in Strategy::ALL.iter().filter(|strategy| is_wanted(strategy.name())) {
        let [one, three] = [1, 3].map(|copies| {
            let line = format!("report --nodes 37 --keys 3M --strategy {strategy} --replicas {copies} --do add");
            millis(median((0..3).map(|_| time_command(&line, 0)).collect()))
        });
        let layout = Layout::new(&Scenario { strategy, ..Scenario::numbered(37)? })?;
        let lookups = time(|| keys.iter().for_each(|key| _ = black_box(layout.owner(layout.hash.of(key.as_bytes())))));
        println!("| `{strategy}` | {one} | {three} | {} ns |", lookups.as_nanos() / keys.len() as u128);
    }
    Ok(())
}
