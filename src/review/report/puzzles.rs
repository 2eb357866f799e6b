//! Mistakes as puzzles, in EPD.

use crate::chess::Epd;
use crate::review::game::Review;
use crate::review::judgement::Judgement;

/// The positions in which this player, or anyone, missed a clear remedy.
pub fn puzzles<'a>(review: &'a Review, player: Option<&'a str>) -> impl Iterator<Item = Epd> {
    let puzzle = |it: &Judgement| {
        let position = it.position;
        let place =
            format!("{}, move {}", review.source, position.fullmove_number()).replacen('G', "g", 1);
        let story = format!(
            "{}: {} was played; best is {}",
            review.pairing(),
            position.legal_san(it.played.moves[0]),
            position.san_line(&it.best.moves)
        );
        let mut epd = Epd::new(position).with("bm", String::new());
        epd.operations[0].operands =
            it.good_moves.iter().map(|&mv| position.legal_san(mv)).collect();
        epd.with("id", place).with("c0", story)
    };
    review.moves_of(player).filter(|(_, it)| it.is_puzzle).map(move |(_, it)| puzzle(it))
}
