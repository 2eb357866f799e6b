//! The rules against shakmaty as an oracle, and the cases that other programs have got wrong.

use proptest::prelude::*;
use proptest::sample::Index;
use proptest::test_runner::RngSeed;
use shakmaty::fen::Fen;
use shakmaty::san::SanPlus;
use shakmaty::{CastlingMode, Chess, EnPassantMode, Position as _};

use super::*;

pub fn seeded(cases: u32) -> ProptestConfig {
    ProptestConfig {
        cases,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    }
}

/// Random play from the standard start or one of Chess960.
pub fn random_games() -> impl Strategy<Value = Game> {
    let starts = prop_oneof![Just(518), 0..Position::CHESS960_COUNT];
    (starts, prop::collection::vec(any::<Index>(), 0..250)).prop_map(|(number, choices)| {
        let mut game = Game::from_position(Position::chess960(number));
        for choice in choices {
            let moves = game.position().legal_moves();
            if !moves.is_empty() {
                game.push(*choice.get(&moves));
            }
        }
        game
    })
}

pub fn oracle(position: &Position) -> Chess {
    position.to_string().parse::<Fen>().unwrap().into_position(CastlingMode::Chess960).unwrap()
}

/// Each move in coordinates and in SAN, and the FEN after it.
fn described_moves(position: &Chess) -> impl Iterator<Item = [String; 3]> {
    position.legal_moves().into_iter().map(|mv| {
        let mut next = position.clone();
        let san = SanPlus::from_move_and_play_unchecked(&mut next, mv);
        let fen = Fen::from_position(&next, EnPassantMode::Legal);
        [mv.to_uci(CastlingMode::Chess960).to_string(), san.to_string(), fen.to_string()]
    })
}

fn position(fen: &str) -> Position {
    fen.parse().unwrap()
}

fn sorted<T: Ord>(items: impl IntoIterator<Item = T>) -> Vec<T> {
    let mut items: Vec<T> = items.into_iter().collect();
    items.sort();
    items
}

proptest! {
    #![proptest_config(seeded(60))]

    #[test]
    fn moves_san_and_fen_agree_with_the_oracle(game in random_games()) {
        for position in game.positions() {
            let theirs = oracle(position);
            let ours = position.legal_moves().into_iter().map(|mv| {
                [format!("{mv:?}"), position.legal_san(mv), position.after(mv).to_string()]
            });
            prop_assert_eq!(sorted(ours), sorted(described_moves(&theirs)));
            prop_assert_eq!(position.is_insufficient_material(), theirs.is_insufficient_material());
        }
    }

    /// Equality covers the hashes, the checkers and the pins.
    #[test]
    fn a_position_that_was_played_equals_one_that_was_read(game in random_games()) {
        for played in game.positions() {
            prop_assert_eq!(*played, position(&played.to_string()));
            prop_assert_eq!(*played, played.flipped().flipped());
        }
    }

    #[test]
    fn every_spelling_reads_back(game in random_games()) {
        for (position, &mv) in game.positions().iter().zip(game.moves()) {
            let short = mv.coordinates(CastlingStyle::KingTwoSteps);
            for text in [position.legal_san(mv), format!("{mv:?}"), short.to_uppercase(), short] {
                prop_assert_eq!(position.parse_move(&text), Ok(mv));
            }
        }
    }

    #[test]
    fn generation_in_stages_and_the_test_of_one_move_agree(game in random_games()) {
        let (position, mut staged) = (game.position(), Vec::new());
        position.generate_noisy(&mut |mv: Move| staged.push((mv.bits(), true)));
        let threats = position.threats();
        position.generate_quiet(threats, &mut |mv: Move| staged.push((mv.bits(), false)));
        let accepted = (0..=u16::MAX)
            .filter_map(Move::from_bits)
            .filter(|&mv| position.is_legal(mv))
            .map(|mv| (mv.bits(), position.is_noisy(mv)));
        prop_assert_eq!(sorted(staged), sorted(accepted));
    }
}

