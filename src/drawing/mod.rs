//! Pictures as lists of shapes, and the painters that put them on a surface. It knows nothing of hashing.
//!
//! Words are terminal text on every surface, so that they show in any script. Only the other shapes differ:
//! [`cells`] makes glyphs of them, while [`pixels`] and [`svg`] share their true outlines.

mod blocks;
pub mod cells;
mod circle;
mod outline;
mod path;
pub mod pixels;
mod ring_labels;
mod shape;
mod sheet;
mod spot;
pub mod svg;

pub use blocks::QUADRANTS;
pub use circle::Circle;
pub use outline::{Colours, Rgb};
pub use path::Path;
pub use ring_labels::RingLabel;
pub use shape::{Ink, Mark, Pen, Stretch};
pub use sheet::Drawing;
pub use spot::Spot;
