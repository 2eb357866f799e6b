//! Matches of many engines, resuming, and ratings.

use std::collections::BTreeSet;
use std::fs;
use std::path::Path;

use serde_json::{Value, json};

use crate::running::{Running, wait_until};
use crate::{Run, SPIELMANN, run_in};

/// In the arguments, `@` is Spielmann.
pub fn play(folder: &Path, arguments: &str) -> Run {
    run_in(folder, &format!("match {}", arguments.replace('@', SPIELMANN)), "")
}

pub fn json_of(run: &Run) -> Value {
    serde_json::from_str(&run.stdout).unwrap_or_else(|_| panic!("{run:?}"))
}

pub fn saved(folder: &Path) -> String {
    fs::read_to_string(folder.join("f.pgn")).unwrap_or_default()
}

pub fn tags(pgn: &str, name: &str) -> Vec<String> {
    let start = format!("[{name} \"");
    let values = pgn.lines().filter_map(|line| line.strip_prefix(&start)?.strip_suffix("\"]"));
    values.map(str::to_owned).collect()
}

const THREE: &str = "--engine cmd=@ name=Ann nodes=300 --engine cmd=@ name=Bo nodes=100 \
    --engine cmd=@ name=Cy depth=1 --json";

#[test]
fn a_round_robin_that_is_killed_and_resumed_ends_as_an_unbroken_one() {
    let folder = tempfile::tempdir().unwrap();
    let (folder, arguments) = (folder.path(), format!("{THREE} --games 8 --pgn f.pgn --resume"));
    for games in [2, 8] {
        let running = Running::start(folder, &format!("match {}", arguments.replace('@', "$0")));
        wait_until(|| tags(&saved(folder), "Round").len() >= games);
        drop(running);
    }
    let resumed = json_of(&play(folder, &arguments));
    assert_eq!(resumed, json_of(&play(folder, &format!("{THREE} --games 8"))));
    let rounds = tags(&saved(folder), "Round");
    assert_eq!((rounds.len(), BTreeSet::from_iter(&rounds).len()), (24, 24));
    assert_eq!(
        json_of(&run_in(folder, "ratings f.pgn --json", ""))["standings"],
        resumed["standings"]
    );
    assert!(resumed["standings"].as_array().unwrap().iter().all(|it| it["games"] == 16));
}

#[test]
fn after_a_power_cut_only_the_torn_game_is_played_again() {
    let folder = tempfile::tempdir().unwrap();
    let (folder, arguments) =
        (folder.path(), "@ @ --nodes 50 --games 4 --sprt 0,5 --pgn f.pgn --json");
    let (first, whole) = (json_of(&play(folder, arguments)), saved(folder));
    fs::write(folder.join("f.pgn"), format!("{}\0\0\0", &whole[..whole.len() - 40])).unwrap();
    assert_eq!(json_of(&play(folder, &format!("{arguments} --resume"))), first);
    assert!(saved(folder).starts_with(&whole[..whole.rfind("[Event").unwrap()]));
    assert_eq!(tags(&saved(folder), "Round"), ["1.1", "1.2", "2.1", "2.2"]);
}

#[test]
fn other_settings_are_refused_and_a_repeat_is_announced() {
    let folder = tempfile::tempdir().unwrap();
    let folder = folder.path();
    let write_wrapper = |line: &str| {
        crate::scripted::write_engine(folder, "e", &["Hash type spin min 1 max 64"], line);
    };
    write_wrapper("go*) exit;;");
    let with = |more: &str| play(folder, &format!("./e ./e --pgn f.pgn {more}"));
    assert!(!with("--nodes 5 --games 4").stderr.contains("--resume"));
    let before = saved(folder);
    for (more, cause) in [
        ("--nodes 6", "the limits (nodes=5 then, nodes=6 now)"),
        ("--nodes 5 --seed 2 --sprt 0,5", "the seed (1 then, 2 now), and in the sprt"),
        ("--nodes 5 --option-b Hash=2", "options"),
        ("--nodes 5 --resign score=900", "adjudication"),
        ("--nodes 5 --games 2", "more games than --games"),
        ("--nodes 5 ./e", "names"),
    ] {
        let run = with(&format!("{more} --resume"));
        assert!(run.code == Some(1) && run.stderr.contains(cause), "{run:?}");
    }
    assert_eq!(saved(folder), before);
    let longer = json_of(&with("--nodes 5 --games 6 --resume --json"));
    assert_eq!((&longer["forfeits"], tags(&saved(folder), "Round").len()), (&json!([3, 3]), 6));
    assert!(with("--nodes 5 --games 2").stderr.contains("already holds 2 games of this match"));
    write_wrapper("go*) exit 1;;");
    assert!(with("--nodes 5 --resume").stderr.contains("an engine's program"));
}

#[test]
fn a_gauntlet_takes_engines_in_order_and_gives_time_odds() {
    let folder = tempfile::tempdir().unwrap();
    let arguments = "--engine cmd=@ name=Hero tc=90+1 --gauntlet @ --engine @ name=Last \
        --each depth=1 --clock 60 --games 2 --pgn f.pgn";
    let run = play(folder.path(), arguments);
    assert!(run.stdout.contains("Points against") && run.stdout.contains("4 games"), "{run:?}");
    let pgn = saved(folder.path());
    assert_eq!(tags(&pgn, "White")[2..], ["Hero", "Last"]);
    assert_eq!(tags(&pgn, "WhiteTimeControl"), ["90+1", "60", "90+1", "60"]);
}

#[test]
fn mistaken_engines_are_bad_usage() {
    for (arguments, cause) in [
        ("@", "two engines or more"),
        ("@ --engine name=A", "engine 2 needs cmd="),
        ("@ --engine cmd=@ node=5", "'node=5': an engine's settings are"),
        ("@ --engine cmd=@ tc=fast", "'tc=fast': expected seconds"),
        ("@ @ @ --sprt 0,5", "two engines, and no more"),
        ("@ @ --draw moves=3", "not 'moves'"),
    ] {
        let run = play(".".as_ref(), arguments);
        assert!(run.code == Some(2) && run.stderr.contains(cause), "{run:?}");
    }
}

#[test]
fn ratings_come_from_several_files_and_name_what_they_leave_out() {
    let folder = tempfile::tempdir().unwrap();
    let game = |white, black, end| format!("[White \"{white}\"]\n[Black \"{black}\"]\n\n{end}\n\n");
    let games = [game("Ann", "Bo", "1-0"), game("Bo", "Ann", "1/2-1/2"), game("Ann", "Bo", "*")];
    fs::write(folder.path().join("a.pgn"), games.concat()).unwrap();
    let more = game("Cy", "Ann", "1-0") + &game("Cy", "Bo", "1. e5 1-0");
    let run = run_in(folder.path(), "ratings a.pgn - --anchor Bo=1500 --json", &more);
    assert!(run.code == Some(3) && run.stderr.contains("a.pgn: games left out"), "{run:?}");
    let result = json_of(&run);
    let rows = result["standings"].as_array().unwrap().iter();
    let rows: Vec<Value> =
        rows.map(|it| json!([it["name"], it["games"], it["score"], it["elo"]])).collect();
    assert_eq!(
        json!(rows),
        json!([["Cy", 1, 1.0, null], ["Ann", 3, 0.5, 1690.85], ["Bo", 2, 0.25, 1500.0]])
    );
    assert!(run_in(folder.path(), "ratings a.pgn --anchor Di", "").stderr.contains("named 'Di'"));
}