#[test]
fn garbage_is_refused_with_a_cause() {
    for text in ["x9y0", "a0a1", "é2e4", "", "e2e4x", "e2e4qq", "O", "=", "\u{1b}[2J"] {
        assert_eq!(Position::start().parse_move(text), Err(MoveError::Unreadable(text.to_owned())));
        assert!(text.parse::<Position>().is_err() && text.parse::<Epd>().is_err());
    }
    let ambiguous = position("4k3/8/8/8/8/8/4K3/R6R w").parse_move("Rd1").unwrap_err();
    assert_eq!(ambiguous.to_string(), "'Rd1' is ambiguous: it could be Rad1 or Rhd1");
}

#[test]
fn an_illegal_en_passant_capture_does_not_hide_a_repetition() {
    let game = Game::parse(
        "8/8/8/8/kp5R/8/2P5/4K3 w - - 0 1",
        "c2c4 a4a5 e1e2 a5a4 e2e1 a4a5 e1e2 a5a4 e2e1",
    );
    assert_eq!(game.outcome(), Some(Outcome::Repetition));
}

#[test]
fn every_other_ending_is_recognised() {
    for (fen, moves, expected) in [
        ("7k/8/6K1/8/8/8/8/R7 w - - 99 80", "Ra8", Some(Outcome::Checkmate(Color::White))),
        ("7k/8/6K1/8/8/8/8/R7 w - - 99 80", "Ra7", Some(Outcome::FiftyMoves)),
        ("7k/8/8/8/8/8/8/K5Q1 w", "Qg6", Some(Outcome::Stalemate)),
        ("5b1k/8/8/8/8/8/8/K1B5 w", "", Some(Outcome::InsufficientMaterial)),
        ("4b2k/8/8/8/8/8/8/K1B5 w", "", None),
    ] {
        assert_eq!(Game::parse(fen, moves).outcome(), expected, "{fen}");
    }
}

#[test]
fn a_king_step_is_not_taken_for_castling() {
    let after = |text| Game::parse("4k3/8/8/8/8/8/8/5K1R w H - 0 1", text).position().to_string();
    assert_eq!(
        [after("f1g1"), after("f1h1")],
        ["4k3/8/8/8/8/8/8/6KR b - - 1 1", "4k3/8/8/8/8/8/8/5RK1 b - - 1 1"]
    );
}

#[test]
fn q_names_the_outer_rook_and_a_file_the_inner() {
    let rook = |right| {
        position(&format!("4k3/8/8/8/8/8/8/RR2K3 w {right} - 0 1"))
            .castling_rooks()
            .lowest()
            .to_string()
    };
    assert_eq!([rook("Q"), rook("B")], ["a1", "b1"]);
}

#[test]
fn too_many_pieces_are_refused() {
    let crowd = "4k3/pppppppp/pppppppp/8/8/PPPPPPPP/PPPPPPPP/4K3 w - - 0 1";
    assert_eq!(crowd.parse::<Position>(), Err(FenError::TooManyMen(Color::White, 17)));
}

#[test]
fn epd_keeps_semicolons_in_strings_and_reads_counters_either_way() {
    let line = "6k1/5ppp/8/8/8/8/8/R3K3 w - - bm Ra8#; c0 \"one; two\";";
    let epd: Epd = line.parse().unwrap();
    assert_eq!((epd.operations.len(), epd.to_string().as_str()), (2, line));
    for counters in ["97 90;", "hmvc 97; fmvn 90;"] {
        let epd: Epd = format!("8/8/8/4k3/8/8/8/R3K3 w - - {counters}").parse().unwrap();
        assert_eq!(epd, Epd::new(position("8/8/8/4k3/8/8/8/R3K3 w - - 97 90")));
    }
}

#[test]
fn a_bishop_named_by_its_rank_is_not_the_piece_on_the_b_file() {
    let position: Position = "4k3/8/8/8/8/BQ6/8/B3K3 w".parse().unwrap();
    let read = |text| position.legal_san(position.parse_move(text).unwrap());
    assert_eq!([read("B3b2"), read("b3b2"), read("B3B2")], ["B3b2", "Qb2", "Qb2"]);
}
