//! No command loses a game, whatever else writes to its file and however it ends.

use std::assert_matches;
use std::fs;
use std::path::Path;
use std::time::{Duration, Instant};

use rand::{RngExt, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;
use serde_json::Value;
use tempfile::TempDir;

use crate::run_in;
use crate::running::{Running, wait_until};

/// Far more than a review gets through before it is interrupted.
const SLOW_REVIEW: &str = "--force --json --nodes 20000 --threads 1";

fn folder_with(text: impl AsRef<[u8]>) -> TempDir {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("f.pgn"), text).unwrap();
    folder
}

fn text(folder: &Path) -> String {
    fs::read_to_string(folder.join("f.pgn")).unwrap()
}

fn names(folder: &Path) -> Vec<String> {
    let entries = fs::read_dir(folder).unwrap().map(Result::unwrap);
    let mut names: Vec<_> = entries.map(|it| it.file_name().into_string().unwrap()).collect();
    names.sort();
    names
}

/// White's name and the plies of each game, all of which must be readable.
fn games(folder: &Path) -> Vec<(String, u64)> {
    let run = run_in(folder, "replay f.pgn --list --json", "");
    assert_eq!(run.code, Some(0), "{run:?}");
    let rows = run.stdout.lines().map(|line| serde_json::from_str::<Value>(line).unwrap());
    rows.map(|it| (it["white"].as_str().unwrap().into(), it["plies"].as_u64().unwrap())).collect()
}

#[test]
fn a_match_loses_no_game_to_other_writers() {
    let folder = folder_with("");
    let folder = folder.path();
    let series = Running::start(folder, "match $0 $0 --games 40 --nodes 100 --pgn f.pgn");
    wait_until(|| !text(folder).is_empty());
    assert_eq!(run_in(folder, "play --two-players --pgn f.pgn", "e4\ne5\n").code, Some(0));
    assert_eq!(run_in(folder, "review f.pgn -o f.pgn --force --nodes 1", "").code, Some(0));
    assert_eq!((series.wait().code, games(folder).len()), (Some(0), 41));
}

#[test]
fn moves_played_during_a_review_stay_and_the_review_says_so() {
    let folder = folder_with("1. f3 e5 2. g4 d5 *\n\n".repeat(500));
    let folder = folder.path();
    let mut review = Running::start(folder, &format!("review f.pgn -o f.pgn {SLOW_REVIEW}"));
    review.expect("\"game\":2");
    assert_eq!(run_in(folder, "play --two-players --resume f.pgn --game 1", "a3\n").code, Some(0));
    review.interrupt();
    assert!(review.wait().stderr.contains("another program has changed game 1"));
    let games = games(folder);
    assert!(games.len() == 500 && games[0].1 == 5 && text(folder).contains("[%eval"));
}

#[test]
fn an_unfinished_review_never_replaces_a_fuller_file() {
    let old = "1. f3 e5 2. g4 d5 *\n\n".repeat(500);
    for (input, is_in_place) in [("- < f.pgn", true), ("g.pgn", false), ("-", false)] {
        let folder = folder_with(&old);
        let folder = folder.path();
        fs::write(folder.join("g.pgn"), &old).unwrap();
        let mut review = Running::start(folder, &format!("review {input} -o f.pgn {SLOW_REVIEW}"));
        // The pipe then stays open and silent.
        review.send("1. e4 *\n\n[Event \"next\"]\n");
        review.expect("\"game\":1");
        review.interrupt();
        let run = review.wait();
        assert_eq!((run.code, games(folder).len()), (Some(130), 500), "{run:?}");
        let kept = if is_in_place { "f.pgn" } else { "f.unfinished-1.pgn" };
        assert!(fs::read_to_string(folder.join(kept)).unwrap().contains("[%eval"));
        assert!(is_in_place || text(folder) == old && run.stderr.contains(kept), "{run:?}");
    }
}

