use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use crate::{run, run_in};

#[test]
fn a_pipe_gets_no_banner_and_nothing_on_stderr() {
    let run = run("", "uci\nisready\nquit\n");
    assert!(
        run.stdout.starts_with("id name Spielmann ") && run.stdout.ends_with("uciok\nreadyok\n"),
        "{run:?}"
    );
    assert!(
        run.stdout.contains("\nid author ")
            && run.stdout.contains("name SyzygyPath type string default <empty>\n")
    );
    assert_eq!((run.code, run.stderr.as_str()), (Some(0), ""));
}

#[test]
fn the_manual_lists_every_option() {
    let page = include_str!("../../docs/options.md");
    let options = run("uci", "").stdout;
    let names = options
        .lines()
        .filter_map(|line| line.strip_prefix("option name ")?.split(" type ").next());
    // Tunables, which only a `tune` build has, are in lower case.
    for name in names.filter(|name| name.starts_with(char::is_uppercase)) {
        assert!(page.contains(&format!("| `{name}` |")), "{name}");
    }
}

#[test]
fn the_last_move_before_a_control_is_searched_and_scored() {
    let output = run("", "go wtime 30 btime 5000 movestogo 1\n").stdout;
    assert!(
        output.starts_with("info depth 1 ")
            && output.contains(" score cp ")
            && output.contains("\nbestmove "),
        "{output}"
    );
}

#[test]
fn an_illegal_search_move_is_named() {
    let output = run("", "go depth 1 searchmoves e2e5\n").stdout;
    assert!(output.starts_with("info string ERROR searchmoves: 'e2e5' is illegal"), "{output}");
}

#[cfg(target_os = "linux")]
#[test]
fn a_larger_hash_table_never_takes_memory_beside_the_old_one() {
    use std::io::{BufRead, BufReader, Write};
    use std::process::{Command, Stdio};
    let mut command = Command::new(crate::SPIELMANN);
    let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
    let sizes = b"setoption name Hash value 256\nsetoption name Hash value 384\nisready\n";
    child.stdin.as_mut().unwrap().write_all(sizes).unwrap();
    BufReader::new(child.stdout.as_mut().unwrap()).read_line(&mut String::new()).unwrap();
    let status = std::fs::read_to_string(format!("/proc/{}/status", child.id())).unwrap();
    child.wait().unwrap();
    let peak = status.split("VmHWM:").nth(1).unwrap().split_whitespace().next().unwrap();
    assert!((384..480).contains(&(peak.parse::<u32>().unwrap() >> 10)), "{peak} kB");
}

#[test]
fn a_rejected_position_is_never_searched() {
    let output =
        run("", "position startpos moves e2e4 e2e4\ngo depth 1\nposition startpos\ngo depth 1\n")
            .stdout;
    let lines: Vec<&str> = output.lines().collect();
    assert_eq!(
        lines[0],
        "info string ERROR move 2 of the list: 'e2e4' is illegal: there is no piece on e2"
    );
    assert!(
        lines[1].ends_with("no piece on e2")
            && lines[2] == "bestmove (none)"
            && lines[3].starts_with("info depth 1")
    );
}

#[test]
fn moves_are_played_on_whole_or_not_at_all_and_taken_back() {
    let output = run("", "undo\nmove e4 c5\nmove Nf3 Nf3\nmove d4\nundo\nundo\nd\n").stdout;
    let errors: Vec<&str> = output.lines().take_while(|line| !line.is_empty()).collect();
    assert_eq!(
        errors,
        [
            "info string ERROR there is no move to take back",
            "info string ERROR move 2 of the list: 'Nf3' is illegal: no knight can go to f3"
        ]
    );
    assert!(output.contains("Fen: rnbqkbnr/pppppppp/8/8/4P3/8/PPPP1PPP/RNBQKBNR b "), "{output}");
}

#[test]
fn the_board_is_drawn_during_an_endless_search_and_after_a_bounded_one() {
    let words = |go: &str| {
        let output = run("", &format!("move d4\n{go}\nd\neval\n")).stdout;
        assert!(output.contains("/3P4/"), "{output}");
        let wanted = ["Fen:", "Final", "bestmove"];
        let firsts = output.lines().filter_map(|line| line.split(' ').next());
        firsts.filter(|word| wanted.contains(word)).collect::<Vec<_>>().join(" ")
    };
    assert_eq!(words("go infinite"), "Fen: Final bestmove");
    assert_eq!(words("go depth 6"), "bestmove Fen: Final");
}

#[test]
fn castling_is_spelt_as_the_option_says_and_a_shielding_rook_stays() {
    for (chess960, castling) in [(false, "e1g1: 1"), (true, "e1h1: 1")] {
        let perft = |fen| {
            run(
                "",
                &format!(
                    "setoption name UCI_Chess960 value {chess960}\nposition fen {fen}\ngo perft 1\n"
                ),
            )
            .stdout
        };
        assert!(perft("4k3/8/8/8/8/8/8/4K2R w K").contains(castling));
        assert!(perft("4k3/8/8/8/8/8/8/rRK5 w B - 0 1").ends_with("\nNodes searched: 5\n\n"));
    }
}

