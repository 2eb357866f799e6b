use rand::RngExt;

use super::*;
use crate::arena::tally::expected_score;
use crate::arena::tally::tests::random_game;
use crate::chess::{Color, Verdict};
use crate::formats::pgn::Reader;
use crate::support::random::random_stream;

fn read(pgn: &str) -> Results {
    let mut results = Results::default();
    for entry in Reader::of_bytes(pgn) {
        results.add_record(&entry.unwrap().game.unwrap());
    }
    results
}

/// From words such as `A>B` and `A=B`.
fn results_of(games: &str) -> Results {
    let game = |word: &str| {
        let (white, black) = word.split_once(['>', '=']).unwrap();
        let result = if word.contains('=') { "1/2-1/2" } else { "1-0" };
        format!("[White \"{white}\"] [Black \"{black}\"] {result}\n\n")
    };
    read(&games.split_whitespace().map(game).collect::<String>())
}

fn ratings_of(games: &str, anchor: Option<Anchor>) -> String {
    let text = |it: &Standing| match it.elo.zip(it.group) {
        Some((elo, group)) => format!("{} {elo:.0} in {group}", it.name),
        None => it.name.clone(),
    };
    results_of(games)
        .ratings(anchor.as_slice())
        .standings
        .iter()
        .map(text)
        .collect::<Vec<_>>()
        .join(", ")
}

#[test]
fn ratings_follow_the_odds_and_the_anchor() {
    // Odds of 3 to 1 are 191 Elo.
    let games = "B>C B=C A>B A>B A>B B>A";
    assert_eq!(ratings_of(games, None), "A 191 in 1, B 0 in 1, C -191 in 1");
    let anchor = Some(Anchor { player: 1, elo: 2000.0 });
    assert_eq!(ratings_of(games, anchor), "A 2382 in 1, B 2191 in 1, C 2000 in 1");
    assert_eq!(results_of(games).ratings(anchor.as_slice()).standings[2].elo_margin, Some(0.0));
}

#[test]
fn perfect_scores_get_no_rating_and_strangers_get_groups_of_their_own() {
    assert_eq!(ratings_of("B>Zero A=B Top>B", None), "Top, A 0 in 1, B 0 in 1, Zero");
    assert_eq!(ratings_of("A=B X=Y Y>A", None), "X 0 in 1, Y 0 in 1, A 0 in 2, B 0 in 2");
    assert_eq!(ratings_of("A=B X=Y", None), "A 0 in 1, B 0 in 1, X 0 in 2, Y 0 in 2");
    let results = results_of("A>B B=C");
    assert!(results.ratings(&[Anchor { player: 0, elo: 9.0 }]).anchor_warning().is_some());
}

#[test]
fn a_few_draws_are_no_certainty() {
    assert!(results_of("A=B B=A").ratings(&[]).standings[0].elo_margin.unwrap() > 100.0);
}

#[test]
fn a_long_ladder_of_lopsided_results_is_fitted() {
    let rung = |it: usize| format!("{it}>{0} ", it + 1).repeat(10) + &format!("{}>{it} ", it + 1);
    let results = results_of(&(0..100).map(rung).collect::<String>());
    let standings = results.ratings(&[]).standings;
    assert_eq!((standings[0].elo, standings[100].elo), (Some(20_000.0), Some(-20_000.0)));
}

#[test]
fn identical_games_count_once_but_bare_results_do_not() {
    let game = |white, moves| format!("[White \"{white}\"] [Black \"B\"] {moves} 0-1\n\n");
    let games =
        [game("A", "1. f3 e5 2. g4 Qh4#"), game("C", "1. f3 e5 2. g4 Qh4#"), game("A", "1. e4")];
    let results = read(&(games.concat().repeat(3) + &game("?", "") + &game("B", "")));
    assert_eq!((results.games, results.distinct_games), (9, 5));
}

#[test]
fn several_anchors_hold_and_tie_their_groups_together() {
    let results = results_of("A>B B>C X=Y");
    let anchors =
        [(0, 2400.0), (2, 2000.0), (3, 1500.0)].map(|(player, elo)| Anchor { player, elo });
    let standings = results.ratings(&anchors).standings;
    let elos = Vec::from_iter(standings.iter().map(|it| (it.elo.unwrap(), it.group.unwrap())));
    assert_eq!(elos, [2400.0, 2200.0, 2000.0, 1500.0, 1500.0].map(|elo| (elo, 1)));
    assert!(standings[0].elo_margin == Some(0.0) && standings[1].elo_margin > Some(100.0));
}

