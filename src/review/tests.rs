use super::examiner::Judgement;
use super::*;
use crate::chess::tests::oracle;
use crate::formats::pgn::PgnGame;
use crate::formats::pgn::Reader;
use crate::player::{EngineFault, PlayerSpec};
use crate::review::reasons::Reason;
use crate::search::Limits;
use crate::support::StopHandle;

fn reviews(text: &[u8], games: usize, threads: usize) -> Vec<Review> {
    let mut reviewer = Reviewer::new(
        &PlayerSpec::default(),
        &Limits::new().nodes(4000),
        threads,
        &StopHandle::new(),
    )
    .unwrap();
    let (entries, mut reviews) =
        (Reader::of_bytes(text).take(games).map(|entry| Ok(entry.unwrap())), Vec::new());
    reviewer
        .review::<EngineFault>(
            entries,
            || {},
            |review, _| {
                reviews.push(review.unwrap());
                Ok(())
            },
        )
        .unwrap();
    reviews
}

fn last_note(text: &str) -> String {
    reviews(text.as_bytes(), 1, 1)[0].judgements.last().unwrap().as_ref().unwrap().note().unwrap()
}

/// Replays the line behind each reason with shakmaty, and returns how many there were.
fn check_proofs(reviews: &[Review]) -> usize {
    use shakmaty::{Chess, Position as _, uci::UciMove};
    let with_reason = reviews
        .iter()
        .flat_map(Review::by_player)
        .filter_map(|(_, it)| Some((it, it.reason.as_ref()?)));
    let check = |&(judgement, reason): &(&Judgement, &Reason)| {
        let start = oracle(&judgement.position);
        let line = if reason.rests_on_refutation() {
            &judgement.played.line
        } else {
            &judgement.best.line
        };
        let end = line.iter().fold(start.clone(), |position, mv| {
            let mv = format!("{mv:?}").parse::<UciMove>().unwrap().to_move(&position).unwrap();
            position.play(mv).unwrap()
        });
        let worth = |role: shakmaty::Role| [1, 3, 3, 5, 9, 0][role as usize - 1];
        let lead = |position: &Chess| -> i32 {
            position
                .board()
                .iter()
                .map(
                    |(_, man)| {
                        if man.color == start.turn() { worth(man.role) } else { -worth(man.role) }
                    },
                )
                .sum()
        };
        let sum = |roles: &[crate::chess::Role]| roles.iter().map(|role| role.pawns()).sum::<i32>();
        let (gain, plies) = (lead(&end) - lead(&start), line.len() as i32);
        let is_proved = match reason {
            Reason::AllowsMate(moves) => end.is_checkmate() && plies == 2 * moves,
            Reason::MissesMate(moves) => end.is_checkmate() && plies == 2 * moves - 1,
            Reason::AllowsDraw(outcome) => {
                end.is_stalemate() == (*outcome == crate::Outcome::Stalemate) && !end.is_checkmate()
            }
            Reason::Loses { trade, .. } => {
                gain < 0 && gain == sum(&trade.taken) - sum(&trade.given)
            }
            Reason::MissesGain(trade) => gain > 0 && gain == sum(&trade.given) - sum(&trade.taken),
            Reason::MissesRecapture(square) => gain > 0 && line[0].to() == *square,
        };
        assert!(is_proved, "{reason} in {} by {line:?}", judgement.position);
    };
    with_reason.inspect(check).count()
}

#[test]
fn errors_are_explained_in_words() {
    for (game, expected) in [
        ("1. f3 e5 2. g4", "Blunder: allows mate in 1."),
        ("1. e4 e5 2. Bc4 Nc6 3. Qh5 Nf6 4. Qe2", "Blunder: misses mate in 1. Qxf7# was best."),
        ("1. e4 e5 2. Nf3 Qh4 3. Nc3", "Blunder: misses a chance to win the queen"),
        ("[FEN \"2b1k3/pp6/8/8/8/8/PP6/3QK3 w\"] 1. Qg4", "Blunder: loses the queen on g4."),
        ("1. d4 d5 2. Nf3 Bg4 3. h3 Bxf3 4. a3", "Blunder: does not take back on f3."),
        (
            "[FEN \"r3k3/5ppp/3b4/3N4/8/8/5PPP/5RK1 b\"] 1... Bf8",
            "Blunder: loses the rook on a8 to a fork.",
        ),
        ("[FEN \"7k/8/5K2/8/8/8/P7/6Q1 w\"] 1. Qg6", "Blunder: misses mate in 1."),
        ("[FEN \"7k/8/8/8/8/8/P7/K5Q1 w\"] 1. Qg6", "Blunder: allows a draw by stalemate."),
    ] {
        let note = last_note(game);
        assert!(note.starts_with(expected), "{game}: {note}");
    }
}

#[test]
fn every_reason_in_careless_games_is_proved_by_its_line() {
    let careless = |seed| {
        let (mut game, mut random) =
            (crate::Game::new(), crate::support::random::random_stream(seed, 0));
        while game.moves().len() < 50 && game.outcome().is_none() {
            game.push(
                *rand::seq::IndexedRandom::choose(&game.position().legal_moves()[..], &mut random)
                    .unwrap(),
            );
        }
        PgnGame::from_game(&game).to_string()
    };
    assert!(
        check_proofs(&reviews((0..4).map(careless).collect::<String>().as_bytes(), 4, 2)) >= 15
    );
}

#[test]
#[ignore = "needs SPIELMANN_TEST_DATA"]
fn every_reason_in_classic_games_is_proved_by_its_line() {
    let text = std::fs::read(crate::test_data("pgn/one-line-games.pgn")).unwrap();
    assert!(check_proofs(&reviews(&text, 10, 2)) >= 4);
}

#[test]
fn a_second_review_on_more_threads_changes_nothing_and_the_users_notes_stay() {
    let original = "1. e4 {[%eval 0.2] mine} e5 2. Qh5! (2. Nf3 {solid}) Nc6 3. Bc4 -- \
        4. Nc3?! {[%clk 0:01:00]} Nf6 *";
    let once = annotated(&reviews(original.as_bytes(), 1, 1)[0]).to_string();
    let again = reviews(once.as_bytes(), 1, 3).remove(0);
    assert_eq!(annotated(&again).to_string(), once);
    assert_eq!(
        again.game.main_line,
        Reader::of_bytes(original).next().unwrap().unwrap().game.unwrap().main_line
    );
    assert!(once.contains("misses mate in 1") && once.contains("Qxf7#"), "{once}");
}

#[test]
fn notes_do_not_double_after_another_program_has_stripped_our_commands() {
    let reviewed = |text: &str| annotated(&reviews(text.as_bytes(), 1, 1)[0]).to_string();
    let once = reviewed("1. e4 e5 2. Nf3 Qh4 {Bold.} 3. Nc3 Nc6 4. a3 Bc5 5. a4 *");
    let without = |command: &str| {
        let mut parts = once.split(command);
        let first = parts.next().unwrap().to_owned();
        parts.fold(first, |text, part| text + part.split_once(']').unwrap().1)
    };
    let counts = |text: &str| {
        ["Blunder:", "best.", "[%eval", "$4", "(", "Bold."].map(|it| text.matches(it).count())
    };
    assert!(counts(&once)[0] >= 2 && once.lines().all(|line| line.len() < 80), "{once}");
    for stripped in [without("[%review"), without("[%")] {
        assert_eq!(counts(&reviewed(&stripped)), counts(&once), "{stripped}");
    }
}
