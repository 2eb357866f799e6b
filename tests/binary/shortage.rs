//! Too little disk or memory, and nobody reading.

use std::assert_matches;
use std::fs;
use std::path::Path;
use std::process::{Command, Stdio};

use crate::{Run, SPIELMANN, finish};

const GAME: &str = "1. f3 e5 2. g4 Qh4# 0-1\n";

/// `limit` is an option of `ulimit`. Past the size limit a write fails, as on a full disk.
fn run_within(limit: &str, folder: &Path, arguments: &str) -> Run {
    let script = format!("ulimit {limit}; exec \"$0\" {arguments}");
    finish(Command::new("sh").args(["-c", &script, SPIELMANN]).current_dir(folder), "")
}

#[test]
fn a_full_disk_is_named_and_leaves_the_folder_as_it_was() {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("old.pgn"), GAME).unwrap();
    for (arguments, file) in [
        ("show -o new.svg", "new.svg"),
        ("replay old.pgn -o new.pgn", "new.pgn"),
        ("review old.pgn --nodes 100 -o new.pgn", "new.pgn"),
        ("review old.pgn --nodes 100 --html new.html", "new.html"),
        ("review old.pgn --nodes 100 -o old.pgn --force", "old.pgn"),
        ("match \"$0\" \"$0\" --nodes 10 --games 2 --pgn old.pgn", "old.pgn"),
    ] {
        let run = run_within("-f 0", folder.path(), arguments);
        assert!(run.code == Some(1) && run.stderr.contains(&format!("{file}: ")), "{run:?}");
        assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 1, "{arguments}");
        assert_eq!(fs::read_to_string(folder.path().join("old.pgn")).unwrap(), GAME);
    }
}

#[test]
fn each_limit_refuses_within_a_memory_cap() {
    let folder = tempfile::tempdir().unwrap();
    let write = |name: &str, text: String| fs::write(folder.path().join(name), text).unwrap();
    fs::File::create(folder.path().join("huge")).unwrap().set_len(3 << 30).unwrap();
    write("deep.pgn", format!("1. e4 {}", "(1. d4 ".repeat(1000)));
    write("long.pgn", "Nf3 Nf6 Ng1 Ng8 ".repeat(50_001));
    for (arguments, cause) in [
        ("analyse huge", "larger than 256 MB"),
        ("replay huge --list", "longer than 8 MB"),
        ("replay deep.pgn --list", "more than 100 deep"),
        ("replay long.pgn --list", "more than 200000 plies"),
        ("train fit huge -o new.nnue", "not a Spielmann training data file"),
        ("'setoption name EvalFile value huge'", "not a Spielmann network file"),
        ("'setoption name Hash value 2000'", "not enough free memory"),
    ] {
        let run = run_within("-v 1000000", folder.path(), arguments);
        assert_matches!(run.code, Some(0..=3), "{run:?}");
        assert!(run.stdout.contains(cause) || run.stderr.contains(cause), "{run:?}");
    }
}

#[test]
fn a_failed_save_is_taken_back() {
    let folder = tempfile::tempdir().unwrap();
    let old = format!("1. e4 {{{}}} *\n", "x".repeat(480));
    fs::write(folder.path().join("old.pgn"), &old).unwrap();
    fs::write(folder.path().join("moves"), "e5\nresign\n").unwrap();
    for arguments in [
        "play --two-players --resume old.pgn < moves",
        "play --two-players --pgn old.pgn < moves",
        "match \"$0\" \"$0\" --nodes 10 --games 2 --pgn old.pgn",
    ] {
        let run = run_within("-f 1", folder.path(), arguments);
        assert!(run.code == Some(1) && run.stderr.contains("old.pgn: "), "{run:?}");
        assert_eq!(fs::read_to_string(folder.path().join("old.pgn")).unwrap(), old);
    }
}

/// Kept whole, these positions would need more memory than is allowed.
#[test]
fn a_large_book_needs_little_memory() {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("many.epd"), "k7/p7/8/8/8/8/P7/K7 w\n".repeat(1_000_000)).unwrap();
    for (arguments, result) in [
        ("'genfens 1 seed 1 book many.epd'", "info string genfens "),
        ("match \"$0\" \"$0\" --nodes 10 --games 2 --openings many.epd", "forfeits: 0 and 0"),
    ] {
        let run = run_within("-d 100000", folder.path(), arguments);
        assert!(run.stdout.contains(result), "{run:?}");
    }
}

#[test]
fn too_few_open_files_are_named_as_the_cause() {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("KRvK.rtbw"), [0; 80]).unwrap();
    // The book takes the last free descriptor.
    fs::write(folder.path().join("book.bin"), [0; 16]).unwrap();
    let commands = "'setoption name SyzygyPath value .' 'setoption name BookFile value book.bin' \
        'position fen k7/8/8/8/8/8/8/KR6 w' 'go depth 2'";
    let run = run_within("-n 4", folder.path(), commands);
    assert!(
        run.stdout.contains("Too many open files") && !run.stdout.contains("damaged"),
        "{run:?}"
    );
}

#[test]
fn threads_that_do_not_fit_are_refused_and_the_search_goes_on() {
    let folder = tempfile::tempdir().unwrap();
    for kilobytes in (400_000..500_000).step_by(4_000) {
        let commands = "'setoption name Threads value 512' 'go depth 1'";
        let run = run_within(&format!("-v {kilobytes}"), folder.path(), commands);
        assert!(run.stdout.contains("cannot start search thread"), "{run:?}");
        assert!(run.stdout.contains("bestmove"), "{run:?}");
    }
}

#[test]
fn a_closed_pipe_ends_the_program_quietly() {
    for arguments in [&["show"][..], &["perft", "2"], &["analyse", "--depth=2"], &["go infinite"]] {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        let mut command = Command::new(SPIELMANN);
        let output = command.args(arguments).stdin(Stdio::null()).stdout(writer).output().unwrap();
        assert!(output.status.success() && output.stderr.is_empty(), "{output:?}");
    }
}
