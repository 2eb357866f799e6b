//! What programs written against a release rely on: UCI options, flags, exit codes and JSON keys.

use std::collections::BTreeSet;
use std::fs;
use std::path::Path;
use std::process::Command;

use serde_json::Value;
use tempfile::TempDir;

use crate::{Run, SPIELMANN, finish, run_in};

const FIXTURES: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/fixtures");
const GAMES: &str =
    "[White \"Ann\"]\n[Black \"Bo\"]\n\n1. e4 e5 2. Bc4 Nc6 3. Qh5 Nf6 4. Qxf7# 1-0\n";
const SUITE: &str = "6k1/5ppp/8/8/8/8/8/R3K3 w - - bm Ra8#; id \"back rank\";\n";

/// `SELF` stands for the binary, and `~` for a space within an argument.
const USES: &[&str] = &[
    "--version",
    "--unknown",
    "show --moves e4 e5 --arrow g1f3",
    "show 8/8/8",
    "perft 2",
    "bench 1",
    "completions bash",
    "replay missing.pgn --list",
    "replay games.pgn --list --json",
    "replay damaged.pgn --list --json",
    "replay games.pgn --output suite.epd",
    "analyse --moves e4 --depth 3 --lines 2 --json",
    "analyse 6k1/5ppp/8/8/8/8/8/R3K3~b --threat --depth 3 --json",
    "analyse suite.epd --depth 3 --json",
    "review games.pgn --depth 4 --json",
    "review damaged.pgn --depth 4 --player Bo --json",
    "match SELF SELF --games 2 --depth 1 --json",
    "match SELF SELF --games 2 --depth 1 --sprt 0,10 --json",
    "match SELF SELF SELF --games 2 --depth 1 --json",
    "ratings version-1-match.pgn --json",
    "review games.pgn --depth 4 --puzzles puzzles.epd --html page.html",
    "practise suite.epd --plain",
    "match SELF ./missing --games 2 --depth 1",
    "train selfplay new.data --network version-1.nnue --positions 1 --nodes 20",
    "train fit version-1.data --from version-1.nnue --epochs 1 -o new.nnue",
    "train fit games.pgn -o other.nnue",
    "play --resume version-1-game.pgn --game 1 --plain",
    "review version-1-review.pgn --depth 1 -o again.pgn",
];

fn folder() -> TempDir {
    let folder = tempfile::tempdir().unwrap();
    for name in [
        "version-1.nnue",
        "version-1.data",
        "version-1-game.pgn",
        "version-1-review.pgn",
        "version-1-match.pgn",
    ] {
        fs::copy(Path::new(FIXTURES).join(name), folder.path().join(name)).unwrap();
    }
    let damaged = format!("[White \"Cy\"]\n\n1. e5 *\n\n{GAMES}");
    for (name, text) in [("games.pgn", GAMES), ("damaged.pgn", &damaged), ("suite.epd", SUITE)] {
        fs::write(folder.path().join(name), text).unwrap();
    }
    folder
}

/// A line for each thing that a binary promises.
struct Surface<'a> {
    binary: &'a str,
    folder: TempDir,
    lines: BTreeSet<String>,
}

impl<'a> Surface<'a> {
    fn of(binary: &'a str) -> BTreeSet<String> {
        let mut surface = Self { binary, folder: folder(), lines: BTreeSet::new() };
        let greeting = surface.run("", "uci\n").stdout;
        let options = greeting.lines().filter(|line| line.starts_with("option"));
        surface.lines.extend(options.map(str::to_owned));
        surface.add_flags("");
        for arguments in USES {
            let run = surface.run(arguments, "");
            surface.lines.insert(format!("{arguments}: exit {}", run.code.unwrap()));
            for line in run.stdout.lines().filter(|_| arguments.ends_with("--json")) {
                surface.add_keys(&format!("{arguments}: "), &serde_json::from_str(line).unwrap());
            }
        }
        surface.lines
    }

    fn run(&self, arguments: &str, input: &str) -> Run {
        let words = arguments.split_whitespace();
        let words = words.map(|word| word.replace('~', " ").replace("SELF", self.binary));
        finish(Command::new(self.binary).args(words).current_dir(&self.folder), input)
    }

    /// Those of a command and of its subcommands, as their help lists them.
    fn add_flags(&mut self, command: &str) {
        let (help, mut heading) = (self.run(&format!("{command} -h"), "").stdout, "");
        for line in help.lines() {
            let entry = line.trim_start();
            let (name, indent) = (entry.split("  ").next().unwrap(), line.len() - entry.len());
            match (heading, indent) {
                (_, 0) => heading = line,
                ("Commands:", 2) if name != "help" => self.add_flags(&format!("{command} {name}")),
                ("Options:", 2 | 6) => {
                    let (flags, value) = name.split_at(name.find(['<', '[']).unwrap_or(name.len()));
                    let value = if value.is_empty() { "" } else { " VALUE" };
                    let promise = |flag: &str| format!("spielmann{command} {}{value}", flag.trim());
                    self.lines.extend(flags.split(',').map(promise));
                }
                _ => {}
            }
        }
    }

    fn add_keys(&mut self, path: &str, value: &Value) {
        let kind = match value {
            Value::Object(fields) => {
                return fields
                    .iter()
                    .for_each(|(key, it)| self.add_keys(&format!("{path}.{key}"), it));
            }
            Value::Array(items) => {
                items.iter().for_each(|it| self.add_keys(&format!("{path}[]"), it));
                " list"
            }
            Value::Null => "",
            Value::Bool(_) => " boolean",
            Value::Number(_) => " number",
            Value::String(_) => " text",
        };
        self.lines.insert(format!("{path}{kind}"));
    }
}

#[test]
fn everything_that_release_0_2_promised_still_holds() {
    let (promised, today) = (include_str!("../fixtures/release-0.2.txt"), Surface::of(SPIELMANN));
    // A key that was null may now have a value.
    let holds = |line: &str| {
        today.contains(line) || today.iter().any(|it| it.starts_with(&format!("{line} ")))
    };
    let broken: Vec<&str> = promised.lines().filter(|line| !holds(line)).collect();
    assert!(promised.lines().count() > 200 && broken.is_empty(), "{broken:#?}");
}

#[test]
#[ignore = "writes a release's fixture; see docs/development.md"]
fn record() {
    let variable = |name| std::env::var(name).unwrap();
    let lines = Surface::of(&variable("RELEASE")).into_iter().map(|line| line + "\n");
    fs::write(Path::new(FIXTURES).join(variable("FIXTURE")), String::from_iter(lines)).unwrap();
}

#[test]
fn a_game_that_release_0_1_saved_goes_on_with_its_level_and_clocks() {
    let (folder, before) = (folder(), include_str!("../fixtures/version-1-game.pgn"));
    let resumed = run_in(folder.path(), "play --resume version-1-game.pgn", "resign\n");
    assert!(resumed.stdout.contains("Black 5:03"), "{resumed:?}");
    let after = fs::read_to_string(folder.path().join("version-1-game.pgn")).unwrap();
    let first_game = &before[..before.rfind("[Event").unwrap()];
    let second_game = after.strip_prefix(first_game).unwrap();
    for kept in ["[BlackElo \"1200\"]", "Nh6", "[%clk 0:05:01.9]", "[Result \"0-1\"]"] {
        assert!(second_game.contains(kept), "{second_game}");
    }
}
