//! A game's main line as an animated GIF.

use std::io;

use super::{Scene, raster};
use crate::formats::pgn::PgnGame;

/// Over half an hour of animation.
const MOST_FRAMES: usize = 2000;

pub fn animation(game: &PgnGame, is_flipped: bool) -> io::Result<Vec<u8>> {
    let plies = &game.main_line.plies;
    if plies.len() >= MOST_FRAMES {
        return Err(io::Error::other(format!(
            "an animation holds at most {MOST_FRAMES} positions"
        )));
    }
    let last_moves = std::iter::once(None).chain(plies.iter().map(|ply| ply.mv));
    let scene = |(position, mv)| Scene::new(position, mv, is_flipped);
    let scenes: Vec<Scene> = game.positions().into_iter().zip(last_moves).map(scene).collect();
    raster::gif(&scenes).map_err(io::Error::other)
}