#[test]
fn the_same_game_is_a_repeat_only_in_one_event_and_on_one_day() {
    let distinct = |tags: [&str; 2]| {
        let game = |tags| format!("{tags} [White \"A\"] [Black \"B\"] 1. g4 e6 2. f3 Qh4# 0-1\n\n");
        read(&tags.map(game).concat()).distinct_games
    };
    assert_eq!(distinct(["[Date \"2020.01.01\"]"; 2]), 1);
    assert_eq!(distinct(["[Date \"2020.01.01\"]", "[Date \"2020.01.02\"]"]), 2);
    assert_eq!(distinct(["[Event \"Blitz\"]", "[Event \"Rapid\"]"]), 2);
    let ours = ["1", "2"].map(|day| format!("[Date \"{day}\"] [SpielmannMatch \"version:1\"]"));
    assert_eq!(distinct([&ours[0], &ours[1]]), 1);
}

#[test]
fn spellings_of_a_name_are_one_player_unless_they_have_met() {
    let mut results = results_of("Réti,R>Bo Bo>RÉTI\u{ff0c}r Bo=Re\u{301}ti,R sf>SF SF=Bo");
    let notes = results.merge_spellings();
    assert!(notes.len() == 1 && notes[0].starts_with("counted as one player: 'Réti,R', 'RÉTI"));
    assert_eq!(results.names(), ["Réti,R", "Bo", "sf", "SF"]);
    assert_eq!((results.player(" réti,  r"), results.between(0, 1)), (Some(0), Some([1, 1, 1])));
}

/// The share of the error bars that hold the truth. Openings favour one colour by up to `bias`.
fn coverage(players: usize, rounds: u64, draws: f64, bias: f64, anchor: Option<usize>) -> f64 {
    let names: Vec<String> = (0..players).map(|player| player.to_string()).collect();
    let (mut held, mut bars) = (0, 0);
    for trial in 0..4000 / players as u64 {
        let (mut random, mut results) = (random_stream(7, trial), Results::among(&names));
        let truth: Vec<f64> = (0..players).map(|_| random.random_range(-60.0..60.0)).collect();
        for pair in crate::arena::Schedule::round_robin(players, rounds).pairs_from(0) {
            let shift = bias * random.random_range(-1.0..1.0);
            for [white, black] in pair.seatings() {
                let score = expected_score(truth[white] - truth[black]) + shift;
                let verdicts =
                    [Verdict::Win(Color::Black), Verdict::Draw, Verdict::Win(Color::White)];
                let verdict = verdicts[usize::from(random_game(score, draws, &mut random))];
                let pair_key = (bias > 0.0).then_some(pair.number);
                results.add([white, black], GameResult { verdict, fingerprint: None, pair_key });
            }
        }
        let origin = anchor.map_or(truth.iter().sum::<f64>() / players as f64, |it| truth[it]);
        let ratings = results.ratings(anchor.map(|player| Anchor { player, elo: 0.0 }).as_slice());
        for standing in ratings.standings.iter().filter(|it| Some(it.player) != anchor) {
            let error = standing.elo.unwrap() - (truth[standing.player] - origin);
            held += u32::from(error.abs() <= standing.elo_margin.unwrap());
            bars += 1;
        }
    }
    f64::from(held) / f64::from(bars)
}

#[test]
fn error_bars_hold_the_truth_nineteen_times_in_twenty() {
    for (players, rounds, draws, bias, anchor) in [
        (2, 50, 0.5, 0.0, None),
        (4, 5, 0.3, 0.0, None),
        (4, 25, 0.2, 0.2, Some(0)),
        (8, 5, 0.6, 0.0, Some(3)),
        (30, 1, 0.2, 0.2, None),
    ] {
        let share = coverage(players, rounds, draws, bias, anchor);
        println!("{players} players, {rounds} rounds: {share:.3}");
        assert!((0.93..=0.97).contains(&share), "{players} players, {rounds} rounds: {share}");
    }
}
