//! A game's errors, for a terminal.

use super::figures::Figures;
use crate::review::game::Review;

/// A heading, and the errors of this player or of both. `None` if the game is not the player's.
pub fn error_list(review: &Review, player: Option<&str>) -> Option<String> {
    review.sides_of(player).first()?;
    let mut text = format!("{}: {}, {}", review.source, review.pairing(), review.game.result());
    text.extend(review.opening.map(|opening| format!("\n  {opening}")));
    for (_, it) in review.moves_of(player).filter(|(_, it)| it.is_error()) {
        text += &format!("\n  {:<13} {}", it.numbered_move(), it.note()?);
        for (title, start, moves) in it.lines() {
            text += &format!("\n{:16}{title}: {}", "", start.san_line(moves));
        }
    }
    Some(text + "\n")
}

/// One sentence on both sides.
pub fn accuracies(review: &Review) -> String {
    let [white, black] = Figures::of_players(review).map(|it| it.accuracy_text());
    format!("Accuracy: White {white}, Black {black}")
}
