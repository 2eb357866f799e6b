//! Whole games, with the frozen network or with scripted searches.

mod one_judge;
pub mod proofs;

use std::cell::RefCell;
use std::collections::HashSet;

use super::chances::{Mark, Scale, ScoredLine};
use super::engines::{Effort, Query};
use super::examiner::Examiner;
use super::judgement::Judgement;
use super::notes::{annotated, without_notes};
use super::report::{Summary, puzzles};
use super::*;
use crate::chess::Game;
use crate::formats::pgn::{PgnGame, Reader};
use crate::player::{EngineFault, PlayerSpec};
use crate::search::{Limits, Score};
use crate::support::StopHandle;

fn games(text: &str) -> Vec<PgnGame> {
    Reader::of_bytes(text).map(|entry| entry.unwrap().game.unwrap()).collect()
}

fn reviews_with(text: &str, nodes: u64, threads: usize, good_moves: GoodMoves) -> Vec<Review> {
    let (spec, limits) = (PlayerSpec::frozen(), Limits::new().nodes(nodes));
    let reviewer = Reviewer::new(
        &spec,
        &limits,
        threads,
        Brief { good_moves, ..Brief::default() },
        &StopHandle::new(),
    )
    .unwrap();
    let entries = Reader::of_bytes(text).map(Result::unwrap);
    let entries = entries.map(|entry| Ok((Source { file: None, game: entry.number }, entry)));
    let mut reviews = Vec::new();
    let keep = |review: Result<Review, _>, _: &_, _: &_| {
        reviews.push(review.unwrap());
        Ok(())
    };
    reviewer.review::<EngineFault>(entries, |_| {}, keep).unwrap();
    reviews
}

fn reviewed(text: &str, threads: usize) -> String {
    annotated(&reviews_with(text, 1000, threads, GoodMoves::Never)[0]).to_string()
}

/// After how many plies, and how deep.
type Search = (usize, Effort);

/// Judges a game by `score`, which is for White. The best move is always the first legal one.
fn scripted(text: &str, score: impl Fn(Search) -> i32) -> (Vec<Judgement>, Vec<Search>) {
    let (record, asked) = (games(text).remove(0), RefCell::new(Vec::new()));
    let answer = |query: &Query| {
        let (position, search) = (query.game.position(), (query.game.moves().len(), query.effort));
        let score = Score::Centipawns(score(search)).for_white(position.side_to_move());
        asked.borrow_mut().push(search);
        vec![ScoredLine::new(score, position.legal_moves()[..1].to_vec(), Scale::STANDARD)]
    };
    let ask = |queries: &[Query]| Ok(queries.iter().map(answer).collect());
    let examiner = Examiner {
        record: &record,
        ask: &ask,
        is_wanted: &|_| true,
        has_multi_pv: false,
        marks_only_moves: false,
        good_moves: GoodMoves::Never,
        pupils: &[],
    };
    (examiner.judge().unwrap().into_iter().flatten().collect(), asked.take())
}

/// Returns how many reasons there were.
fn check_proofs(reviews: &[Review]) -> usize {
    let check = |review: &Review, ply: usize, it: &Judgement| {
        let (reason, record) = (it.reason.as_ref()?, &review.game);
        let line = if reason.is_missed { &it.best } else { &it.played };
        proofs::assert_proved(
            &record.main_line.game_after(&record.start, ply - 1),
            reason,
            &line.moves,
        );
        Some(())
    };
    reviews
        .iter()
        .map(|review| review.moves().filter_map(|(ply, it)| check(review, ply, it)).count())
        .sum()
}

#[test]
fn only_doubt_deepens_a_search_and_none_is_made_twice() {
    // The first look blames Black's second move; a deeper one finds that White's was at fault too.
    let score = |search: Search| match search {
        (3, Effort::Deep) => -300,
        (4.., _) => 100,
        _ => 0,
    };
    let (judgements, asked) = scripted("1. e4 e5 2. Nf3 Nc6 3. Bc4 Bc5 *", score);
    let deeper: Vec<usize> =
        asked.iter().filter(|it| it.1 > Effort::Usual).map(|it| it.0).collect();
    assert_eq!(deeper, [3, 4, 2]);
    assert_eq!(asked[..10].iter().collect::<HashSet<_>>().len(), 10);
    let marks: Vec<_> = judgements.iter().map(|it| it.mark).collect();
    assert_eq!(marks, [None, None, Some(Mark::Blunder), Some(Mark::Blunder), None, None]);
}

#[test]
fn a_note_without_a_reason_says_who_stands_better() {
    for (scores, expected) in [
        ([120, 190], "Inaccuracy: White's advantage grows from +1.20 to +1.90."),
        ([-190, -120], "Inaccuracy: Black's advantage shrinks from -1.90 to -1.20."),
        ([0, 120], "Mistake: the game goes from level (0.00) to better for White (+1.20)."),
    ] {
        let (judgements, _) = scripted("1. e4 Nf6 *", |(ply, _)| scores[ply / 2]);
        assert_eq!(judgements[1].verdict().unwrap(), expected);
    }
}

#[test]
fn every_reason_in_careless_games_is_proved_by_its_line() {
    let careless = |seed| {
        let (mut game, mut random) = (Game::new(), crate::support::random::random_stream(seed, 0));
        while game.moves().len() < 30 && game.outcome().is_none() {
            let moves = game.position().legal_moves();
            game.push(*rand::seq::IndexedRandom::choose(&moves[..], &mut random).unwrap());
        }
        PgnGame::from_game(&game).to_string()
    };
    let text: String = (0..4).map(careless).collect();
    assert!(check_proofs(&reviews_with(&text, 400, 2, GoodMoves::Never)) >= 15);
}

