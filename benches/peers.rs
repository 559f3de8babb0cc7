//! ringlab against a well-known crate for each strategy, side by side.
//!
//! The job: place the keys on 100 nodes (160 points each where there are points), add a node, place them again,
//! and count loads and flows. For ringlab that is a whole run of `report`. The peers run in this process,
//! on one thread as they are written, with XXH3 wherever they let us choose the hash.

mod common;

use std::{
    hash::{BuildHasherDefault, Hasher},
    hint::black_box,
    net::SocketAddr,
};

use common::{is_wanted, median, millis, time, time_command};
use maglev::ConsistentHasher;
use xxhash_rust::xxh3::{xxh3_64, xxh3_64_with_seed};

const NODES: usize = 100;
const POINTS: usize = 160;
const ROUNDS: usize = 5;

/// XXH3 in one shot, which for short keys is several times faster than its streaming form.
#[derive(Default)]
struct OneShot(u64);

impl Hasher for OneShot {
    fn write(&mut self, bytes: &[u8]) {
        self.0 = xxh3_64_with_seed(bytes, self.0);
    }

    /// The terminator of a `str`, which tells nothing here.
    fn write_u8(&mut self, _: u8) {}

    fn finish(&self) -> u64 {
        self.0
    }
}

type Fast = BuildHasherDefault<OneShot>;

/// Makes each key's name without allocating, and counts the pairs of owners that `place` gives it.
fn count(keys: usize, place: impl Fn(&str) -> [usize; 2]) {
    let (mut flows, mut name) = (vec![[0u32; NODES + 1]; NODES + 1], String::from("key-"));
    for key in 0..keys {
        name.truncate(4);
        name.push_str(itoa::Buffer::new().format(key));
        let [before, after] = place(&name);
        flows[before][after] += 1;
    }
    black_box(flows);
}

const SIZES: [usize; 2] = [NODES, NODES + 1];

fn hashring(keys: usize) {
    let rings = SIZES.map(|nodes| {
        let mut ring = hashring::HashRing::with_hasher(Fast::default());
        ring.batch_add((0..nodes).flat_map(|node| (0..POINTS).map(move |point| (node, point))).collect());
        ring
    });
    count(keys, |key| rings.each_ref().map(|ring| ring.get(&key).map_or(0, |point| point.0)));
}

fn pingora(keys: usize) {
    let bucket = |node| pingora_ketama::Bucket::new(SocketAddr::from(([10, 0, 0, 1], node as u16)), 1);
    let rings = SIZES.map(|nodes| pingora_ketama::Continuum::new(&(0..nodes).map(bucket).collect::<Vec<_>>()));
    count(keys, |key| rings.each_ref().map(|ring| ring.node(key.as_bytes()).map_or(0, |node| node.port().into())));
}

fn jump(keys: usize) {
    count(keys, |key| {
        let hash = xxh3_64(key.as_bytes());
        SIZES.map(|nodes| jumpconsistenthash::jump_hash_from_u64(hash, nodes as u32) as usize)
    });
}

fn maglev(keys: usize) {
    let tables = SIZES.map(|nodes| maglev::Maglev::with_capacity_and_hasher(0..nodes, 65_537, Fast::default()));
    count(keys, |key| tables.each_ref().map(|table| table.get(key).copied().unwrap_or(0)));
}

fn rendezvous(keys: usize) {
    let ids: Vec<usize> = (0..=NODES).collect();
    let rings = SIZES.map(|nodes| {
        let mut ring = hash_rings::weighted_rendezvous::Ring::with_hasher(Fast::default());
        ids[..nodes].iter().for_each(|id| ring.insert_node(id, 1.0));
        ring
    });
    count(keys, |key| rings.each_ref().map(|ring| *ring.get_node(&key)));
}

fn multi_probe(keys: usize) {
    let ids: Vec<usize> = (0..=NODES).collect();
    let rings = SIZES.map(|nodes| {
        let mut ring = hash_rings::mpc::Ring::with_hasher(Fast::default(), 21);
        ids[..nodes].iter().for_each(|id| ring.insert_node(id));
        ring
    });
    count(keys, |key| rings.each_ref().map(|ring| *ring.get_node(&key)));
}

fn main() {
    type Peer = (&'static str, fn(usize));
    let rows: [(&str, usize, Peer); 6] = [
        ("vnodes", 10, ("hashring", hashring)),
        ("nginx", 10, ("pingora-ketama", pingora)),
        ("jump", 10, ("jumpconsistenthash", jump)),
        ("maglev", 10, ("maglev", maglev)),
        ("rendezvous", 1, ("hash-rings", rendezvous)),
        ("multi-probe", 1, ("hash-rings", multi_probe)),
    ];
    println!("| Strategy | Keys | Peer | Its time | ringlab | Faster by | On one thread |\n|{}", " --- |".repeat(7));
    for (strategy, millions, (peer, job)) in rows.into_iter().filter(|row| is_wanted(row.0)) {
        let line =
            format!("report --nodes {NODES} --vnodes {POINTS} --keys {millions}M --strategy {strategy} --do add");
        // In turns, so that a noisy moment hits all three alike.
        let round = |_| [time(|| job(millions * 1_000_000)), time_command(&line, 0), time_command(&line, 1)];
        let rounds: Vec<_> = (0..ROUNDS).map(round).collect();
        let [theirs, ours, alone] = [0, 1, 2].map(|side| median(rounds.iter().map(|round| round[side]).collect()));
        println!(
            "| `{strategy}` | {millions} M | `{peer}` | {} | {} | {:.1}× | {:.1}× |",
            millis(theirs),
            millis(ours),
            theirs.div_duration_f64(ours),
            theirs.div_duration_f64(alone),
        );
    }
}
