//! Pieces and letters as SVG paths from the DejaVu font, so that pictures need no installed font.

use std::fmt::Write;

use ttf_parser::{Face, OutlineBuilder};

/// A letter's shape in font units, of which 2,048 make the font's size. Y points up.
#[derive(Default)]
pub struct Outline {
    /// Path data, one string for each closed contour.
    pub contours: Vec<String>,
    /// The middle of its extent from left to right.
    pub centre: i16,
}

impl Outline {
    pub fn of(letter: char) -> Self {
        let mut outline = Self::default();
        let face = Face::parse(dejavu::sans::regular(), 0).ok();
        let bounds =
            face.and_then(|face| face.outline_glyph(face.glyph_index(letter)?, &mut outline));
        outline.centre = bounds.map_or(0, |bounds| bounds.x_min.midpoint(bounds.x_max));
        outline
    }

    fn add(&mut self, command: char, numbers: &[f32]) {
        let Some(contour) = self.contours.last_mut() else { return };
        let numbers: Vec<String> = numbers.iter().map(|number| format!("{number:.0}")).collect();
        let _ = write!(contour, "{command}{}", numbers.join(" "));
    }
}

impl OutlineBuilder for Outline {
    fn move_to(&mut self, x: f32, y: f32) {
        self.contours.push(String::new());
        self.add('M', &[x, y]);
    }

    fn line_to(&mut self, x: f32, y: f32) {
        self.add('L', &[x, y]);
    }

    fn quad_to(&mut self, x1: f32, y1: f32, x: f32, y: f32) {
        self.add('Q', &[x1, y1, x, y]);
    }

    fn curve_to(&mut self, x1: f32, y1: f32, x2: f32, y2: f32, x: f32, y: f32) {
        self.add('C', &[x1, y1, x2, y2, x, y]);
    }

    fn close(&mut self) {
        self.add('Z', &[]);
    }
}
