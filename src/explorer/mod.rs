//! The explorer's state, and what each event does to it. No drawing, no I/O and no clock.
//!
//! Whoever runs it does three things. It passes events to [`Explorer::update`], and carries out the [`Effect`]s that
//! come back. It runs [`Explorer::next_job`], and passes on the answer. And it draws the explorer with `view`, and
//! passes on the frame's map of what can be clicked.

pub mod action;
pub mod answers;
pub mod badges;
mod cursor;
pub mod document;
mod drag;
mod event;
pub mod figures;
pub mod focus;
mod job;
pub mod keymap;
mod ladder;
pub mod lesson_progress;
mod lesson_steps;
pub mod looking;
pub mod moment;
pub mod overlay;
pub mod playback;
mod queue;
mod quick_edit;
mod schedule;
pub mod screen_map;
mod shelf;
mod state;
pub mod stepping;
pub mod tasks;
pub mod workspace;

pub use event::{Effect, Event, Purpose, Save, Saving};
pub use job::{Answer, Job};
pub use queue::Queued;
pub use state::{Explorer, Setup};
