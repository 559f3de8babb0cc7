//! Runs the explorer in a real terminal: the guard, input, the worker, and the loop that joins them.

mod effects;
mod guard;
mod input;
mod message;
mod reply;
mod session;
mod worker;

pub use effects::run_effect;
pub use guard::Guard;
pub use session::run;
