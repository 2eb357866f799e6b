//! `analyse` on games.

use std::fs;

use serde_json::{Value, json};

use crate::games::{folder_with, json_lines};
use crate::{SPIELMANN, run, run_in};

const GAMES: &str = "1. d4 d5 *\n\n[White \"Ann\"]\n\n1. f3 e5 2. g4 Nc6 *\n";

fn first_moves(analysis: &Value) -> Vec<&str> {
    let lines = analysis["lines"].as_array().unwrap().iter();
    let mut moves: Vec<&str> = lines.map(|line| line["san"][0].as_str().unwrap()).collect();
    moves.sort_unstable();
    moves
}

#[test]
fn a_position_is_taken_from_a_game() {
    let folder = folder_with("games.pgn", GAMES);
    let analyse =
        |flags: &str| run_in(folder.path(), &format!("analyse {flags} --depth 3 --json"), GAMES);
    let found = |flags| json_lines(&analyse(flags).stdout).remove(0);
    assert_eq!(first_moves(&found("games.pgn --game 2 --ply 3")), ["Qh4#"]);
    assert_eq!(first_moves(&found("- --game 2 --ply 2 --moves g4")), ["Qh4#"]);
    assert_eq!(found("games.pgn")["fen"], found("--moves d4 d5")["fen"]);
    for (flags, cause) in [
        ("games.pgn --ply 3", "game 1 ends at ply 2"),
        ("games.pgn --game 3", "no such game"),
        ("startpos --ply 1", "need a PGN file"),
        ("--only e5", "--only: 'e5' is illegal"),
        ("--only e4 --exclude e2e4", "leaves no move"),
        ("suite.epd --hash-file h", "not a suite"),
    ] {
        let run = analyse(flags);
        assert!(run.code == Some(1) && run.stderr.contains(cause), "{run:?}");
    }
}

#[test]
fn moves_can_be_chosen_or_left_out_with_any_engine() {
    for engine in [String::new(), format!("--engine {SPIELMANN}")] {
        let found = |flags: &str| {
            json_lines(&run(&format!("analyse {flags} --depth 3 --json {engine}"), "").stdout)
                .remove(0)
        };
        assert_eq!(first_moves(&found("--only a3 h4 g1h3 --exclude h4 --lines 5")), ["Nh3", "a3"]);
        assert_ne!(first_moves(&found("--moves f3 e5 g4 --exclude Qh4")), ["Qh4#"]);
    }
}

#[test]
fn redirected_output_has_each_depth_once() {
    let output = run("analyse --depth 4 --lines 2", "").stdout;
    let rows = output.split_once("Line\n").unwrap().1.lines();
    let depths: Vec<&str> = rows.filter_map(|row| row.split_whitespace().nth(1)).collect();
    assert_eq!(depths, ["1", "1", "2", "2", "3", "3", "4", "4"]);
}

#[test]
fn a_hash_file_carries_work_over_and_never_replaces_another_file() {
    let folder = folder_with("games.pgn", GAMES);
    let analyse =
        |flags: &str| run_in(folder.path(), &format!("analyse --depth 11 --json {flags}"), "");
    let nodes =
        |flags| json_lines(&analyse(flags).stdout)[0]["lines"][0]["nodes"].as_u64().unwrap();
    let header = || fs::read(folder.path().join("h")).unwrap()[..24].to_vec();
    let (first, size) = (nodes("--hash-file h --option Hash=24"), header());
    assert!(nodes("--hash-file h") < first / 2);
    assert_eq!(header(), size);
    for name in ["games.pgn", "no/folder"] {
        let refused = analyse(&format!("--hash-file {name}"));
        assert!(refused.code == Some(1) && refused.stdout.is_empty(), "{refused:?}");
    }
    assert_eq!(fs::read_to_string(folder.path().join("games.pgn")).unwrap(), GAMES);
}

#[test]
fn a_hash_file_of_another_network_carries_its_work_over_with_a_notice() {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("old.nnue"), include_bytes!("../fixtures/version-2.nnue"))
        .unwrap();
    let analyse = |flags: &str| {
        let run = run_in(folder.path(), &format!("analyse --json --hash-file h {flags}"), "");
        (json_lines(&run.stdout)[0]["lines"][0]["depth"].as_u64().unwrap(), run.stderr)
    };
    assert_eq!(analyse("--depth 12 --option EvalFile=old.nnue"), (12, String::new()));
    let (depth, notice) = analyse("--nodes 1");
    assert!(depth == 12 && notice.contains("h: made with another network"), "{depth} {notice}");
    assert_eq!(analyse("--nodes 1"), (12, String::new()));
}

#[cfg(unix)]
#[test]
fn an_endless_analysis_saves_its_hash_file_after_ctrl_c_or_a_closed_pipe() {
    let folder = tempfile::tempdir().unwrap();
    for (name, engine) in [("ours", ""), ("theirs", "--engine $0")] {
        let arguments =
            format!("analyse --infinite --json --threads 1 --hash-file {name} {engine}");
        let mut running = crate::running::Running::start(folder.path(), &arguments);
        running.expect("\"depth\":5");
        running.interrupt();
        let run = running.wait();
        assert!(run.code == Some(130) && folder.path().join(name).exists(), "{run:?}");
    }
    let script = "\"$0\" analyse --infinite --json --threads 1 --hash-file piped | head -1";
    let mut shell = std::process::Command::new("sh");
    let run = crate::finish(shell.args(["-c", script, SPIELMANN]).current_dir(&folder), "");
    assert!(run.stderr.is_empty() && folder.path().join("piped").exists(), "{run:?}");
}

#[test]
fn without_tables_a_line_has_no_result() {
    let line = &json_lines(&run("analyse --depth 1 --json", "").stdout)[0]["lines"][0];
    assert_eq!((line.get("dtz"), line.get("result")), (Some(&json!(null)), Some(&json!(null))));
}
