//! The search as a whole: its moves, repetitions, and the endings and mates that it must get right.

use std::assert_matches;
use std::time::{Duration, Instant};

use proptest::prelude::*;

use super::ordering::picker::{MovePicker, PickerBuffer};
use super::searcher::Search;
use super::tree::node::Node;
use super::*;
use crate::chess::tests::{random_games, seeded};
use crate::chess::{Game, Position};
use crate::nnue::tests::frozen;
use crate::nnue::{Network, Simd};

fn with_search<T>(
    network: &Network,
    game: &Game,
    limits: &Limits,
    job: impl FnOnce(&mut Search) -> T,
) -> T {
    let tt = TranspositionTable::new(4).unwrap().into();
    let task = Task::new(game, limits.clone(), network.clone().into(), tt);
    job(&mut Searcher::new(Simd::fastest(), 0, Corrections::new().into()).begin(&task))
}

fn score(network: &Network, game: &Game, limits: &Limits) -> Score {
    let result = with_search(network, game, limits, |search| search.deepen(None));
    Score::from_value(result.unwrap().value, game.position())
}

proptest! {
    #![proptest_config(seeded(30))]

    #[test]
    fn the_picker_gives_each_legal_move_exactly_once(game in random_games(), choice: usize) {
        with_search(&frozen(), &game, &Limits::new(), |search| {
            for (ply, position) in game.positions().iter().enumerate() {
                let mut legal = position.legal_moves();
                let hash_move = legal.get(choice % (legal.len() + 3)).copied();
                // A killer comes from another position, and may be illegal or noisy here.
                let killer = game.moves().get(ply + choice % 3).copied();
                search.stack[0].threats = position.threats();
                let node = Node::new(position, 0, 1, 0, 1);
                let mut buffer = PickerBuffer::new();
                let mut picker = MovePicker::all(&mut buffer, hash_move, killer);
                let mut given = Vec::from_iter(std::iter::from_fn(|| picker.next(search, &node)));
                [&mut given, &mut legal].into_iter().for_each(|it| it.sort_by_key(|mv| mv.bits()));
                assert_eq!(given, legal, "{position}");
            }
        });
    }

    #[test]
    fn checks_are_foreseen(game in random_games()) {
        for position in game.positions() {
            let is_plain = |mv: &crate::chess::Move| mv.is(crate::chess::MoveKind::Normal);
            for mv in position.legal_moves().into_iter().filter(is_plain) {
                let is_direct = position.after(mv).checkers().contains(mv.to());
                prop_assert_eq!(position.is_direct_check(mv), is_direct);
                let is_quiet_piece = position.non_pawn_pieces(position.side_to_move()).contains(mv.from()) && !position.is_noisy(mv);
                prop_assert!(!(is_direct && is_quiet_piece) || position.has_quiet_check());
            }
        }
    }
}

fn events_of_a_search_begun(ago: Duration) -> Vec<SearchEvent> {
    let mut events = Vec::new();
    // Sharp enough that some value falls outside its aspiration window.
    let game = Game::parse("r3k2r/p1ppqpb1/bn2pnp1/3PN3/1p2P3/2N2Q1p/PPPBBPPP/R3K2R w KQkq", "");
    with_search(&frozen(), &game, &Limits::new().depth(12), |search| {
        let task = Task { started: Instant::now() - ago, ..search.task.clone() };
        let mut searcher = Searcher::new(Simd::fastest(), 0, Corrections::new().into());
        searcher.search(&task, Some(&mut |event| events.push(event)));
    });
    events
}

#[test]
fn only_a_long_search_tells_its_current_move_and_its_bounds() {
    let early = events_of_a_search_begun(Duration::ZERO);
    assert_matches!(&early[..2], [SearchEvent::Line(_), SearchEvent::Line(_)]);
    let late = events_of_a_search_begun(root::reporting::QUIET_TIME);
    for (event, place) in late[..20].iter().zip(1..) {
        assert!(
            matches!(*event, SearchEvent::CurrentMove { depth: 1, number, .. } if number == place)
        );
    }
    let is_bound =
        |it: &SearchEvent| matches!(it, SearchEvent::Bound(it) if it.bound != Bound::Exact);
    assert!(late.iter().any(is_bound));
}

/// Black is a queen down, and can only hope to repeat.
const LOST: &str = "6k1/5ppp/2n5/8/8/8/5PPP/3Q2K1 w";

