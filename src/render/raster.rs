//! Pixels from the SVG board: a PNG, or an animated GIF.

use std::collections::HashMap;
use std::io;

use rayon::prelude::*;
use resvg::tiny_skia::{Pixmap, Transform};
use resvg::usvg::{Options, Resolvers, Tree};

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
    let (mut shown, mut left) = (Vec::new(), scenes.len());
    let mut add_frame = |picture: io::Result<Vec<Rgb>>| {
        let picture = picture?;
        let mut frame = palette.frame_of_changes(&shown, &picture);
        (shown, left) = (picture, left - 1);
        frame.delay = if left == 0 { FINAL_DELAY } else { MOVE_DELAY };
        encoder.write_frame(&frame).map_err(io::Error::other)
    };
    // Pictures are large, so only a few are painted ahead.
    for scenes in scenes.chunks(16) {
        let pictures: Vec<_> = scenes.par_iter().map(pixels).collect();
        pictures.into_iter().try_for_each(&mut add_frame)?;
    }
    drop(encoder);
    Ok(bytes)
}

fn paint(scene: &Scene, side: u32) -> io::Result<Pixmap> {
    let tree = Tree::from_str(&svg::board(scene), &Options::default(), &Resolvers::default());
    let tree = tree.map_err(io::Error::other)?;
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
            for run in pixels(scene)?.chunk_by(|a, b| a == b) {
                *counts.entry(run[0]).or_default() += run.len() as u32;
            }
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

    /// The rows from the first that differs to the last. `shown` is empty before the first frame.
    fn frame_of_changes(&mut self, shown: &[Rgb], picture: &[Rgb]) -> gif::Frame<'static> {
        let side = GIF_PIXELS as usize;
        let differs = |row: &usize| {
            let places = row * side..(row + 1) * side;
            shown.get(places.clone()) != picture.get(places)
        };
        let (top, bottom) = ((0..side).find(differs), (0..side).rfind(differs));
        let (top, bottom) = (top.unwrap_or(0), bottom.unwrap_or(0) + 1);
        let indices = (top * side..bottom * side).map(|place| {
            let color = picture[place];
            if shown.get(place) == Some(&color) { UNCHANGED } else { self.index_of(color) }
        });
        let (height, indices) = ((bottom - top) as u16, Vec::from_iter(indices));
        let frame = gif::Frame::from_indexed_pixels(side as u16, height, indices, Some(UNCHANGED));
        gif::Frame { top: top as u16, dispose: gif::DisposalMethod::Keep, ..frame }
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

    #[test]
    fn the_frames_add_up_to_the_last_position() {
        let scenes = ["", "e4", "e4", "e4 Nf6"];
        let scenes = scenes.map(|moves| Scene::of_game(&Game::parse("startpos", moves), false));
        let (bytes, side) = (gif(&scenes).unwrap(), GIF_PIXELS as usize);
        let mut screen = vec![UNCHANGED; side * side];
        for frame in gif::Decoder::new(bytes.as_slice()).unwrap() {
            let frame = frame.unwrap();
            let pixels = screen[usize::from(frame.top) * side..].iter_mut().zip(&*frame.buffer);
            pixels.filter(|it| *it.1 != UNCHANGED).for_each(|(shown, &new)| *shown = new);
        }
        let mut palette = Palette::for_scenes(&scenes).unwrap();
        let last = pixels(&scenes[3]).unwrap().into_iter().map(|it| palette.index_of(it));
        assert!(last.eq(screen));
    }
}