#[test]
fn a_review_in_place_keeps_every_byte_between_the_games() {
    let between: [&[u8]; 4] = [
        b"Mes parties; \xe9t\xe9 {2020}\r\n",
        b"\r\n\r\n\r\nJ'\xe9tais fatigu\xe9.\r\n% escape\r\n\r\n1. e5  { bad } *\r\n\r\n",
        b"\r\n\r\n1. Pf3 *\r\n\r\n{ before the tags }\r\n",
        b"\r\nFin",
    ];
    let games: [&[u8]; 3] =
        [b"1. e4 *", b"[White \"R\xe9ti\"]\r\n1. Nf3 *", b"[Site \"x\"] 1. d4 *"];
    let parts = [between[0], games[0], between[1], games[1], between[2], games[2], between[3]];
    let folder = folder_with(parts.concat());
    let mut versions = Vec::new();
    for _ in 0..2 {
        let run = run_in(folder.path(), "review f.pgn -o f.pgn --force --nodes 50", "");
        assert!(run.code == Some(3) && run.stderr.contains("--pieces nl"), "{run:?}");
        versions.push(fs::read(folder.path().join("f.pgn")).unwrap());
    }
    let count = |part: &[u8]| versions[0].windows(part.len()).filter(|&it| it == part).count();
    assert_eq!(between.map(count), [1; 4]);
    assert_eq!(
        [b"[%eval".as_slice(), b"\"R\xe9ti\"]\r\n", b"2020", b"tags"].map(count),
        [3, 1, 1, 1]
    );
    assert_eq!(versions[0], versions[1]);
}

#[test]
fn a_resumed_game_is_saved_in_its_own_letters_and_time_control() {
    let folder = folder_with("[TimeControl \"40/7200:3600\"]\n1. Cf3 d5 2. e3 e5 *");
    let run = run_in(folder.path(), "play --two-players --resume f.pgn --pieces fr", "Ke2\n");
    assert!(run.stdout.contains("Black 2:00:00") || run.stdout.contains("Black 120:00"), "{run:?}");
    assert!(text(folder.path()).contains("1. Cf3 d5 2. e3 e5 3. Re2 { [%clk "));
}

#[test]
fn an_interrupted_command_leaves_no_copy() {
    let game = "1. f3 e5 2. g4 d5 *\n\n";
    let folder = folder_with(game);
    let mut play = Running::start(folder.path(), "play --two-players --pgn f.pgn");
    play.send("e4\n");
    play.expect("White plays");
    play.interrupt();
    let mut replay = Running::start(folder.path(), "replay - -o g.pgn");
    replay.send(&game.repeat(10_000));
    replay.interrupt();
    assert!(play.wait().code == Some(130) && replay.wait().code != Some(0));
    assert_eq!((names(folder.path()), games(folder.path()).len()), (vec!["f.pgn".into()], 2));
}

/// The kernel's count of the bytes that a process has read and written stands in for time.
#[cfg(target_os = "linux")]
#[test]
fn the_cost_of_a_move_does_not_grow_with_the_file() {
    let bytes_moved = |games: usize| {
        let folder = folder_with("1. f3 e5 2. g4 d5 *\n\n".repeat(games));
        let mut play = Running::start(folder.path(), "play --two-players --pgn f.pgn");
        play.send("e4\ne5\nundo\nc5\nNf3\n");
        play.expect("White plays 2. Nf3");
        let counts = fs::read_to_string(format!("/proc/{}/io", play.child.id())).unwrap();
        let count = |line: &str| line.split_once(' ').unwrap().1.parse::<u64>().unwrap();
        counts.lines().take(2).map(count).sum::<u64>()
    };
    assert!(bytes_moved(1_000_000) < bytes_moved(10_000) + 10_000);
}

/// One writing command of the random test.
#[derive(Clone, Debug)]
enum Writer {
    Play(String),
    /// The game with this number, from 1.
    Resume(usize),
    Match,
    Review,
}

