//! `practise`, line by line.

use std::fs;

use tempfile::TempDir;

use crate::{Run, run_in};

const FROZEN: &[u8] = include_bytes!("../../src/nnue/frozen.nnue");
const BACK_RANK: &str = "6k1/5ppp/8/8/8/8/8/RR2K3 w - - bm Ra8#; c0 \"a back rank\";\n";

fn folder_with(name: &str, text: &str) -> TempDir {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("frozen.nnue"), FROZEN).unwrap();
    fs::write(folder.path().join(name), text).unwrap();
    folder
}

fn practise(folder: &TempDir, arguments: &str, input: &str) -> Run {
    let command = format!("practise --nodes 3000 --option EvalFile=frozen.nnue {arguments}");
    run_in(folder.path(), &command, input)
}

fn assert_says(run: &Run, sentences: &[&str]) {
    let mut rest = run.stdout.as_str();
    for sentence in sentences {
        rest = rest.split_once(sentence).unwrap_or_else(|| panic!("{sentence} in {run:?}")).1;
    }
}

#[test]
fn a_move_as_good_is_right_a_wrong_one_is_tried_again_and_the_score_is_kept() {
    let folder = folder_with("p.epd", &(BACK_RANK.repeat(6) + "4k3/8/8/8/8/8/8/R3K3 w - -\n"));
    let run = practise(&folder, "p.epd", "Ra9\nRa8\nRb8\nKd2\nRa8\nhint\na1a8\nskip\n");
    let question = run.stdout.split("Right").next().unwrap();
    assert!(question.contains("Puzzle 1 of 6") && !question.contains("Ra8"), "{question}");
    assert_says(
        &run,
        &[
            "'Ra9' is not a move",
            "Right: Ra8#.\na back rank\nSolved 1 of 1\n",
            "Right: Rb8# is as good as Ra8#.",
            "Wrong: 1. Kd2 ",
            "Try again, or skip to see the answer.\nWhite to move\nRight: Ra8#.",
            "Hint: move the rook on a1",
            "Solved 2 of 5, and 1 with a hint. Missed: 3, 5\n",
        ],
    );
    assert!(run.code == Some(0) && run.stderr.contains("bm move: 1"), "{run:?}");

    fs::write(folder.path().join("p.epd"), "4k3/8/8/8/8/8/8/R3K3 w - - dm 9;").unwrap();
    assert!(practise(&folder, "p.epd", "").stderr.contains("no position has a bm"));
}

#[test]
fn the_opponent_replies_until_the_point_is_made() {
    let fork = "r3kb2/5ppp/8/3N4/8/8/5PPP/5R1K w - - bm Nc7+;\n";
    let mate = "1r4k1/5ppp/8/8/8/8/3R1PPP/3R2K1 w - - bm Rd8+;\n";
    let folder = folder_with("p.epd", &[fork, mate].concat());
    assert_says(
        &practise(&folder, "p.epd", "Nc7\nh3\nNxa8\nRd8\nRxd8\n"),
        &[
            "Right: Nc7+. The reply is 1... K",
            "Wrong: 2. h3",
            "Right: Nxa8.\nSolved 0 of 1",
            "The reply is 1... Rxd8. Go on.",
            "Right: Rxd8#.\nSolved 1 of 2",
        ],
    );
}

#[test]
fn a_puzzle_too_deep_for_the_search_is_trusted() {
    let folder = folder_with("p.epd", "k1r5/pp5p/8/8/3pbP2/1P4P1/P7/K1NR4 b - - bm Bf3;");
    let run = practise(&folder, "p.epd", "h5\nBf3\n");
    assert_says(&run, &["Wrong: ", "Right: Bf3."]);
}

#[test]
fn a_missed_puzzle_comes_back_a_solved_one_waits_and_the_file_is_never_changed() {
    let text = format!("{BACK_RANK}6k1/8/6K1/8/8/8/8/R7 w - - bm Ra8#;\n");
    let folder = folder_with("p.epd", &text);
    assert!(practise(&folder, "", "").stderr.contains("no puzzles yet"));
    assert_says(&practise(&folder, "p.epd", "Ra8\nskip\n"), &["Solved 1 of 2. Missed: 2"]);
    assert_says(&practise(&folder, "p.epd", "skip\n"), &["1 of 1", "6k1/8/6K1", "Missed: 2"]);
    assert_says(&practise(&folder, "", "Ra8\n"), &["1 of 1", "6k1/8/6K1", "Solved 1 of 1"]);
    assert_says(&practise(&folder, "p.epd", ""), &["No puzzle is due before 2"]);
    for flags in ["p.epd --all", "p.epd --record other.jsonl"] {
        assert_says(&practise(&folder, flags, ""), &["Puzzle 1 of 2"]);
    }
    assert_eq!(practise(&folder, "p.epd --record p.epd", "").code, Some(1));
    assert_eq!(fs::read_to_string(folder.path().join("p.epd")).unwrap(), text);
}

#[test]
fn a_game_is_reviewed_once_for_its_puzzles() {
    let games = "[White \"Ann\"] [Black \"Bo\"] 1. e4 e5 2. Nf3 Qh4 3. Nc3 Qd8 *\n\n\
        [White \"Cy\"] [Black \"Di\"] 1. e4 e5 2. Qg4 d5 3. Nc3 h6 *";
    let folder = folder_with("games.pgn", games);
    let run = practise(&folder, "games.pgn --player ann --record r.jsonl", "Nc3\nNxh4\n");
    assert_says(&run, &["Puzzle 1 of 1", "Wrong: 3. Nc3", "Right: Nxh4.", "Nc3 was played"]);
    practise(&folder, "games.pgn --player ann --record r.jsonl", "");
    let record = fs::read_to_string(folder.path().join("r.jsonl")).unwrap();
    assert_eq!(record.matches("{\"game\"").count(), 1, "{record}");
}
