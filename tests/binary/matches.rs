use std::fs;

use serde_json::Value;

use crate::scripted::write_engine;
use crate::{SPIELMANN, run, run_in};

/// It does `on_go` when asked to move, and leaves a child of its own running.
fn write_faulty_engine(folder: &std::path::Path, on_go: &str) {
    let child = "uci) sleep 600 >/dev/null & echo $! >>children; echo id name Faulty; echo uciok;;";
    write_engine(folder, "faulty", &[], &format!("{child} go*) {on_go};;"));
}

fn is_running(id: &str) -> bool {
    let state =
        std::process::Command::new("ps").args(["-o", "stat=", "-p", id]).output().unwrap().stdout;
    !state.is_empty() && !state.trim_ascii().starts_with(b"Z")
}

#[test]
fn a_faulty_engine_loses_each_game_with_the_reason_and_leaves_no_process() {
    for (on_go, reason) in [
        ("exit 1", "crashed or exited"),
        ("echo bestmove a1a1", "played the illegal move 'a1a1'"),
        ("echo 'bestmove (none)'", "played the illegal move '(none)'"),
        (
            "sleep 0.1; case $((n += 1)) in 1) echo bestmove e5;; *) echo bestmove e4;; esac",
            "ran out of time",
        ),
        (":", "stopped answering"),
    ] {
        let folder = tempfile::tempdir().unwrap();
        write_faulty_engine(folder.path(), on_go);
        fs::write(folder.path().join("start.epd"), "4k3/4p3/8/8/8/8/4P3/4K3 w - -").unwrap();
        let clock =
            if ["ran out of time", "stopped answering"].contains(&reason) { 0.01 } else { 600.0 };
        let arguments = format!(
            "match --engine cmd={SPIELMANN} depth=1 --engine cmd=./faulty tc={clock} \
             --games 2 --openings start.epd --pgn games.pgn --json"
        );
        let run = run_in(folder.path(), &arguments, "");
        let result: Value = serde_json::from_str(&run.stdout).unwrap();
        assert_eq!((&result["wins"], &result["forfeits"][1]), (&2.into(), &2.into()), "{run:?}");
        assert_eq!(
            fs::read_to_string(folder.path().join("games.pgn")).unwrap().matches(reason).count(),
            2,
            "{run:?}"
        );
        assert!(
            !fs::read_to_string(folder.path().join("children")).unwrap().lines().any(is_running)
        );
    }
}

#[test]
fn a_sequential_test_stops_when_it_has_decided() {
    let arguments = format!(
        "match {SPIELMANN} {SPIELMANN} --nodes 500 --chess960 --sprt 0,200 --option-b UCI_LimitStrength=true --option-b UCI_Elo=400"
    );
    let run = run(&arguments, "");
    assert!(
        run.stdout.contains("forfeits: 0 and 0; illegal lines: 0 and 0\nSPRT [0, 200]: passed"),
        "{run:?}"
    );
}

#[test]
fn a_match_that_would_measure_the_wrong_thing_never_starts() {
    for (arguments, cause) in [
        ("./nowhere", "./nowhere cannot be started"),
        (&format!("{SPIELMANN} --option-a Hsah=1"), "has no option 'Hsah'"),
        (&format!("{SPIELMANN} --option-b Hash=0"), "Hash takes 1 to"),
        (&format!("{SPIELMANN} --option EvalFile=nowhere"), "refused an option: nowhere"),
    ] {
        let run = run(&format!("match {SPIELMANN} {arguments}"), "");
        assert!(run.code == Some(1) && run.stderr.contains(cause), "{run:?}");
    }
}

#[test]
fn escape_codes_in_an_engines_file_name_do_not_reach_the_terminal() {
    let folder = tempfile::tempdir().unwrap();
    write_faulty_engine(folder.path(), "exit 1");
    let [plain, odd] = ["faulty", "a\x1b]0;b\u{9b}"].map(|name| folder.path().join(name));
    fs::write(&plain, fs::read_to_string(&plain).unwrap().replace("id name", "id")).unwrap();
    fs::rename(plain, &odd).unwrap();
    for json in ["", "--json"] {
        let arguments = format!("match {SPIELMANN} {} --games 2 --nodes 10 {json}", odd.display());
        let run = run_in(folder.path(), &arguments, "");
        assert!(run.stdout.contains("a\u{fffd}]0;b\u{fffd}"), "{run:?}");
        assert!(!run.stderr.contains(['\x1b', '\u{9b}']), "{run:?}");
    }
}

#[test]
fn a_game_against_an_engine_that_crashes_is_kept() {
    let folder = tempfile::tempdir().unwrap();
    write_faulty_engine(folder.path(), "exit 1");
    let run = run_in(folder.path(), "play --engine ./faulty --pgn games.pgn", "e4\n");
    assert_eq!((run.code, run.stderr.as_str()), (Some(1), "spielmann: Faulty crashed or exited\n"));
    assert!(fs::read_to_string(folder.path().join("games.pgn")).unwrap().contains("1. e4 *"));
}
