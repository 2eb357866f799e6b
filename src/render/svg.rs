//! A board as SVG. A square is 100 units wide, and the board's corner is the origin.

use std::fmt::Write;

use super::outlines::Outline;
use super::scene::{Highlight, Scene};
use crate::chess::{Bitboard, Color, Piece, Square};

const BORDER: i32 = 36;
pub const SIZE: i32 = 800 + 2 * BORDER;

pub fn board(scene: &Scene) -> String {
    let mut svg = format!(
        "<svg xmlns=\"http://www.w3.org/2000/svg\" xmlns:xlink=\"http://www.w3.org/1999/xlink\" \
         width=\"{0}\" height=\"{0}\" viewBox=\"-{BORDER} -{BORDER} {SIZE} {SIZE}\">\n\
         <title>{1}</title>\n<defs>\n",
        SIZE * 2 / 3,
        scene.position
    );
    let is_present = |piece: &Piece| scene.position.of(piece.color(), piece.role()).any();
    svg.extend(Piece::ALL.into_iter().filter(is_present).map(piece_definition));
    let _ = writeln!(
        svg,
        "</defs>\n<rect x=\"-{BORDER}\" y=\"-{BORDER}\" width=\"{SIZE}\" height=\"{SIZE}\" \
         fill=\"#2b3640\"/>"
    );
    svg += &squares(scene);
    svg += &coordinates(scene);
    svg += &turn_marker(scene);
    for (piece, square) in scene.position.pieces() {
        let (x, y) = corner(scene, square);
        let _ = writeln!(svg, "<use xlink:href=\"#{}\" x=\"{x}\" y=\"{y}\"/>", piece_id(piece));
    }
    svg.extend(scene.arrows.iter().map(|&(from, to)| arrow(scene, from, to)));
    svg + "</svg>\n"
}

/// A group that fills one square, with an id such as `wN`. The font's pieces are ink alone, so
/// each contour is first filled to give them a body.
pub fn piece_definition(piece: Piece) -> String {
    let first = piece.color().pick('♙', '♟') as u32;
    let outline = Outline::of(char::from_u32(first - piece.role().index() as u32).unwrap_or('?'));
    let body: String =
        outline.contours.iter().map(|contour| format!("<path d=\"{contour}\"/>")).collect();
    format!(
        "<g id=\"{}\" transform=\"translate(50 88) scale(.051 -.051) translate({} 0)\">\
         <g fill=\"#fcfaf5\">{body}</g><path fill=\"#1d2228\" d=\"{}\"/></g>\n",
        piece_id(piece),
        -outline.centre,
        outline.contours.concat()
    )
}

fn piece_id(piece: Piece) -> String {
    format!("{}{}", piece.color().pick('w', 'b'), piece.role().letter())
}

fn corner(scene: &Scene, square: Square) -> (i32, i32) {
    let (column, row) = scene.place_of(square);
    (100 * i32::from(column), 100 * i32::from(row))
}

/// The light squares are one sheet under the others, so that no seams show between them.
fn squares(scene: &Scene) -> String {
    let mut svg = "<rect width=\"800\" height=\"800\" fill=\"#e6e9df\"/>\n".to_owned();
    for square in Bitboard::FULL {
        let fill = match (scene.highlight(square), Bitboard::LIGHT_SQUARES.contains(square)) {
            (Some(Highlight::Check), _) => "#e2685c",
            (Some(_), true) => "#f0de8a",
            (Some(_), false) => "#c4b95e",
            (None, true) => continue,
            (None, false) => "#7f9fae",
        };
        let (x, y) = corner(scene, square);
        let _ = writeln!(
            svg,
            "<rect x=\"{x}\" y=\"{y}\" width=\"100\" height=\"100\" fill=\"{fill}\"/>"
        );
    }
    svg
}

fn coordinates(scene: &Scene) -> String {
    let label = |letter: char, x: i32, baseline: i32| {
        let outline = Outline::of(letter);
        format!(
            "<path transform=\"translate({x} {baseline}) scale(.0105 -.0105) translate({} 0)\" \
             d=\"{}\"/>\n",
            -outline.centre,
            outline.contours.concat()
        )
    };
    let mut svg = "<g fill=\"#d5dde2\">\n".to_owned();
    for line in 0..8 {
        let (square, middle) = (scene.square_at(line, line), 100 * i32::from(line) + 50);
        svg += &label(square.file_letter(), middle, 825);
        svg += &label(square.rank_digit(), -BORDER / 2, middle + 8);
    }
    svg + "</g>\n"
}

/// A disc in the colour of the side to move, at its end of the board.
fn turn_marker(scene: &Scene) -> String {
    let mover = scene.position.side_to_move();
    let y = if (mover == Color::Black) == scene.is_flipped { 782 } else { 18 };
    let (x, fill) = (800 + BORDER / 2, mover.pick("#fcfaf5", "#000"));
    format!(
        "<circle cx=\"{x}\" cy=\"{y}\" r=\"10\" \
         fill=\"{fill}\" stroke=\"#d5dde2\" stroke-width=\"2\"/>\n"
    )
}

/// An arrow that ends where it begins is a ring.
fn arrow(scene: &Scene, from: Square, to: Square) -> String {
    let ((x, y), (end_x, end_y)) = (corner(scene, from), corner(scene, to));
    let (across, down) = (f64::from(end_x - x), f64::from(end_y - y));
    let shape = if from == to {
        "M0-46a46 46 0 0 0 0 92a46 46 0 0 0 0-92v8a38 38 0 0 1 0 76a38 38 0 0 1 0-76Z".to_owned()
    } else {
        format!("M24-9H{:.0}v-15l38 24l-38 24v-15H24Z", across.hypot(down) - 48.0)
    };
    let (x, y, angle) = (x + 50, y + 50, down.atan2(across).to_degrees());
    format!(
        "<path transform=\"translate({x} {y}) rotate({angle:.1})\" \
         fill=\"#1f8a4c\" fill-opacity=\".8\" d=\"{shape}\"/>\n"
    )
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::chess::Game;

    #[test]
    fn a_board_with_a_check_and_an_arrow() {
        let mut scene = Scene::of_game(&Game::parse("4k3/8/8/8/8/8/8/R3K3 w", "Ra8"), false);
        scene.arrows.push((Square::new(4, 7), Square::new(3, 6)));
        insta::assert_snapshot!(board(&scene));
    }
}
