//! What every subcommand does for an engine that it drives.

use std::fs;

use crate::scripted::{heard_by, write_engine};
use crate::{SPIELMANN, run, run_in};

#[test]
fn check_and_combo_values_are_spelt_as_the_engine_offers_them_or_refused() {
    let folder = tempfile::tempdir().unwrap();
    let options =
        ["Limit type check default false", "Style type combo default Calm var Calm var Very Wild"];
    write_engine(folder.path(), "picky", &options, "go*) exit;;");
    let with = |options: &str| {
        let arguments = format!("match {SPIELMANN} ./picky --games 2 --nodes 1 {options}");
        run_in(folder.path(), &arguments, "")
    };
    assert_eq!(with("--option-b limit=True --option-b Style=very~wild").code, Some(0));
    let heard = heard_by(folder.path(), "picky");
    assert!(heard.contains("name Limit value true\n") && heard.contains("value Very Wild\n"));
    for (option, cause) in [("Limit=banana", "true or false"), ("Style=Odd", "Calm, Very Wild")] {
        let run = with(&format!("--option-b {option}"));
        assert!(run.code == Some(1) && run.stderr.contains(cause), "{run:?}");
    }
}

#[test]
fn an_engines_complaint_about_an_option_is_shown_once() {
    for command in [
        "analyse".to_owned(),
        format!("analyse --engine {SPIELMANN}"),
        "review - --threads 2".to_owned(),
        format!("match {SPIELMANN} {SPIELMANN} --games 4 --concurrency 2"),
    ] {
        let run =
            run(&format!("{command} --nodes 10 --option SyzygyPath=no-such-folder"), "1. e4 *");
        assert_eq!(
            run.stderr.matches("skipped Syzygy folder no-such-folder").count(),
            1,
            "{run:?}"
        );
    }
}

#[test]
fn an_engine_with_a_book_analyses_without_it_unless_the_user_insists() {
    let folder = tempfile::tempdir().unwrap();
    let options = ["OwnBook type check default true", "UCI_AnalyseMode type check default false"];
    let cases = "*'OwnBook value false') thinks=1;;\n\
        position*moves*) move=e7e5;; position*) move=e2e4;;\n\
        go*) [ $thinks ] && echo info depth 1 score cp 20 pv $move; echo bestmove $move;;";
    write_engine(folder.path(), "bookish", &options, cases);
    fs::write(folder.path().join("a.pgn"), "1. e4 *").unwrap();
    let with =
        |command| run_in(folder.path(), &format!("{command} --engine ./bookish --nodes 9"), "");
    for command in ["analyse", "review a.pgn --threads 1"] {
        let run = with(command);
        assert_eq!(run.code, Some(0), "{run:?}");
    }
    assert_eq!(heard_by(folder.path(), "bookish").matches("UCI_AnalyseMode value true").count(), 2);
    assert!(with("analyse --option OwnBook=true").stderr.contains("gave no score"));
}

#[test]
fn resigning_against_a_bare_king_is_a_draw() {
    let folder = tempfile::tempdir().unwrap();
    let game = "[FEN \"8/8/2k5/8/8/8/3R4/6K1 w - - 0 1\"]\n\n*\n";
    fs::write(folder.path().join("a.pgn"), game).unwrap();
    let run = run_in(folder.path(), "play --two-players --resume a.pgn", "resign\n");
    let saved = fs::read_to_string(folder.path().join("a.pgn")).unwrap();
    assert!(
        saved.contains("[Result \"1/2-1/2\"]") && run.stdout.contains("cannot mate"),
        "{run:?}"
    );
}
