//! Drawing the explorer: a file for each pane. It only reads the state, and does nothing per key.
//!
//! `screen.rs` lays the frame out, and lends each pane the parts of the state that it draws.

mod alternatives;
mod amounts;
mod ascii;
mod bar;
mod caption;
mod chart;
mod chrome;
mod compare;
mod dialogs;
mod explore;
pub mod export;
mod flows;
mod frame;
mod help;
mod loads;
mod matrix;
mod painter;
mod panels;
mod picture;
mod profile;
mod scorecard_table;
mod screen;
mod slide;
mod sweep;
mod text;
mod theme;

pub use bar::plain_bar;
pub use frame::Frame;
pub use screen::Screen;
pub use text::{pad_left, pad_right};
pub use theme::{Background, Theme};