/// REVIEW_NODES sets the limit, for a run as thorough as a real review.
#[test]
#[ignore = "needs SPIELMANN_TEST_DATA"]
fn every_reason_in_public_club_games_is_proved_by_its_line() {
    let text = std::fs::read_to_string(crate::test_data("club/lichess-2025.pgn")).unwrap();
    let text: String = games(&text).iter().take(30).map(PgnGame::to_string).collect();
    let nodes = std::env::var("REVIEW_NODES").map_or(300, |it| it.parse().unwrap());
    assert!(check_proofs(&reviews_with(&text, nodes, 2, GoodMoves::Never)) >= 60);
}

#[test]
fn a_puzzle_accepts_every_move_that_is_as_good() {
    let text = "[FEN \"6k1/5ppp/8/8/8/8/5PPP/RR4K1 w\"] 1. Rc1 h6 *\n\n\
        [FEN \"6k1/5ppp/8/3q4/8/2N1N3/5PPP/6K1 w\"] 1. h3 *";
    let reviews = reviews_with(text, 2000, 1, GoodMoves::ForPuzzles);
    let mut solutions =
        puzzles(&reviews[1], None, MOST_ANSWERS)[0].operands("bm").unwrap().to_vec();
    solutions.sort();
    assert_eq!(solutions, ["Ncxd5", "Nexd5"]);
    // Missing a mate in a game that stays won is no mistake, and so no puzzle.
    assert_eq!(puzzles(&reviews[0], None, MOST_ANSWERS).len(), 0);
}

#[test]
fn a_players_summary_names_what_cost_most() {
    let text = "[White \"Ann\"] [Black \"Bo\"] 1. e4 {[%clk 0:05:00]} e5 2. Qh5 {[%clk 0:04:00]} Nc6 \
        3. Qg5 {[%clk 0:00:08]} Qxg5 *\n\n\
        [White \"Cy\"] [Black \"Ann\"] 1. e4 e5 2. Nf3 Qh4 3. Nxh4 *";
    let mut summary = Summary::new(Some("ann"));
    reviews_with(text, 1000, 1, GoodMoves::Never).iter().for_each(|review| summary.add(review));
    let titles: Vec<_> = summary.tables().iter().map(|table| table.head[0]).collect();
    assert_eq!(titles, ["Player", "Colour", "Phase", "Time left", "Motif"]);
    assert_eq!(
        summary.tables()[3].rows.iter().map(|row| &row[0]).collect::<Vec<_>>(),
        ["Under 10 s", "2 to 10 min"]
    );
    let lesson = summary.profile().unwrap().work_on.remove(0);
    let mut moves: Vec<_> = lesson.examples.iter().map(|it| it.numbered_move.as_str()).collect();
    moves.sort();
    assert!(lesson.title.starts_with("Hanging pieces: 2 errors"), "{summary}");
    assert_eq!(moves, ["2... Qh4", "3. Qg5"]);
}

#[test]
fn a_second_review_on_more_threads_changes_nothing_and_the_users_notes_stay() {
    let original = "1. e4 {[%eval 0.2] mine} e5 2. Qh5! (2. Nf3 {solid}) Nc6 3. Bc4 -- \
        4. Nc3?! {[%clk 0:01:00]} Nf6 *";
    let once = reviewed(original, 1);
    assert_eq!(reviewed(&once, 3), once);
    assert_eq!(without_notes(games(&once).remove(0)).main_line, games(original)[0].main_line);
    assert!(
        once.replace('\n', " ").contains("misses mate in 1") && once.contains("Qxf7#"),
        "{once}"
    );
}

fn stripped(text: &str, command: &str) -> String {
    let mut parts = text.split(command);
    let first = parts.next().unwrap().to_owned();
    parts.fold(first, |text, part| text + part.split_once(']').unwrap().1)
}

#[test]
fn notes_do_not_double_after_another_program_has_stripped_our_commands() {
    let once = reviewed("1. e4 e5 2. Nf3 Qh4 {Bold.} 3. Nc3 Nc6 4. a3 Bc5 5. a4 *", 1);
    let counts = |text: &str| {
        ["Blunder:", "best.", "[%eval", "$4", "(", "Bold."].map(|it| text.matches(it).count())
    };
    assert!(counts(&once)[0] >= 2 && once.lines().all(|line| line.len() < 80), "{once}");
    for stripped in ["[%review", "[%"].map(|command| stripped(&once, command)) {
        assert_eq!(counts(&reviewed(&stripped, 1)), counts(&once), "{stripped}");
    }
}

#[test]
fn the_notes_of_each_version_are_taken_out() {
    let original = "1. e4 {My own words. [%clk 0:05:00]} e5 2. Nf3 Qh4 {Bold.} 3. Nc3 Nc6 \
        (3... Qd8 {Back home.}) 4. Nxh4 Bc5 5. f3 Nge7 6. Ke2 $5 O-O *\n\n\
        [FEN \"6k1/5ppp/8/8/8/8/r4PPP/1R4K1 b\"] 1... h6 2. Rb2 Ra1+ 3. Rb1 Rxb1# 0-1";
    let cleaned = |text: &str| {
        games(text).into_iter().map(|it| without_notes(it).main_line).collect::<Vec<_>>()
    };
    for fixture in [
        include_str!("../../../tests/fixtures/version-1-review.pgn"),
        include_str!("../../../tests/fixtures/version-2-review.pgn"),
    ] {
        assert_eq!(cleaned(fixture), cleaned(original));
        assert!(!format!("{:?}", cleaned(&stripped(fixture, "[%"))).contains("Blunder"));
    }
}
