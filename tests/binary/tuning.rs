//! `spielmann tune`

use std::fs;
use std::path::Path;

use crate::run_in;
use crate::running::{Running, wait_until};
use crate::scripted::{heard_by, write_engine};

/// As White, it mates at once if its Aim is at least 50. Otherwise it stalemates.
const MARKSMAN: &str = "'setoption name Aim'*) aim=${line##* };;\n\
    go*) [ -e hold ] && [ $(wc -c < out.journal) -gt 300 ] && while read -r _; do :; done\n\
    [ $aim -ge 50 ] && echo bestmove h1h8 || echo bestmove h1h2;;";
const TUNE: &str = "tune ./marksman --parameters in --nodes 1 --openings a.epd --games 600";

fn folder_with(parameters: &str) -> tempfile::TempDir {
    let folder = tempfile::tempdir().unwrap();
    let options = ["Aim type spin default 0 min 0 max 100", "Other type string default 1"];
    write_engine(folder.path(), "marksman", &options, MARKSMAN);
    fs::write(folder.path().join("a.epd"), "k7/8/NK6/8/8/8/8/7R w").unwrap();
    fs::write(folder.path().join("in"), parameters).unwrap();
    folder
}

fn text(folder: &Path, name: &str) -> String {
    fs::read_to_string(folder.join(name)).unwrap_or_default()
}

#[test]
fn a_wrong_value_is_mended_and_a_killed_run_ends_as_an_unbroken_one() {
    let folder = folder_with("Aim, int, 35, 0, 100, 15, 0.004\nother, float, 1, 0, 2, 0.1, 0.002");
    let folder = folder.path();
    let unbroken = run_in(folder, &format!("{TUNE} -o whole --concurrency 1"), "");
    assert_eq!((unbroken.code, unbroken.stdout.trim_end()), (Some(0), &*text(folder, "whole")));
    let aim: u32 = unbroken.stdout.split(", ").nth(2).unwrap().parse().unwrap();
    assert!(aim >= 50, "{unbroken:?}");

    fs::write(folder.join("hold"), "").unwrap();
    let running = Running::start(folder, &format!("{TUNE} -o out --concurrency 3"));
    wait_until(|| text(folder, "out.journal").len() > 300);
    let again = |flags: &str| run_in(folder, &format!("{TUNE} -o out {flags}"), "");
    assert!(again("").stderr.contains("another process is writing"));
    drop(running);
    fs::remove_file(folder.join("hold")).unwrap();

    let journal = text(folder, "out.journal");
    let refused = again("--seed 2");
    assert!(refused.stderr.contains("the seed (1 then, 2 now)"), "{refused:?}");
    assert_eq!(text(folder, "out.journal"), journal);
    let resumed = again("");
    assert!(resumed.stderr.contains("going on after"), "{resumed:?}");
    assert_eq!(text(folder, "out"), text(folder, "whole"));
    assert!(!folder.join("out.journal").exists() && again("").stderr.contains("--force"));
}

#[test]
fn what_the_engine_would_ignore_is_refused_before_any_game() {
    for (line, flags, cause) in [
        ("Luck, int, 1, 0, 2, 1, 0.002", "", "Luck"),
        ("Aim, int, 1, 0, 200, 1, 0.002", "", "Aim takes 0 to 100, not '200'"),
        ("Aim, float, 1, 0, 9, 1, 0.002", "", "Aim takes 0 to 100, not '0.0'"),
        ("Aim, int, 1, 0, 9, 1, 0.002", "--option aim=3", "both given a value and tuned"),
        ("Aim, 1", "", "in: line 1: expected NAME"),
    ] {
        let folder = folder_with(line);
        let run = run_in(folder.path(), &format!("{TUNE} -o out {flags}"), "");
        assert!(run.code == Some(1) && run.stderr.contains(cause), "{run:?}");
        assert!(!heard_by(folder.path(), "marksman").contains("go"));
        assert!(["out", "out.journal"].iter().all(|name| !folder.path().join(name).exists()));
    }
}

#[cfg(target_os = "linux")]
#[test]
fn the_output_is_written_though_nobody_reads_the_printed_lines() {
    let folder = folder_with("Aim, int, 35, 0, 100, 15, 0.004");
    let arguments = format!("{} -o out > /dev/full", TUNE.replace("600", "2"));
    Running::start(folder.path(), &arguments).wait();
    assert!(text(folder.path(), "out").starts_with("Aim, int, "));
}
