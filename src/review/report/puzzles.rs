//! Mistakes as puzzles, in EPD.

use crate::chess::Epd;
use crate::review::brief::GoodMoves;
use crate::review::game::Review;
use crate::review::judgement::Judgement;

/// Within so many plies, an idea that comes up again is the same one. Its costliest error is kept.
const MEMORY: usize = 12;

/// The mistakes of this player, or of anyone, that had at most so many remedies.
pub fn puzzles(review: &Review, player: Option<&str>, most_answers: usize) -> Vec<Epd> {
    let mut chosen: Vec<(usize, &Judgement)> = Vec::new();
    for (ply, it) in review.moves_of(player) {
        let is_fit = GoodMoves::ForPuzzles.are_for(it)
            && it.good_moves.as_ref().is_some_and(|moves| moves.len() <= most_answers);
        let is_twin = |(earlier, twin): &&mut (usize, &Judgement)| {
            ply - earlier <= MEMORY && have_one_idea(twin, it)
        };
        match chosen.iter_mut().rfind(is_twin) {
            _ if !is_fit => {}
            Some(twin) => *twin = (ply, if it.loss() > twin.1.loss() { it } else { twin.1 }),
            None => chosen.push((ply, it)),
        }
    }
    chosen.into_iter().map(|(_, it)| puzzle(review, it)).collect()
}

/// The same side goes to the same square, or has to meet the same threat.
fn have_one_idea(a: &Judgement, b: &Judgement) -> bool {
    let threat = |it: &Judgement| {
        it.played
            .moves
            .get(1)
            .copied()
            .filter(|_| it.reason.as_ref().is_some_and(|it| !it.is_missed))
    };
    let is_shared = a.good_moves.iter().flatten().any(|mv| mv.to() == b.best.moves[0].to());
    a.mover() == b.mover() && (is_shared || threat(a).is_some() && threat(a) == threat(b))
}

fn puzzle(review: &Review, it: &Judgement) -> Epd {
    let (position, played) = (it.position, it.position.legal_san(it.played.moves[0]));
    let place =
        format!("{}, move {}", review.source, position.fullmove_number()).replacen('G', "g", 1);
    let best = position.san_line(&it.best.moves);
    let story = format!("{}: {played} was played; best is {best}", review.pairing());
    let mut epd = Epd::new(position).with("bm", String::new());
    epd.operations[0].operands =
        it.good_moves.iter().flatten().map(|&mv| position.legal_san(mv)).collect();
    epd.with("am", played).with("id", place).with("c0", story)
}