#[test]
fn a_line_of_forced_moves_can_be_counted_very_deep() {
    let input = "position fen 2b5/kpPp4/1p1P4/1P6/6p1/4p1P1/4PpPK/5B2 w\ngo perft 32\n";
    assert!(run("", input).stdout.ends_with("Nodes searched: 1\n\n"));
}

#[cfg(unix)]
#[test]
fn the_deepest_search_fits_a_small_stack() {
    use std::process::Command;

    use crate::{SPIELMANN, finish};

    let input = "position fen 8/8/8/3k4/8/3K4/3P4/8 w - - 0 1\ngo depth 250 nodes 3000000\n\
        position fen 8/8/8/p1p1p1pk/P1P1P1Pp/7P/8/K7 w\ngo depth 250 nodes 3000000\n";
    let run =
        finish(Command::new("sh").args(["-c", "ulimit -s 1024; exec \"$0\"", SPIELMANN]), input);
    assert_eq!((run.code, run.stdout.matches("bestmove").count()), (Some(0), 2));
}

#[test]
fn the_log_adds_both_directions_to_its_file() {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("a log"), "old\n").unwrap();
    run_in(folder.path(), "", "setoption name Debug Log File value a log\nisready\n");
    assert_eq!(
        std::fs::read_to_string(folder.path().join("a log")).unwrap(),
        "old\n>> isready\n<< readyok\n"
    );
}

#[test]
fn genfens_gives_seeded_six_field_positions() {
    let fens = |seed| run(&format!("genfens~4~seed~{seed}~book~None~extra quit"), "").stdout;
    let is_fen = |line: &str| {
        line.strip_prefix("info string genfens ").is_some_and(|fen| fen.split(' ').count() == 6)
    };
    assert_eq!(fens(1).lines().filter(|line| is_fen(line)).count(), 4);
    assert!(fens(1) == fens(1) && fens(1) != fens(2));
}

const LINES: [&str; 31] = [
    "move e4",
    "move Nf3 Nf6 Ng1 Ng8",
    "undo",
    "uci",
    "isready",
    "ucinewgame",
    "stop",
    "ponderhit",
    "d",
    "eval",
    "flip",
    "help",
    "go",
    "go infinite",
    "go depth 3",
    "go nodes 1 searchmoves e4 zz",
    "go ponder wtime 5 btime 5",
    "go movetime 2 mate 1",
    "go wtime -1 winc 99999999999999999999 movestogo 0",
    "position startpos moves e4 e5",
    "position",
    "position fen 7k/5Q2/6K1/8/8/8/8/8 b",
    "position fen 4k3/8/8/8/8/8/8/R3K3 w Q - 65535 4294967295",
    "setoption name Threads value 2",
    "setoption name Hash value 1",
    "setoption name MultiPV value 256",
    "setoption name UCI_LimitStrength value true",
    "setoption name Clear Hash",
    "setoption name",
    "setoption name BookFile value .",
    "\u{feff}\t\0é",
];

/// How many lines begin with this word.
fn count(text: &str, word: &str) -> usize {
    text.lines().filter(|line| line.split(' ').next() == Some(word)).count()
}

fn seeded() -> ProptestConfig {
    let rng_seed = RngSeed::Fixed(1);
    ProptestConfig { cases: 60, rng_seed, failure_persistence: None, ..ProptestConfig::default() }
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn any_sequence_of_commands_gets_its_answers(
        lines in prop::collection::vec(prop::sample::select(&LINES[..]), 0..40)
    ) {
        let input = lines.join("\n");
        let run = run("", &input);
        prop_assert_eq!((run.code, run.stderr.as_str()), (Some(0), ""));
        prop_assert_eq!(count(&run.stdout, "bestmove"), count(&input, "go"));
        prop_assert_eq!(count(&run.stdout, "readyok"), count(&input, "isready"));
    }
}

#[test]
fn a_subcommand_at_the_prompt_is_told_where_to_go() {
    let help = run("-h", "").stdout;
    let listed =
        help.lines().skip_while(|it| *it != "Commands:").skip(1).take_while(|it| !it.is_empty());
    let names = Vec::from_iter(listed.filter_map(|it| it[2..].split(' ').next()));
    assert!(names.contains(&"review"), "{help}");
    for name in names.into_iter().filter(|it| !["", "bench", "perft", "help"].contains(it)) {
        let answer = run("", &format!("{name} a.pgn\n")).stdout;
        assert!(answer.contains(&format!("run 'spielmann {name} a.pgn'")), "{answer}");
    }
}