impl Writer {
    fn start(&self, folder: &Path) -> Running {
        let mut running = Running::start(
            folder,
            &match self {
                Self::Play(name) => format!("play --two-players --name {name} --pgn f.pgn"),
                Self::Resume(game) => format!("play --two-players --resume f.pgn --game {game}"),
                Self::Match => {
                    "match $0 $0 --games 2 --nodes 1 --openings ../a.epd --pgn f.pgn".into()
                }
                Self::Review => "review f.pgn -o f.pgn --force --nodes 1 --threads 1".to_owned(),
            },
        );
        running.send("a3\na6\nb3\nb6\nc3\nc6\nquit\n");
        running
    }

    /// White's name in the game that this writer plays.
    fn player(&self) -> Option<String> {
        match self {
            Self::Play(name) => Some(name.clone()),
            Self::Resume(game) => Some(format!("Old{game}")),
            _ => None,
        }
    }
}

/// Runs two writers at once, kills some, and checks the file against what they said.
fn race(folder: &Path, writers: [Writer; 2], random: &mut Xoshiro256PlusPlus, usual: Duration) {
    let running = writers.each_ref().map(|writer| writer.start(folder));
    let runs = running.map(|mut running| {
        if random.random_bool(0.5) {
            std::thread::sleep(usual.mul_f64(random.random::<f64>().powi(2)));
            running.child.kill().unwrap();
        }
        running
    });
    let runs = runs.map(Running::wait);
    let (games, story) = (games(folder), format!("{writers:?} {runs:?}"));
    let plies_of = |name: &str| -> Vec<u64> {
        games.iter().filter(|(white, _)| white.starts_with(name)).map(|game| game.1).collect()
    };
    for number in 1..=3 {
        assert_matches!(plies_of(&format!("Old{number}"))[..], [plies] if plies >= 2, "{story}");
    }
    assert_eq!(text(folder).matches("\nSome prose.\n").count(), 3, "{story}");
    let mut match_games = 0..=0;
    for (writer, run) in writers.iter().zip(&runs) {
        if let Some(name) = writer.player() {
            // A move is announced after it has been saved, together with any failure to do so.
            let said = run.stdout.matches(" plays ").count();
            let saved = said.saturating_sub(run.stdout.matches("not saved").count()) as u64;
            let plies = plies_of(&name);
            assert!(plies.len() <= 1 && plies.iter().sum::<u64>() >= saved, "{story}");
        } else if matches!(writer, Writer::Match) {
            let reported = if run.code == Some(0) { 2 } else { 0 };
            match_games = match_games.start() + reported..=match_games.end() + 2;
        }
    }
    assert!(match_games.contains(&plies_of("Spielmann").len()), "{story}");
    assert!(!names(folder).iter().any(|name| name.starts_with('.')), "{story}");
}

#[test]
fn random_pairs_of_writers_lose_and_double_nothing_even_when_killed() {
    let rounds = std::env::var("SPIELMANN_RACES").map_or(60, |count| count.parse().unwrap());
    let (root, mut random) = (tempfile::tempdir().unwrap(), Xoshiro256PlusPlus::seed_from_u64(1));
    fs::write(root.path().join("a.epd"), "k7/8/1K6/8/8/8/8/7R w - - 96 1").unwrap();
    let old = |number| format!("[White \"Old{number}\"]\n\n1. e4 e5 *\n\nSome prose.\n\n");
    let new_folder = |round: usize| {
        let folder = root.path().join(round.to_string());
        fs::create_dir(&folder).unwrap();
        fs::write(folder.join("f.pgn"), (1..=3).map(old).collect::<String>()).unwrap();
        folder
    };
    // Kills are spread over the time that a writer takes on this machine.
    let (first, started) = (new_folder(0), Instant::now());
    assert_eq!(Writer::Match.start(&first).wait().code, Some(0));
    let usual = started.elapsed();
    for round in 1..=rounds {
        let folder = new_folder(round);
        if random.random_bool(0.3) {
            fs::hard_link(folder.join("f.pgn"), folder.join("link.pgn")).unwrap();
        }
        let writers = ["Ann", "Bo"].map(|name| match random.random_range(0..4) {
            0 => Writer::Play(name.to_owned()),
            1 => Writer::Resume(random.random_range(1..=3)),
            2 => Writer::Match,
            _ => Writer::Review,
        });
        race(&folder, writers, &mut random, usual);
    }
}
