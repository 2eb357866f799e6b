//! A board for terminals: plain letters, or cells with colours.

use std::fmt::Write;

use super::scene::{Highlight, Scene};
use crate::chess::{Bitboard, Piece, Square};

/// Columns left of the board, for the rank numbers.
const MARGIN: u16 = 3;
/// Both sides get the solid shapes and a colour of their own, so no background can swap them.
/// The pawn carries a request not to be drawn as an emoji.
const FIGURES: [&str; 6] = ["♟\u{fe0e}", "♞", "♝", "♜", "♛", "♚"];

/// Letters in a grid, with the last move's squares in brackets.
pub fn letters(scene: &Scene) -> String {
    let mut text = String::new();
    for row in 0..8 {
        let mut line = format!("{} ", scene.square_at(0, row).rank_digit());
        for square in (0..8).map(|column| scene.square_at(column, row)) {
            let letter = scene.position.piece_at(square).map_or('.', Piece::letter);
            let [open, close] = match scene.highlight(square) {
                Some(Highlight::LastMove | Highlight::Selection) => ['[', ']'],
                Some(Highlight::Check) => ['(', ')'],
                None => [' ', ' '],
            };
            line.extend([open, letter, close]);
        }
        let _ = writeln!(text, "{}", line.trim_end());
    }
    text + " "
        + &(0..8)
            .map(|column| format!("  {}", scene.square_at(column, 0).file_letter()))
            .collect::<String>()
}

/// Text with colours from the 256 that terminals share; `None` is the terminal's own.
pub struct Run {
    pub text: String,
    pub ink: Option<u8>,
    pub paper: Option<u8>,
}

/// How a coloured board is laid out.
#[derive(Clone, Copy)]
pub struct Grid {
    /// Large squares are two lines high, and begin and end in the middle of a line.
    pub is_large: bool,
    pub uses_letters: bool,
}

impl Grid {
    /// Columns and lines, with the coordinates.
    pub fn size(self) -> (u16, u16) {
        (MARGIN + 8 * self.square_width(), if self.is_large { 18 } else { 9 })
    }

    /// The square under a cell, counted from the top left of the grid.
    pub fn square_under(self, scene: &Scene, x: u16, y: u16) -> Option<Square> {
        let (column, row) =
            (x.checked_sub(MARGIN)? / self.square_width(), y / (1 + u16::from(self.is_large)));
        (column < 8 && row < 8).then(|| scene.square_at(column as u8, row as u8))
    }

    pub fn lines(self, scene: &Scene) -> Vec<Vec<Run>> {
        let mut lines = Vec::new();
        for row in 0..8 {
            lines.extend(self.is_large.then(|| self.border(scene, row)));
            let squares = (0..8).map(|column| self.square(scene, scene.square_at(column, row)));
            lines.push(with_margin(scene.square_at(0, row).rank_digit(), squares));
        }
        lines.extend(self.is_large.then(|| self.border(scene, 8)));
        let file =
            |column| plain(self.centred(&scene.square_at(column, 0).file_letter().to_string()));
        lines.push(with_margin(' ', (0..8).map(file)));
        lines
    }

    /// The lines with the escape sequences that colour them.
    pub fn painted(self, scene: &Scene) -> String {
        let paint = |Run { text, ink, paper }: &Run| {
            let color = |index: &Option<u8>| index.map(|index| anstyle::Ansi256Color(index).into());
            let style = anstyle::Style::new().fg_color(color(ink)).bg_color(color(paper));
            format!("{style}{text}{style:#}")
        };
        self.lines(scene)
            .iter()
            .map(|line| line.iter().map(paint).collect())
            .collect::<Vec<String>>()
            .join("\n")
    }

    fn square(self, scene: &Scene, square: Square) -> Run {
        let piece = scene.position.piece_at(square);
        let figure = match piece {
            Some(piece) if self.uses_letters => piece.letter().to_string(),
            Some(piece) => FIGURES[piece.role().index()].to_owned(),
            None => " ".to_owned(),
        };
        let ink = piece.map(|piece| piece.color().pick(231, 16));
        Run { text: self.centred(&figure), ink, paper: Some(shade(scene, square)) }
    }

    /// The line whose upper half ends one row of squares, and whose lower half begins `row`.
    fn border(self, scene: &Scene, row: u8) -> Vec<Run> {
        let half = |column| {
            let shade_in = |row| shade(scene, scene.square_at(column, row));
            let (block, ink, paper) = match row {
                0 => ("▄", shade_in(0), None),
                8 => ("▀", shade_in(7), None),
                _ => ("▄", shade_in(row), Some(shade_in(row - 1))),
            };
            Run { text: block.repeat(self.square_width().into()), ink: Some(ink), paper }
        };
        with_margin(' ', (0..8).map(half))
    }

    fn square_width(self) -> u16 {
        if self.is_large { 5 } else { 3 }
    }

    fn centred(self, figure: &str) -> String {
        let padding = " ".repeat(usize::from(self.square_width() / 2));
        format!("{padding}{figure}{padding}")
    }
}

fn plain(text: String) -> Run {
    Run { text, ink: None, paper: None }
}

fn with_margin(label: char, runs: impl Iterator<Item = Run>) -> Vec<Run> {
    std::iter::once(plain(format!(" {label} "))).chain(runs).collect()
}

/// Middle tones, on which white and black pieces both stand out.
fn shade(scene: &Scene, square: Square) -> u8 {
    let is_arrow_end = scene.arrows.iter().any(|&(from, to)| square == from || square == to);
    let [dark, light] = match scene.highlight(square) {
        Some(Highlight::Check) => [167, 167],
        _ if is_arrow_end => [65, 71],
        Some(Highlight::Selection) => [65, 71],
        Some(Highlight::LastMove) => [136, 178],
        None => [66, 109],
    };
    if Bitboard::LIGHT_SQUARES.contains(square) { light } else { dark }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::chess::Game;

    #[test]
    fn letters_show_the_last_move_and_the_check() {
        let scene = Scene::of_game(&Game::parse("startpos", "e4 f5 Qh5"), true);
        insta::assert_snapshot!(letters(&scene));
    }

    #[test]
    fn every_piece_has_both_its_colours_set() {
        let lines = Grid { is_large: false, uses_letters: false }
            .lines(&Scene::of_game(&Game::new(), false));
        for (row, ink) in [(0, 16), (1, 16), (6, 231), (7, 231)] {
            assert!(lines[row][1..].iter().all(|run| run.ink == Some(ink) && run.paper.is_some()));
        }
    }
}