#[test]
fn a_position_of_the_game_must_stand_three_times() {
    let after = |moves| score(&frozen(), &Game::parse(LOST, moves), &Limits::new().depth(4));
    let there_and_back = "Kh1 Kh8 Kg1";
    assert_matches!(after(there_and_back), Score::Centipawns(..-100) | Score::Mate(..0));
    assert_eq!(after(&format!("{there_and_back} Kg8 {there_and_back}")), Score::Centipawns(0));
}

#[test]
fn a_perpetual_check_saves_a_lost_game() {
    let game = Game::parse("6k1/6p1/8/7Q/8/8/qrr5/7K w", "");
    assert_eq!(score(&frozen(), &game, &Limits::new().depth(9)), Score::Centipawns(0));
}

#[test]
fn a_repetition_is_seen_coming_but_not_across_a_null_move() {
    let game = Game::parse(LOST, "h3 h6 Kh1 Kh8 Kh2 Kg8");
    let [.., first, _, _, _, last] = game.positions() else { unreachable!() };
    assert!(!last.reaches_in_one(first.key()));
    let game = Game::parse(LOST, "h3 h6 Kh1 Kh8 Kg1 Kg8");
    with_search(&frozen(), &game, &Limits::new(), |search| {
        assert!(search.is_draw(game.position(), 5) && !search.is_draw(game.position(), 4));
        search.keys_before_null_move = 1;
        assert!(!search.is_draw(game.position(), 5));
    });
    let game = Game::parse(LOST, "h3 h6 Kh1 Kh8 Kg1");
    with_search(&frozen(), &game, &Limits::new(), |search| {
        assert!(search.can_repeat(game.position(), 4) && !search.can_repeat(game.position(), 3));
    });
}

/// The position, its mirror image, and both with the colours swapped.
fn images(fen: &str) -> [Game; 4] {
    let (board, side) = fen.split_once(' ').unwrap();
    let ranks: Vec<String> = board.split('/').map(|rank| rank.chars().rev().collect()).collect();
    let [plain, mirrored]: [Position; 2] =
        [fen.parse().unwrap(), format!("{} {side}", ranks.join("/")).parse().unwrap()];
    [plain, mirrored, plain.flipped(), mirrored.flipped()].map(Game::from_position)
}

#[test]
fn textbook_draws_score_near_zero() {
    for fen in [
        // The wrong bishop, with one pawn and with two.
        "k7/8/8/P7/8/4B3/2K5/8 w",
        "8/6k1/8/7P/7P/3B4/3K4/8 w",
        // Two bishops of one shade.
        "8/8/4k3/8/6p1/3B4/2BK4/8 w",
        // A rook and a pawn against a queen.
        "6k1/6p1/5r2/8/4K3/8/8/1Q6 w",
        // Locked pawns.
        "3k4/8/p1p1p1p1/P1P1P1P1/2P3P1/4B3/8/3K4 w",
        // Rooks behind a wall.
        "2k5/8/8/1p1p1p1p/pPpPpPpP/P1P1P1P1/8/R2K3R w",
    ] {
        let found = score(&frozen(), &Game::parse(fen, ""), &Limits::new().nodes(100_000));
        assert_matches!(found, Score::Centipawns(-50..=50), "{fen}: {found}");
    }
}

#[test]
fn an_advantage_fades_while_the_search_makes_no_progress() {
    // The king is walled in, and the queen alone can only stalemate.
    let game = Game::parse("8/6q1/8/pp6/kp6/1p6/1P6/KB6 w", "");
    let found = score(&Network::frozen(), &game, &Limits::new().nodes(3_000_000));
    assert_matches!(found, Score::Centipawns(-100..=100));
}

/// A mate in five by a king's walk, while the other side can only push pawns.
const SLOW_MATE: &str = "rk6/p1r3p1/P3B1Kp/1p2B3/8/8/8/8 w";

#[test]
fn a_mate_that_overfills_the_proof_tree_is_found_in_every_image() {
    let limits = Limits { mate: Some(5), ..Limits::new().nodes(20_000_000) };
    for game in images(SLOW_MATE) {
        assert_eq!(score(&frozen(), &game, &limits), Score::Mate(5), "{}", game.position());
    }
}

#[test]
fn a_paralysed_side_is_mated_without_being_asked_for() {
    let game = Game::parse("rk6/p1r3p1/P5Kp/1p2B3/6B1/8/8/8 w", "");
    assert_eq!(score(&frozen(), &game, &Limits::new().nodes(3_000_000)), Score::Mate(5));
}
