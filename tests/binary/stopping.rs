//! One Ctrl-C, `stop` or `quit` is enough. Each search here would otherwise take an hour.

use std::fs;
use std::io::BufRead;

use crate::running::{Running, wait_until};

#[test]
fn a_suite_and_a_review_stop_in_mid_search_and_keep_what_is_finished() {
    let folder = tempfile::tempdir().unwrap();
    let write = |name, text| fs::write(folder.path().join(name), text).unwrap();
    write("a.epd", "k7/1Q6/1K6/8/8/8/8/8 b - - id \"first\";\nrk6/pp6/8/8/8/8/PP6/RK6 w - -\n");
    write("a.pgn", "[White \"first\"] *\n\n1. e4 e5 *\n");
    for command in ["analyse a.epd", "review a.pgn"] {
        for engine in ["", "--engine $0"] {
            let mut running =
                Running::start(folder.path(), &format!("{command} --time 3600 {engine}"));
            running.expect("first");
            running.interrupt();
            assert_eq!(running.wait().code, Some(130));
        }
    }
}

#[test]
fn an_interrupted_analysis_prints_its_best_lines_so_far() {
    for engine in ["", "--engine $0"] {
        let arguments = format!("analyse --time 3600 --threads 1 --threat {engine}");
        let mut running = Running::start(".".as_ref(), &arguments);
        running.expect("FEN: ");
        running.interrupt();
        let run = running.wait();
        assert!(run.code == Some(130) && run.stdout.contains(" 1. "), "{run:?}");
    }
}

#[test]
fn a_full_pipe_does_not_keep_an_interrupted_review_from_saving() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("a.pgn");
    fs::write(&path, format!("[White \"{}\"] 1. e4 *\n\n", "a".repeat(200_000)).repeat(4)).unwrap();
    let mut review = Running::start(folder.path(), "review a.pgn -o a.pgn --force --nodes 1");
    // The first line alone is more than the pipe holds.
    review.output.fill_buf().unwrap();
    review.interrupt();
    assert_eq!(review.wait().code, Some(130));
    assert!(fs::read_to_string(path).unwrap().contains("[%eval"));
}

#[test]
fn a_full_pipe_blocks_neither_stop_nor_quit() {
    let folder = tempfile::tempdir().unwrap();
    let mut engine = Running::start(folder.path(), "");
    engine.send("setoption name Debug Log File value log\nsetoption name MultiPV value 256\n");
    engine.send("position fen 7k/8/8/3q4/1Q6/6Q1/Q7/K3Q3 w\ngo infinite\n");
    let log = || fs::read_to_string(folder.path().join("log")).unwrap_or_default();
    engine.send(&"isready\n".repeat(10_000));
    wait_until(|| log().matches("<< readyok").count() == 10_000);
    engine.send("stop\nquit\n");
    assert_eq!(engine.wait().code, Some(0));
}
