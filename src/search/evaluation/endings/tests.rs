use rand::seq::{IndexedRandom, SliceRandom};
use rand::{RngExt, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;

use super::*;
use crate::chess::Square;
use crate::formats::SyzygyFiles;

fn knowledge(fen: &str) -> Knowledge {
    let position: Position = fen.parse().unwrap();
    assert_eq!(recognise(&position), recognise(&position.flipped()), "{fen}");
    recognise(&position)
}

#[test]
fn king_and_pawn_hangs_on_the_opposition_and_the_square() {
    for (fen, is_won) in [
        ("8/8/3k4/8/3K4/3P4/8/8 w", false),
        ("8/8/3k4/8/3K4/3P4/8/8 b", true),
        ("8/8/8/8/8/k7/6P1/K7 w", true),
        ("8/8/8/8/8/1k6/6P1/K7 b", false),
        // Only a rook avoids stalemate.
        ("8/k1P5/2K5/8/8/8/8/8 w", true),
        ("1k6/8/1K6/P7/8/8/8/8 w", false),
    ] {
        assert_eq!(matches!(knowledge(fen), Knowledge::Win(_)), is_won, "{fen}");
    }
}

#[test]
fn a_fortress_with_a_gap_is_left_to_the_network() {
    for fen in [
        // The bishop has the corner's shade.
        "k7/8/8/P7/8/3B4/5K2/8 w",
        // The king is past the rook; the pawn has moved.
        "6k1/3K2p1/5r2/8/8/8/8/1Q6 w",
        "8/6k1/6p1/5r2/8/3K4/8/1Q6 w",
        // The bishop can take a pawn; the king can walk round.
        "4k3/8/1p1p1p1p/1P1P1P1P/1P3P2/4B3/8/4K3 w",
        "4k3/8/1p1p4/1P1P4/8/3B4/8/4K3 w",
        // A file is open to the rook.
        "4k3/8/8/p1p1p1p1/PpPpPpP1/1P1P1P2/8/4K1R1 w",
    ] {
        assert!(knowledge(fen).apply(1000) == 1000, "{fen}");
    }
}

/// Two kings and one or two other pieces, anywhere, if that is legal.
fn random_ending(random: &mut Xoshiro256PlusPlus) -> Option<Position> {
    let mut board = ['1'; Square::COUNT];
    let others = *b"PPPNBRQpppnbrq";
    board[..2].copy_from_slice(&['K', 'k']);
    for slot in &mut board[2..random.random_range(3..=4)] {
        *slot = char::from(*others.choose(random)?);
    }
    board.shuffle(random);
    let ranks: Vec<String> = board.chunks(8).map(String::from_iter).collect();
    format!("{} {}", ranks.join("/"), ['w', 'b'].choose(random)?).parse().ok()
}

#[test]
#[ignore = "needs python-chess's data"]
fn no_rule_calls_a_win_a_draw_and_king_and_pawn_is_exact() {
    let (tables, _) = SyzygyFiles::open(crate::TEST_TABLES.as_ref());
    let (mut random, mut draws) = (Xoshiro256PlusPlus::seed_from_u64(1), 0);
    for position in (0..300_000).filter_map(|_| random_ending(&mut random)) {
        let result = || tables.result(&position).unwrap().signum();
        match recognise(&position) {
            Knowledge::Draw => {
                assert_eq!(result(), 0, "{position}");
                draws += 1;
            }
            Knowledge::Win(value) if position.role(Role::Pawn).any() => {
                assert_eq!(result(), value.signum(), "{position}");
            }
            _ => {}
        }
    }
    assert!(draws > 5000, "{draws}");
}
