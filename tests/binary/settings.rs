//! A match's settings, as cutechess-cli and fastchess spell and mean them.

use std::fs;
use std::path::Path;

use crate::refereeing::{SHUFFLE, folder_with_start};
use crate::run_in;
use crate::running::{Running, wait_until};
use crate::scripted::{heard_by, write_engine};
use crate::tournaments::{json_of, play, saved, tags};

/// The plies of the first game, between engines that play these moves and give these scores.
fn plies_with(fen: &str, moves: &str, scores: [i32; 2], flags: &str) -> u64 {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("a.epd"), fen).unwrap();
    let cases = format!(
        "position*) set -- $line; n=$(( $# > 8 ? $# - 9 : 0 )); set -- {moves}; shift $n;;\n\
         go*) echo info depth 1 score cp $(( n % 2 ? {} : {} )); echo bestmove $1;;",
        scores[1], scores[0]
    );
    write_engine(folder.path(), "e", &[], &cases);
    play(
        folder.path(),
        &format!("./e ./e --games 2 --nodes 1 --openings a.epd --pgn f.pgn {flags}"),
    );
    json_of(&run_in(folder.path(), "replay f.pgn --game 1 --list --json", ""))["plies"]
        .as_u64()
        .unwrap()
}

#[test]
fn adjudication_counts_as_those_tools_do() {
    let moves = "e1d1 e8d8 d1c1 h7h6 c1b1 d8c8 b1a1 c8b8 a1b2 b8a8 b2c3 a8a7";
    let plies = |number: u32, scores, flags| {
        plies_with(&format!("4k3/7p/8/8/8/8/7P/4K3 w - - 0 {number}"), moves, scores, flags)
    };
    // The pawn's move is the fourth.
    assert_eq!(plies(1, [0, 0], "--draw movenumber=0 movecount=2 score=5"), 8);
    assert_eq!(plies(40, [0, 0], "--draw movenumber=30 movecount=1 score=5"), 2);
    assert_eq!(plies(28, [0, 0], "--draw movenumber=32 movecount=1 score=5"), 10);
    assert_eq!(plies(1, [20, -500], "--resign movecount=2 score=400"), 4);
    assert_eq!(
        plies(1, [20, -500], "--resign movecount=2 score=400 twosided=true --max-moves 5"),
        10
    );
}

#[test]
fn an_engine_gets_its_arguments_log_restarts_and_limits() {
    let folder = folder_with_start();
    let folder = folder.path();
    write_engine(folder, "a", &[], &format!("ucinewgame) echo \"$1|$2\" >&2;;\n{SHUFFLE}"));
    write_engine(folder, "b", &[], SHUFFLE);
    let engines =
        "--engine cmd=./a args=x~'y~z' stderr=log restart=on tc=inf plies=3 --engine cmd=./b";
    let run = play(folder, &format!("{engines} --each tc=0+90 --games 2 --openings a.epd --json"));
    assert_eq!(json_of(&run)["draws"], 2);
    assert!(fs::read_to_string(folder.join("log")).unwrap().starts_with("x|y z\n"));
    let [a, b] = ["a", "b"].map(|name| heard_by(folder, name));
    assert!(a.contains("go depth 3\n") && b.contains("btime 90000 binc 90000"), "{a}{b}");
    assert_eq!([a, b].map(|heard| heard.matches("uci\n").count()), [2, 1]);
    assert!(play(folder, "./a ./b --each tc=inf").stderr.contains("tc=inf needs"));
}

#[test]
fn a_time_margin_forgives_so_much_and_no_more() {
    let folder = folder_with_start();
    write_engine(
        folder.path(),
        "slow",
        &[],
        &SHUFFLE.replace("ponderhit)", "ponderhit) sleep 0.02;"),
    );
    let forfeits = |settings: &str| {
        let run = play(
            folder.path(),
            &format!("./slow ./slow --each {settings} --games 2 --openings a.epd --json"),
        );
        json_of(&run)["forfeits"][0].as_u64().unwrap()
    };
    let settings = ["tc=0.001", "tc=0.001 timemargin=60000", "st=0.001", "st=0.001 timemargin=1"];
    assert_eq!(settings.map(forfeits), [1, 0, 0, 1]);
}

fn mates_in_one(folder: &Path) {
    let book = ["7R", "6R1", "5R2"].map(|rank| format!("k7/8/1K6/8/8/8/8/{rank} w\n")).concat();
    fs::write(folder.join("a.epd"), book).unwrap();
}

#[test]
fn the_book_is_played_in_the_order_asked_for_and_games_are_written_as_those_tools_do() {
    let folder = tempfile::tempdir().unwrap();
    mates_in_one(folder.path());
    let arguments =
        "@ @ --depth 3 --games 6 --openings a.epd --opening-order sequential --event My~Cup";
    play(folder.path(), &format!("{arguments} --opening-start 3 --pgn f.pgn"));
    let pgn = saved(folder.path());
    let rooks =
        Vec::from_iter(tags(&pgn, "FEN").iter().step_by(2).map(|fen| fen[17..19].to_owned()));
    assert_eq!(
        (rooks, tags(&pgn, "Event")),
        (["5R", "7R", "6R"].map(String::from).into(), vec!["My Cup".to_owned(); 6])
    );
    let names = pgn.lines().skip(7).map_while(|line| line.strip_prefix('[')?.split(' ').next());
    assert_eq!(
        Vec::from_iter(names),
        ["FEN", "SetUp", "SpielmannMatch", "Termination", "TimeControl"]
    );
    assert!(pgn.contains("{ +M1/"), "{pgn}");
    assert!(
        play(folder.path(), &format!("{arguments} --opening-start 4"))
            .stderr
            .contains("no opening 4")
    );
    let moved = play(folder.path(), &format!("{arguments} --pgn f.pgn --resume"));
    assert!(moved.stderr.contains("differs in the openings"), "{moved:?}");
}

#[test]
fn a_resume_that_is_refused_changes_nothing_and_a_whole_game_is_never_removed() {
    let folder = tempfile::tempdir().unwrap();
    mates_in_one(folder.path());
    let arguments = "@ @ --depth 3 --games 2 --openings a.epd --pgn f.pgn --resume";
    play(folder.path(), arguments);
    let whole = saved(folder.path());
    let cut = whole[..whole.len() - 12].to_owned();
    for text in
        [format!("{} {{Well played}}", whole.trim_end()), whole.replace('\n', "\r"), cut.clone()]
    {
        fs::write(folder.path().join("f.pgn"), &text).unwrap();
        assert_eq!(play(folder.path(), &format!("{arguments} --seed 2")).code, Some(1));
        assert_eq!(saved(folder.path()), text);
        let run = play(folder.path(), arguments);
        assert_eq!(
            (run.stderr.contains("half-written"), run.code),
            (text == cut, Some(0)),
            "{run:?}"
        );
        assert!(text == cut || saved(folder.path()) == text);
    }
}

#[test]
fn a_match_that_is_interrupted_before_its_first_pair_has_no_score() {
    for flags in ["", "--json"] {
        let folder = tempfile::tempdir().unwrap();
        write_engine(folder.path(), "e", &[], "stop) echo bestmove 0000;;");
        let running = Running::start(folder.path(), &format!("match ./e ./e --nodes 1 {flags}"));
        wait_until(|| heard_by(folder.path(), "e").contains("go nodes"));
        running.interrupt();
        let said = running.wait().stdout;
        assert!(said.contains("no pair") || said.contains("\"score\":null,\"elo\":null"), "{said}");
    }
}
