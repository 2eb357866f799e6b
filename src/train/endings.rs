//! Random endings to start self-play from. Games from the opening reach few of them, and are
//! often adjudicated first.

use rand::RngExt;
use rand::seq::IndexedRandom;

use crate::chess::{Color, Piece, Position, Role, Square};
use crate::support::random::Random;

/// A side's pieces. Minor pieces and rooks are the usual ones, and make most of the fortresses.
const PIECES: [&str; 14] =
    ["", "", "N", "B", "B", "R", "R", "Q", "BN", "BB", "RB", "RN", "RR", "QB"];
/// By textbook values. Anything more is decided already.
const LARGEST_LEAD: i32 = 4;

/// A legal position in which the game goes on. It may well hold a tactic.
pub fn random_ending(random: &mut Random) -> Position {
    loop {
        if let Some(position) = arrange(random)
            && (position.material(Color::White) - position.material(Color::Black)).abs()
                <= LARGEST_LEAD
            && !position.is_insufficient_material()
            && position.count_legal_moves() > 0
        {
            return position;
        }
    }
}

fn arrange(random: &mut Random) -> Option<Position> {
    let mut board = ['1'; Square::COUNT];
    let usual_pawns = random.random_range(0..=5);
    for color in Color::ALL {
        let pawns = "P".repeat(usual_pawns + random.random_range(0..=2) - usual_pawns.min(1));
        for role in
            format!("K{}{pawns}", PIECES.choose(random)?).chars().filter_map(Role::from_letter)
        {
            // The lower of two draws, since kings and pawns are mostly on their own side.
            let ranks = if role == Role::Pawn { 1..7 } else { 0..8 };
            let rank = random.random_range(ranks.clone()).min(random.random_range(ranks));
            let square = Square::new(random.random_range(0..8), color.relative_rank(rank));
            board[square.flipped().index()] = Piece::new(color, role).letter();
        }
    }
    let ranks: Vec<String> = board.chunks(8).map(String::from_iter).collect();
    format!("{} {}", ranks.join("/"), ['w', 'b'].choose(random)?).parse().ok()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::support::random::random_stream;

    #[test]
    fn endings_are_playable_and_range_from_few_men_to_many() {
        let endings =
            Vec::from_iter((0..300).map(|index| random_ending(&mut random_stream(1, index))));
        let pieces = || endings.iter().map(|position| position.occupied().len());
        assert!(pieces().min() <= Some(4) && pieces().max() >= Some(14));
        assert!(endings.iter().all(|position| position.count_legal_moves() > 0));
    }
}
