//! Argument values that several subcommands share.

use std::path::Path;
use std::time::Duration;

use anyhow::{Result, ensure};
use clap::Args;
use clap::builder::RangedU64ValueParser;

use crate::support::compression::refuse_as_output;
use crate::support::files::{FileError, Replacement};
use crate::support::parallel;

#[derive(Args)]
pub struct Threads {
    /// Threads to work on, of which at most four a core are started [default: all cores]
    #[arg(long, value_name = "N", value_parser = count_up_to::<usize>(1024))]
    threads: Option<usize>,
}

impl Threads {
    /// A thread beyond a few for each core would only cost memory.
    pub fn given(&self) -> Option<usize> {
        self.threads.map(|threads| threads.min(4 * parallel::core_count()))
    }

    pub fn count(&self) -> usize {
        self.given().unwrap_or_else(parallel::core_count)
    }
}

pub fn count_up_to<T: TryFrom<u64> + Clone + Send + Sync>(most: u64) -> RangedU64ValueParser<T> {
    RangedU64ValueParser::new().range(1..=most)
}

/// A parser for a decimal number within bounds.
pub fn number_in(least: f64, most: f64) -> impl Fn(&str) -> Result<f64, String> + Clone {
    move |text| {
        let number = text.trim().parse().ok().filter(|number| (least..=most).contains(number));
        number.ok_or_else(|| format!("expected a number from {least} to {most}"))
    }
}

pub fn seconds(text: &str) -> Result<Duration, String> {
    number_in(0.0, 1e7)(text).map(Duration::from_secs_f64)
}

/// The flag that every command which writes a whole file has.
#[derive(Args)]
pub struct Overwrite {
    /// Replace an output file that already exists
    #[arg(long)]
    force: bool,
}

impl Overwrite {
    /// Only what the file holds now can be replaced, however long the work takes.
    pub fn replacement(&self, path: &Path) -> Result<Replacement> {
        self.check(path)?;
        let replacement = Replacement::new(path)?;
        self.check(path).map(|()| replacement)
    }

    pub fn check(&self, path: &Path) -> Result<()> {
        ensure!(
            self.force || !path.exists(),
            "{} already exists; add --force to replace it",
            path.display()
        );
        Ok(refuse_as_output(path).map_err(FileError::at(path))?)
    }
}

pub fn name_and_value(text: &str) -> Result<(String, String), &'static str> {
    let (name, value) = text.split_once('=').ok_or("expected NAME=VALUE")?;
    Ok((name.trim().to_owned(), value.trim().to_owned()))
}

/// How a board is drawn.
#[derive(Args)]
pub struct Look {
    /// Turn the board round
    #[arg(long)]
    pub flip: bool,
    /// Draw the pieces as letters
    #[arg(long)]
    pub ascii: bool,
}

/// In lower case, and empty if there is none.
pub fn extension(path: &Path) -> String {
    path.extension().unwrap_or_default().to_string_lossy().to_ascii_lowercase()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn at_most_four_threads_a_core_are_started() {
        let counts = [Some(1), Some(usize::MAX), None].map(|threads| Threads { threads }.count());
        assert_eq!(counts, [1, 4 * parallel::core_count(), parallel::core_count()]);
    }
}
