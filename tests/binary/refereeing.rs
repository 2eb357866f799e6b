//! What happens within a match's games, and which openings they get.

use std::fs;
use std::path::Path;

use serde_json::json;

use crate::scripted::{heard_by, write_engine};
use crate::tournaments::{json_of, play, saved};

/// Moves a knight out and back from the start of a game, and always expects the same of the other.
pub const SHUFFLE: &str = "position*) set -- $line; case $(( ($# > 2 ? $# - 3 : 0) % 4 )) in \
    0) move='g1f3 ponder g8f6';; 1) move='g8f6 ponder f3g1';; \
    2) move='f3g1 ponder f6h5';; 3) move='f6g8 ponder g1f3';; esac;;\n\
    'go ponder'*) ;; stop) echo bestmove 0000;;\n\
    go*|ponderhit) echo info depth 1 score cp ${SCORE:-30}; echo bestmove $move;;";

fn write_book(folder: &Path, fen: &str) {
    fs::write(folder.join("a.epd"), fen).unwrap();
}

pub fn folder_with_start() -> tempfile::TempDir {
    let folder = tempfile::tempdir().unwrap();
    write_book(folder.path(), "rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq -");
    folder
}

#[test]
fn repeated_games_count_once_and_cannot_decide_a_test() {
    let folder = tempfile::tempdir().unwrap();
    write_book(folder.path(), "k7/8/1K6/8/8/8/8/7R w\n7k/8/6K1/8/8/8/8/1Q6 w");
    write_engine(folder.path(), "broken", &[], "go*) exit;;");
    let run = play(folder.path(), "@ ./broken --depth 3 --sprt 0,15 --openings a.epd --json");
    let result = json_of(&run);
    assert_eq!((&result["distinct_games"], &result["games"]), (&json!(4), &json!(44)));
    assert_eq!(result["sprt"]["decision"], "undecided");
    assert!(run.stderr.contains("only 4 of the 44 games are distinct"), "{run:?}");
}

#[test]
fn an_engine_that_loads_slowly_plays_and_the_wait_can_be_set() {
    let folder = folder_with_start();
    let cases = format!("ucinewgame) [ $loaded ] || sleep 0.2; loaded=1;;\n{SHUFFLE}");
    write_engine(folder.path(), "slow", &[], &cases);
    write_engine(folder.path(), "quick", &[], SHUFFLE);
    let arguments = "./slow ./quick --games 2 --nodes 1 --openings a.epd --json";
    assert_eq!(json_of(&play(folder.path(), arguments))["draws"], 2);
    write_engine(folder.path(), "slow", &[], "ucinewgame) read _;;");
    let run = play(folder.path(), &format!("{arguments} --ready-timeout 1"));
    assert_eq!(run.stderr.matches("was not ready within 1 s").count(), 2, "{run:?}");
}

#[test]
fn an_engine_that_talks_but_never_moves_forfeits() {
    let folder = folder_with_start();
    write_engine(
        folder.path(),
        "idle",
        &[],
        "go*) while sleep 0.05; do echo info nodes 1; done & ;;",
    );
    let run = play(folder.path(), "./idle ./idle --games 2 --nodes 1 --move-timeout 0.3");
    assert_eq!(run.stderr.matches("made no move within 0.3 s").count(), 2, "{run:?}");
}

#[test]
fn whole_games_are_cut_and_finished_ones_are_skipped() {
    let folder = tempfile::tempdir().unwrap();
    write_engine(folder.path(), "e", &[], "go*) exit;;");
    let long = "a3 a6 b3 b6 c3 c6 d3 d6 e3 e6 f3 f6 g3 g6 h3 h6 a4 a5 b4 b5 c4 c5 d4 d5 e4 e5 1-0";
    fs::write(folder.path().join("a.pgn"), format!("1. {long}\n\n1. g4 e6 2. f3 Qh4# 0-1"))
        .unwrap();
    let with =
        |more| play(folder.path(), &format!("./e ./e --games 4 --nodes 1 --openings {more}"));
    let run = with("a.pgn");
    assert!(run.stderr.contains("cut to 24 plies: 1") && run.stderr.contains("over: 1"), "{run:?}");
    assert_eq!(heard_by(folder.path(), "e").matches("d3d4 d6d5\n").count(), 4);
    assert!(!with("a.pgn --opening-plies 2").stderr.contains("a.pgn"));
    assert_eq!(heard_by(folder.path(), "e").matches("moves g2g4 e7e6\n").count(), 2);
    write_book(folder.path(), "k7/1Q6/1K6/8/8/8/8/8 b");
    assert!(with("a.epd").stderr.contains("no game that can be played on"));
}

#[test]
fn a_flag_is_a_draw_where_the_opponent_cannot_mate() {
    let folder = tempfile::tempdir().unwrap();
    write_book(folder.path(), "6k1/8/5n2/8/8/8/1Q6/K7 w");
    write_engine(folder.path(), "late", &[], "go*) sleep 0.1; echo bestmove b2b3;;");
    let result = json_of(&play(
        folder.path(),
        "./late ./late --games 2 --clock 0.01 --openings a.epd --json",
    ));
    assert_eq!((&result["draws"], &result["forfeits"]), (&json!(2), &json!([1, 1])));
}

#[test]
fn a_pondering_engine_hears_of_hits_and_misses() {
    let folder = folder_with_start();
    write_engine(folder.path(), "eager", &["Ponder type check default false"], SHUFFLE);
    write_engine(folder.path(), "plain", &[], SHUFFLE);
    let arguments =
        "./plain --engine cmd=./eager ponder --games 2 --clock 600 --openings a.epd --json";
    assert_eq!(json_of(&play(folder.path(), arguments))["draws"], 2);
    let heard = heard_by(folder.path(), "eager");
    assert!(heard.contains("Ponder value true") && heard.contains("g1f3 g8f6\ngo ponder wtime"));
    assert!(heard.contains("\nponderhit\n") && heard.contains("\nstop\nposition"), "{heard}");
    let ended = heard.matches("ponderhit").count() + heard.matches("stop").count();
    assert_eq!(heard.matches("go ponder").count(), ended);
    assert!(!heard_by(folder.path(), "plain").contains("ponder"));
}

#[test]
fn an_engine_gets_its_arguments_and_folder_and_adjudication_its_thresholds() {
    let folder = folder_with_start();
    let home = folder.path().join("home");
    fs::create_dir(&home).unwrap();
    write_engine(&home, "e", &[], &format!("ucinewgame) SCORE=${{SCORE:-$1}};;\n{SHUFFLE}"));
    for (scores, rule, ending) in [
        ([60, -60], "--resign movecount=1 score=50", "White wins by adjudication"),
        ([20, 20], "--draw movenumber=2 movecount=1 score=20", "Draw by adjudication"),
        ([20, 21], "--draw movenumber=2 movecount=1 score=20", "threefold repetition"),
    ] {
        let engines =
            scores.map(|score| format!("--engine cmd=./e dir=home arg={score}")).join(" ");
        let _ = fs::remove_file(folder.path().join("f.pgn"));
        let run = play(
            folder.path(),
            &format!("{engines} {rule} --games 2 --openings a.epd --pgn f.pgn"),
        );
        assert!(saved(folder.path()).contains(ending), "{run:?}");
    }
    assert!(heard_by(&home, "e").starts_with("uci\n"));
    assert!(
        play(folder.path(), "@ @ --syzygy home").stderr.contains("cannot adjudicate by tables")
    );
}
