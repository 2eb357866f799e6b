//! The marks, the good moves and the puzzles must never contradict each other.

use super::*;

const GAME: &str = "1. e4 e5 2. Qh5 Nc6 3. Bc4 Nf6 4. Qf3 Nd4 5. Qc3 Nxe4 6. Qd3 Nc5 7. Qe3 d6 *";

fn marks(text: &str) -> Vec<Option<Mark>> {
    let review = reviews_with(text, 4000, 2, GoodMoves::Never).remove(0);
    review.moves().map(|(_, it)| it.mark).collect()
}

#[test]
fn a_move_is_good_if_its_own_review_would_not_mark_it() {
    let review = reviews_with(GAME, 4000, 2, GoodMoves::ForEveryError).remove(0);
    let (mut games, mut verdicts) = (String::new(), Vec::new());
    for (_, it) in review.moves().filter(|(_, it)| it.is_error()) {
        for mv in it.position.legal_moves() {
            let game = crate::review::trial::after(&Game::from_position(it.position), mv);
            games += &PgnGame::undated(&game).to_string();
            verdicts.push(it.good_moves.as_ref().unwrap().contains(&mv));
        }
    }
    let reviews = reviews_with(&games, 4000, 2, GoodMoves::Never);
    let pairs = verdicts.iter().zip(reviews.iter().map(|it| it.judgements[0].as_ref().unwrap()));
    let count =
        |test: fn(bool, &Judgement) -> bool| pairs.clone().filter(|&(&a, b)| test(a, b)).count();
    assert!(count(|is_good, _| is_good) >= 5 && count(|is_good, _| !is_good) >= 50);
    assert_eq!(count(|is_good, it| is_good && it.mark >= Some(Mark::Mistake)), 0);
    assert!(20 * count(|is_good, it| !is_good && !it.is_error()) < count(|is_good, _| !is_good));
}

#[test]
fn every_sound_defence_is_accepted() {
    let text = "[FEN \"r1bqkbnr/pppp1ppp/2n5/4p2Q/2B1P3/8/PPPP1PPP/RNB1K1NR b KQkq\"] 1... Nf6 *";
    let review = reviews_with(text, 30_000, 2, GoodMoves::ForEveryError).remove(0);
    let it = review.judgements[0].as_ref().unwrap();
    let good = Vec::from_iter(it.good_moves.iter().flatten().map(|&mv| it.position.legal_san(mv)));
    assert_eq!(["g6", "Qe7", "d6"].map(|san| good.contains(&san.to_owned())), [true, true, false]);
}

#[test]
fn a_game_goes_on_past_a_draw_that_nobody_claimed() {
    let text = "[FEN \"1k1r4/1pp5/p7/8/8/P7/1PP5/1K2R3 w - - 99 70\"] 70. Re2 Rd7 71. Rd2 Rxd2 *";
    assert_eq!(marks(text)[..3], [None, None, Some(Mark::Blunder)]);
}

#[test]
fn no_move_in_a_lost_game_is_a_mistake_or_a_puzzle() {
    let text = "[FEN \"8/2p1k3/2n4R/p7/1p6/PPP5/KR6/8 b\"] 1... Kf7 2. Rxc6 *";
    let review = reviews_with(text, 4000, 1, GoodMoves::ForEveryError).remove(0);
    assert!(review.judgements[0].as_ref().unwrap().mark <= Some(Mark::Inaccuracy));
    assert_eq!(puzzles(&review, None, usize::MAX), []);
}

#[test]
fn a_puzzle_has_few_answers_and_its_idea_is_set_once() {
    // The queen can be saved in many ways, and is left to be taken three times.
    let text = "1. e4 e5 2. Nf3 Qh4 3. a3 a6 4. b3 b6 5. c3 c6 *";
    for good_moves in [GoodMoves::ForPuzzles, GoodMoves::ForEveryError] {
        let found = puzzles(&reviews_with(text, 2000, 2, good_moves)[0], None, MOST_ANSWERS);
        let answers = Vec::from_iter(found.iter().map(|it| it.operands("bm").unwrap().join(" ")));
        assert_eq!(answers.iter().filter(|it| *it == "Nxh4").count(), 1, "{answers:?}");
        assert!(answers.iter().all(|it| it.split(' ').count() <= MOST_ANSWERS), "{answers:?}");
    }
}

#[test]
fn a_line_with_a_further_error_proves_nothing() {
    let game = Game::parse("startpos", "e4 e5 Bc4");
    let line = |centipawns, moves: &str| {
        let whole = Game::parse("startpos", &format!("e4 e5 Bc4 {moves}"));
        ScoredLine::new(Score::Centipawns(centipawns), whole.moves()[3..].to_vec(), Scale::STANDARD)
    };
    for (end_score, has_reason) in [(200, true), (600, false)] {
        let (best, played) =
            (line(0, "Nf6 d3 c6 Nf3 d5 Bb3 Bd6"), line(-200, "Bb4 c3 Nf6 cxb4 O-O d3 d6"));
        let (position, accuracy, mark) =
            (*game.position(), Default::default(), Some(Mark::Blunder));
        let mut it =
            Judgement { position, best, played, mark, reason: None, accuracy, good_moves: None };
        let answer = |query: &Query| {
            let score =
                Score::Centipawns(end_score).for_white(query.game.position().side_to_move());
            vec![ScoredLine::new(score, Vec::new(), Scale::STANDARD)]
        };
        let errors = &mut [explainer::Error::new(game.clone(), &mut it)];
        explainer::explain(errors, false, &|queries| Ok(queries.iter().map(answer).collect()))
            .unwrap();
        assert_eq!(it.verdict().unwrap().contains("loses the bishop"), has_reason, "{it:?}");
    }
}

#[test]
fn what_to_work_on_is_ranked_as_shown_with_each_example_once() {
    let game = "[White \"Ann\"] 1. e4 {[%clk 0:00:09]} e5 2. Qg4 {[%clk 0:00:08]} d5 3. a3 {[%clk 0:00:07]} Bxg4 \
        4. Be2 {[%clk 0:01:00]} Bxe2 5. a4 {[%clk 0:01:00]} Bh5 *\n\n";
    let review = reviews_with(game, 1000, 1, GoodMoves::Never).remove(0);
    let mut summary = Summary::new(Some("Ann"));
    summary.add(&review);
    let lessons = summary.profile().unwrap().work_on;
    let points = |title: &str| title.split(", ").nth(1)?.split(' ').next()?.parse::<i32>().ok();
    assert!(lessons.is_sorted_by_key(|it| -points(&it.title).unwrap()), "{summary}");
    let examples = Vec::from_iter(lessons.iter().flat_map(|it| &it.examples).map(|it| it.ply));
    assert!(
        !examples.is_empty() && HashSet::<&usize>::from_iter(&examples).len() == examples.len()
    );
    let has_openings =
        |summary: &Summary| summary.tables().iter().any(|it| it.head[0] == "Opening");
    assert!(!has_openings(&summary));
    (0..4).for_each(|_| summary.add(&review));
    assert!(has_openings(&summary));
}
