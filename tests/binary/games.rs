//! `show`, `play`, `replay`, `analyse` and `review`.

use std::fs;

use serde_json::{Value, json};
use tempfile::TempDir;

use crate::{SPIELMANN, run, run_in};

const GAMES: &str = "[White \"Ann\"]\n[Black \"Bo\"]\n\n1. e4 e5 2. Bc4 Nc6 3. Qh5 Nf6 4. Qe2 *\n\n\
    [White \"Cy\"]\n\n1. e4   e4 {kept as it is} *\n\n[White \"Di\"]\n\n1. f3 e5 2. g4 Qh4# 0-1\n";

pub fn folder_with(name: &str, text: &str) -> TempDir {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join(name), text).unwrap();
    folder
}

fn read(folder: &TempDir, name: &str) -> String {
    fs::read_to_string(folder.path().join(name)).unwrap()
}

pub fn json_lines(text: &str) -> Vec<Value> {
    text.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

#[test]
fn a_picture_never_replaces_a_file_unasked() {
    let folder = folder_with("board.png", "precious");
    let refused = run_in(folder.path(), "show -o board.png", "");
    assert!(
        refused.code == Some(1)
            && refused.stderr.contains("--force")
            && read(&folder, "board.png") == "precious"
    );
    assert_eq!(run_in(folder.path(), "show -o board.png --force", "").code, Some(0));
    assert!(fs::read(folder.path().join("board.png")).unwrap().starts_with(b"\x89PNG"));
}

#[test]
fn a_plain_game_explains_bad_moves_and_names_its_ending() {
    let output = run("play --two-players", "f3\ne4\nzz\ne5\nd4\nundo\nhint\ng4\nQh4\n").stdout;
    for expected in [
        "'e4' is illegal",
        "'zz' is not a move",
        "Taken back",
        "Hint: ",
        "Black wins by checkmate (0-1)",
    ] {
        assert!(output.contains(expected), "{expected} in {output}");
    }
    assert!(run("play --two-players", "draw\ndraw\n").stdout.contains("Draw by agreement"));
    assert!(
        run("play --elo 400", "draw\nresign\n")
            .stdout
            .contains("declines the draw\nWhite to move\nBlack wins by resignation")
    );
}

#[test]
fn a_game_is_added_to_its_file_and_resumed_with_its_sides_level_and_clock() {
    let folder = folder_with("games.pgn", GAMES);
    run_in(folder.path(), "play --color black --elo 900 --clock 600+5 --pgn games.pgn", "Nf6\n");
    let resumed = run_in(folder.path(), "play --resume games.pgn", "resign\n");
    assert!(
        resumed.stdout.contains("Black 10:0")
            && resumed.stdout.contains("White wins by resignation"),
        "{resumed:?}"
    );
    let added = read(&folder, "games.pgn").strip_prefix(GAMES).unwrap().to_owned();
    assert!(
        added.matches("[Event").count() == 1
            && added.contains("[WhiteElo \"900\"]")
            && added.ends_with("1-0\n\n"),
        "{added}"
    );
    assert!(
        run_in(folder.path(), "play --resume games.pgn", "").stderr.contains("that game is over")
    );
}

#[test]
fn a_list_reports_a_bad_game_and_goes_on() {
    let run = run("replay - --list --json", GAMES);
    let rows = json_lines(&run.stdout);
    let fen = "rnb1kbnr/pppp1ppp/8/4p3/6Pq/5P2/PPPPP2P/RNBQKBNR w KQkq - 1 3";
    assert_eq!(
        rows[1],
        json!({ "game": 2, "error": "move 1... 'e4' is illegal: no pawn can go to e4" })
    );
    assert_eq!(
        rows[2],
        json!({ "game": 3, "white": "Di", "black": "?", "result": "0-1", "plies": 4, "final_fen": fen })
    );
    assert!(run.code == Some(3) && run.stderr.contains("game 2: move 1..."));
}

#[test]
fn control_characters_never_reach_the_output() {
    for arguments in [
        "replay - --list",
        "replay - --list --json",
        "replay -",
        "review - --nodes 50",
        "review - --nodes 50 --json",
    ] {
        let run = run(arguments, "[White \"a\x1b[2J\u{9b}b\"]\n1. e4 {\x07} *\n1. \x7fe4\u{9b} *");
        assert!(
            !(run.stdout + &run.stderr).contains(|it: char| it.is_control() && it != '\n'),
            "{arguments}"
        );
    }
}

#[test]
fn analysis_gives_lines_and_threats_with_any_engine() {
    for engine in [String::new(), format!("--engine {SPIELMANN}")] {
        let run = run(
            &format!(
                "analyse --moves e4 e5 Bc4 Nc6 Qh5 --lines 3 --threat --depth 6 --json {engine}"
            ),
            "",
        );
        let analysis = &json_lines(&run.stdout)[0];
        assert_eq!(analysis["lines"].as_array().unwrap().len(), 3);
        assert_eq!(
            (&analysis["threat"]["san"], &analysis["threat"]["score"]),
            (&json!(["Qxf7#"]), &json!({ "mate": 1 }))
        );
    }
}

#[test]
fn a_review_writes_all_its_files_and_its_puzzles_are_a_suite() {
    let folder = folder_with("games.pgn", GAMES);
    let review = run_in(
        folder.path(),
        "review games.pgn --nodes 3000 -o out.pgn --html out.html --puzzles out.epd --player ann --json",
        "",
    );
    let rows = json_lines(&review.stdout);
    assert_eq!(
        (review.code, &rows[0]["moves"][6]["reason"]),
        (Some(3), &json!("misses mate in 1"))
    );
    assert!(
        matches!(&rows[3]["players"].as_array().unwrap()[..], [ann] if ann["name"] == "Ann" && ann["blunders"] == 1)
    );
    assert!(
        read(&folder, "out.pgn").contains("[White \"Cy\"]\n\n1. e4   e4 {kept as it is} *\n\n")
    );
    assert!(read(&folder, "out.html").contains("allows mate in 1"));
    assert!(
        run_in(folder.path(), "analyse out.epd --depth 4", "").stdout.ends_with("Solved 1 of 1\n")
    );
}

#[test]
fn a_review_never_damages_its_input() {
    let folder = folder_with("games.pgn", GAMES);
    for arguments in [
        "-o games.pgn",
        "--html ./games.pgn --force",
        "--puzzles games.pgn --force",
        "--player nobody",
    ] {
        assert_eq!(
            run_in(folder.path(), &format!("review games.pgn {arguments}"), "").code,
            Some(1)
        );
        assert_eq!(read(&folder, "games.pgn"), GAMES);
    }
}

#[cfg(unix)]
#[test]
fn an_interrupted_review_in_place_keeps_finished_and_unfinished_games() {
    use std::io::{BufRead, BufReader};
    use std::process::{Command, Stdio};

    let folder = folder_with("games.pgn", &"1. f3 e5 2. g4 d5 *\n\n".repeat(500));
    let mut command = Command::new(SPIELMANN);
    let mut child = command
        .args("review games.pgn -o games.pgn --force --json --nodes 20000".split(' '))
        .current_dir(&folder)
        .stdout(Stdio::piped())
        .spawn()
        .unwrap();
    let mut lines = BufReader::new(child.stdout.take().unwrap()).lines();
    lines.next();
    Command::new("sh").args(["-c", &format!("kill -INT {}", child.id())]).status().unwrap();
    lines.for_each(drop);
    assert_eq!(child.wait().unwrap().code(), Some(130));
    let text = read(&folder, "games.pgn");
    assert!(
        text.starts_with("1. ")
            && text.contains("[%eval")
            && text.ends_with("1. f3 e5 2. g4 d5 *\n\n")
    );
    assert_eq!(run_in(folder.path(), "replay games.pgn --list", "").stdout.lines().count(), 500);
}
