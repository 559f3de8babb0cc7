//! The textbook strategies: a file each, with its `Spec` and its `Rule`. `modulo.rs` is the shortest example.

pub mod jump;
pub mod maglev;
pub mod modulo;
pub mod multi_probe;
pub mod range;
pub mod rendezvous;
pub mod ring;
