//! Pixels from the SVG board: a PNG, or an animated GIF.

use std::collections::HashMap;
use std::io;

use resvg::tiny_skia::{Pixmap, Transform};
use resvg::usvg::{Options, Tree};

use super::{Scene, svg};

/// A quarter of these is a whole number of pixels for a square and for the border.
const PNG_PIXELS: u32 = svg::SIZE as u32;
const GIF_PIXELS: u32 = svg::SIZE as u32 / 2;
/// In hundredths of a second.
const MOVE_DELAY: u16 = 90;
const FINAL_DELAY: u16 = 400;
const UNCHANGED: u8 = 255;

type Rgb = [u8; 3];

pub fn png(scene: &Scene) -> io::Result<Vec<u8>> {
    paint(scene, PNG_PIXELS)?.encode_png().map_err(io::Error::other)
}

/// One frame for each scene. All share a palette, and each holds only what has changed.
pub fn gif(scenes: &[Scene]) -> io::Result<Vec<u8>> {
    let mut palette = Palette::for_scenes(scenes)?;
    let (mut bytes, side) = (Vec::new(), GIF_PIXELS as u16);
    let mut encoder = gif::Encoder::new(&mut bytes, side, side, palette.colors.as_flattened())
        .map_err(io::Error::other)?;
    encoder.set_repeat(gif::Repeat::Infinite).map_err(io::Error::other)?;
    let mut shown = vec![UNCHANGED; usize::from(side).pow(2)];
    for (index, scene) in scenes.iter().enumerate() {
        let changes = pixels(scene)?.into_iter().zip(&mut shown).map(|(color, shown)| {
            let index = palette.index_of(color);
            if std::mem::replace(shown, index) == index { UNCHANGED } else { index }
        });
        let mut frame = gif::Frame::from_indexed_pixels(
            side,
            side,
            changes.collect::<Vec<_>>(),
            Some(UNCHANGED),
        );
        frame.delay = if index + 1 == scenes.len() { FINAL_DELAY } else { MOVE_DELAY };
        frame.dispose = gif::DisposalMethod::Keep;
        encoder.write_frame(&frame).map_err(io::Error::other)?;
    }
    drop(encoder);
    Ok(bytes)
}

fn paint(scene: &Scene, side: u32) -> io::Result<Pixmap> {
    let tree = Tree::from_str(&svg::board(scene), &Options::default()).map_err(io::Error::other)?;
    let mut pixmap = Pixmap::new(side, side).ok_or(io::ErrorKind::OutOfMemory)?;
    let scale = side as f32 / tree.size().width();
    resvg::render(&tree, Transform::from_scale(scale, scale), &mut pixmap.as_mut());
    Ok(pixmap)
}

fn pixels(scene: &Scene) -> io::Result<Vec<Rgb>> {
    Ok(paint(scene, GIF_PIXELS)?
        .pixels()
        .iter()
        .map(|it| [it.red(), it.green(), it.blue()])
        .collect())
}

struct Palette {
    colors: Vec<Rgb>,
    nearest: HashMap<Rgb, u8>,
}

impl Palette {
    /// A board has a few flat colours and their blends, so the commonest cover it well.
    fn for_scenes(scenes: &[Scene]) -> io::Result<Self> {
        let mut counts: HashMap<Rgb, u32> = HashMap::new();
        let with_check = scenes.iter().find(|scene| scene.position.is_check());
        for scene in scenes.iter().take(6).chain(with_check) {
            pixels(scene)?.into_iter().for_each(|color| *counts.entry(color).or_default() += 1);
        }
        let mut by_count: Vec<(u32, Rgb)> =
            counts.into_iter().map(|(color, count)| (count, color)).collect();
        by_count.sort_unstable_by(|a, b| b.cmp(a));
        let mut colors: Vec<Rgb> = Vec::new();
        for (_, color) in by_count {
            if colors.len() < UNCHANGED.into()
                && colors.iter().all(|&other| distance(color, other) > 60)
            {
                colors.push(color);
            }
        }
        colors.resize(256, [0; 3]);
        Ok(Self { colors, nearest: HashMap::new() })
    }

    fn index_of(&mut self, color: Rgb) -> u8 {
        let search =
            || (0..UNCHANGED).min_by_key(|&index| distance(color, self.colors[usize::from(index)]));
        *self.nearest.entry(color).or_insert_with(|| search().unwrap_or(0))
    }
}

fn distance(a: Rgb, b: Rgb) -> u32 {
    a.into_iter().zip(b).map(|(a, b)| u32::from(a.abs_diff(b)).pow(2)).sum()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::chess::Game;

    #[test]
    fn an_animation_has_a_frame_for_each_scene_and_rests_on_the_last() {
        let scenes =
            ["", "e4", "e4 e5"].map(|moves| Scene::of_game(&Game::parse("startpos", moves), false));
        let bytes = gif(&scenes).unwrap();
        let frames = gif::Decoder::new(bytes.as_slice()).unwrap().into_iter();
        assert_eq!(frames.map(|frame| frame.unwrap().delay).collect::<Vec<_>>(), [90, 90, 400]);
    }
}
