//! Keys, their hashes and their requests.

mod block;
pub(crate) mod crc;
mod generated;
pub(crate) mod haproxy_hash;
pub(crate) mod hash;
#[expect(missing_docs, reason = "only the tests see it from outside")]
pub(crate) mod keys;
mod leading;
pub(crate) mod nginx_hash;
mod progress;
mod requests;
mod sorted_positions;

pub use hash::KeyHash;
pub use progress::Progress;

pub(crate) use block::{BLOCK, KeyIndex, blocks};
pub(crate) use keys::Workload;
pub(crate) use leading::count_leading;
pub(crate) use sorted_positions::SortedPositions;
