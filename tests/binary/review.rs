//! `review` with several files and for one player.

use std::fs;

use serde_json::{Value, json};
use tempfile::TempDir;

use crate::{Run, run_in};

const FROZEN: &[u8] = include_bytes!("../../src/nnue/frozen.nnue");

fn folder() -> TempDir {
    let folder = tempfile::tempdir().unwrap();
    let write = |name, bytes: &[u8]| fs::write(folder.path().join(name), bytes).unwrap();
    write("frozen.nnue", FROZEN);
    write("a.pgn", b"[White \"Ann\"]\n[Black \"Bo\"]\n\n1. e4 c5 2. Qh5 Nf6 3. Bc4 Nxh5 0-1\n");
    write("b.pgn", b"[White \"Cy\"]\n[Black \"Ann\"]\n\n1. d4 *\n");
    folder
}

fn review(folder: &TempDir, arguments: &str) -> Run {
    let command = format!("review --nodes 1000 --option EvalFile=frozen.nnue {arguments}");
    run_in(folder.path(), &command, "")
}

#[test]
fn several_files_give_one_set_of_outputs() {
    let folder = folder();
    let run = review(&folder, "a.pgn b.pgn --json --player ann -o out.pgn --puzzles out.epd");
    let rows: Vec<Value> = run.stdout.lines().map(|it| serde_json::from_str(it).unwrap()).collect();
    assert_eq!(rows[0]["opening"], json!({ "eco": "B20", "name": "Sicilian Defense" }), "{run:?}");
    assert_eq!([&rows[1]["file"], &rows[1]["game"]], [&json!("b.pgn"), &json!(1)]);
    assert_eq!(rows[1]["black"]["accuracy"], Value::Null);
    let blunder = &rows[0]["moves"][4];
    assert_eq!([&blunder["motif"], &blunder["refutation"][0]], ["threat_ignored", "Nxh5"]);
    let example = &rows[2]["profile"]["work_on"][0]["examples"][0];
    assert_eq!([&example["file"], &example["move"]], ["a.pgn", "3. Bc4"]);
    assert_eq!(
        fs::read_to_string(folder.path().join("out.pgn")).unwrap().matches("[White ").count(),
        2
    );
}

#[test]
fn the_text_shows_the_reply_and_ends_with_what_to_work_on() {
    let text = review(&folder(), "a.pgn b.pgn --player ann").stdout;
    assert!(
        text.starts_with("Game 1 of a.pgn: Ann - Bo") && text.contains("Reply: 3... Nxh5"),
        "{text}"
    );
    assert!(text.split_once("What to work on").unwrap().1.contains("3. Bc4"), "{text}");
    let text = review(&folder(), "b.pgn").stdout;
    assert_eq!(text.lines().last().unwrap().split_whitespace().collect::<String>(), "Ann0--000");
}

#[test]
fn a_bad_list_of_files_is_refused_before_any_work() {
    let folder = folder();
    for (arguments, message) in [
        ("a.pgn b.pgn -o b.pgn --force", "b.pgn is the input"),
        ("a.pgn ./a.pgn", "named twice"),
        ("a.pgn missing.pgn", "missing.pgn"),
        ("a.pgn b.pgn --player di", "no player 'di'"),
    ] {
        let run = review(&folder, arguments);
        assert!(
            run.code == Some(1) && run.stdout.is_empty() && run.stderr.contains(message),
            "{run:?}"
        );
    }
}

fn numbers(run: &Run) -> Vec<u64> {
    let rows = run.stdout.lines().map(|it| serde_json::from_str::<Value>(it).unwrap());
    rows.filter_map(|row| row["game"].as_u64()).collect()
}

const NAMESAKES: &str = "[White \"Jo\"] [Black \"Max\"] 1. c4 *\n\n\
    [White \"Max\"] [Black \"Jo March\"] 1. c4 c5 *\n\n\
    [White \"Max\"] [Black \"Meg March\"] 1. d4 *\n\n[White \"Max\"] [Black \"Amy\"] 1. e4 *";

#[test]
fn one_game_or_the_last_few_are_chosen_from_a_file_or_a_pipe() {
    let folder = folder();
    fs::write(folder.path().join("c.pgn"), NAMESAKES).unwrap();
    for (flags, expected) in
        [("--game 2", &[2][..]), ("--last 2", &[3, 4]), ("--last 9 --player meg", &[3])]
    {
        for input in ["c.pgn", "-"] {
            let run = run_in(
                folder.path(),
                &format!("review {input} --nodes 99 --json {flags}"),
                NAMESAKES,
            );
            assert_eq!(numbers(&run), expected, "{run:?}");
        }
    }
    assert!(review(&folder, "c.pgn --game 5").stderr.contains("the last is 4"));
}

#[test]
fn an_exact_name_wins_and_several_partial_ones_are_refused_by_name() {
    let run =
        |name| run_in(".".as_ref(), &format!("review - --nodes 99 --player {name}"), NAMESAKES);
    let (exact, partial) = (run("jo"), run("march"));
    assert!(exact.stdout.contains("Jo - Max") && !exact.stdout.contains("March"), "{exact:?}");
    assert!(partial.stderr.contains("'Jo March' or 'Meg March'"), "{partial:?}");
    assert_eq!((partial.code, partial.stdout.as_str()), (Some(1), ""));
}

#[test]
fn the_page_names_no_folder_and_a_chapter_by_its_name() {
    let folder = folder();
    fs::create_dir(folder.path().join("private")).unwrap();
    fs::write(folder.path().join("private/c.pgn"), "[Event \"Study: Forks\"] 1. e4 *").unwrap();
    review(&folder, "private/c.pgn private/../a.pgn --player ann --html out.html");
    let page = fs::read_to_string(folder.path().join("out.html")).unwrap();
    assert!(page.contains("\"title\":\"Study: Forks") && page.contains("\"c.pgn 1\""));
    assert!(page.contains("3. Bc4") && !page.contains("private"));
}
