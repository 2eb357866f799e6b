//! A position as text, coloured terminal cells, SVG, PNG or a frame of a GIF.

mod animation;
mod outlines;
mod raster;
mod scene;
pub mod svg;
pub mod text;

pub use animation::animation;
pub use raster::png;
pub use scene::Scene;
