//! The real systems' rules, which keep those systems' quirks: a file or a folder each.

pub mod cassandra;
pub mod haproxy;
pub mod memcached;
pub mod nginx;
pub mod redis;
