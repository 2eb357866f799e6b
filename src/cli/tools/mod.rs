//! The subcommands, one file each: arguments in, a library call, output.

mod analyse;
mod bench;
mod console;
mod engine_match;
mod inputs;
mod perft;
mod play;
mod practise;
mod ratings;
mod replay;
mod review;
mod selection;
mod show;
mod train;
mod tune;
mod values;

use std::io;
use std::process::ExitCode;

use clap::{CommandFactory, Parser, Subcommand};

use super::warn;
use crate::support::{interrupt, notice};
use crate::tui::TuiError;

const AFTER_HELP: &str = "\
With no arguments, Spielmann speaks UCI on standard input and output.

Exit codes: 0 done, 1 failed, 2 bad usage, 3 done but some games were skipped, 130 interrupted.";

/// A UCI chess engine whose network learns from its own games
#[derive(Parser)]
#[command(version, after_help = AFTER_HELP, max_term_width = 100)]
struct Cli {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    Show(show::Args),
    Play(play::Args),
    Replay(replay::Args),
    Analyse(analyse::Args),
    Review(review::Args),
    Practise(practise::Args),
    Match(engine_match::Args),
    Ratings(ratings::Args),
    Tune(tune::Args),
    /// Learn a network from self-play
    #[command(subcommand, after_help = "Example:\n  spielmann train run --hours 2")]
    Train(train::Command),
    Bench(bench::Args),
    Perft(perft::Args),
    /// Print a completion script for a shell
    #[command(after_help = "Example:\n  source <(spielmann completions bash)")]
    Completions {
        /// The shell to write for
        shell: clap_complete::Shell,
    },
}

/// How a subcommand that did not fail has ended.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Status {
    Done = 0,
    SkippedGames = 3,
}

pub fn run() -> ExitCode {
    notice::listen(console::warn_once);
    let result = match Cli::parse().command {
        Command::Show(args) => args.run(),
        Command::Play(args) => args.run(),
        Command::Replay(args) => args.run(),
        Command::Analyse(args) => args.run(),
        Command::Review(args) => args.run(),
        Command::Practise(args) => args.run(),
        Command::Match(args) => args.run(),
        Command::Ratings(args) => args.run(),
        Command::Tune(args) => args.run(),
        Command::Train(command) => command.run(),
        Command::Bench(args) => args.run(),
        Command::Perft(args) => args.run(),
        Command::Completions { shell } => print_completions(shell),
    };
    let is_closed_pipe = |error: &anyhow::Error| {
        error.downcast_ref::<io::Error>().is_some_and(|it| it.kind() == io::ErrorKind::BrokenPipe)
    };
    match result {
        _ if interrupt::is_requested() => interrupt::EXIT_CODE.into(),
        Ok(status) => (status as u8).into(),
        Err(error) if is_closed_pipe(&error) => ExitCode::SUCCESS,
        Err(error) => {
            error.downcast_ref::<clap::Error>().inspect(|bad_usage| bad_usage.exit());
            warn(format!("{error:#}"));
            ExitCode::FAILURE
        }
    }
}

/// Unwraps a failure to write, so that a closed pipe is recognised.
fn from_tui(error: TuiError) -> anyhow::Error {
    match error {
        TuiError::Terminal(cause) => cause.into(),
        TuiError::Engine(fault) => fault.into(),
    }
}

fn print_completions(shell: clap_complete::Shell) -> anyhow::Result<Status> {
    // The library panics if it cannot write, so it writes to memory.
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut Cli::command(), "spielmann", &mut script);
    console::print(String::from_utf8_lossy(&script).trim_end())?;
    Ok(Status::Done)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_subcommand_shows_an_example() {
        let root = Cli::command();
        let nested = root.get_subcommands().flat_map(clap::Command::get_subcommands);
        for command in root.get_subcommands().chain(nested) {
            let help = command.get_after_help().map(ToString::to_string).unwrap_or_default();
            assert!(
                help.starts_with("Example") && help.contains("spielmann "),
                "{}",
                command.get_name()
            );
        }
        root.debug_assert();
    }
}
