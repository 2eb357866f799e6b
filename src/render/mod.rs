//! A position as text, coloured terminal cells, SVG, PNG or a frame of a GIF.

mod outlines;
mod raster;
mod scene;
pub mod svg;
pub mod text;

pub use raster::{gif, png};
pub use scene::Scene;
