//! `spielmann ratings`

use std::path::PathBuf;

use anyhow::{Context, Result, ensure};

use super::Status;
use super::console::{self, print};
use super::inputs::{DialectArgs, pgn_entries, warn_about};
use super::values::number_in;
use crate::arena::ratings::{Anchor, Results};
use crate::cli::warn;
use crate::support::StopHandle;
use crate::support::text::quoted;

/// Rate the players of any games, with error bars and a crosstable
#[derive(clap::Args)]
#[command(after_help = "Example:\n  spielmann ratings games.pgn --anchor \"Toga II 3.0=2850\"")]
pub struct Args {
    /// PGN files, or - for standard input
    #[arg(value_name = "FILE", required = true)]
    files: Vec<PathBuf>,
    /// Fix one player's rating, at 0 if none is given; may be repeated [default: the average is 0]
    #[arg(long, value_name = "NAME[=ELO]")]
    anchor: Vec<String>,
    #[command(flatten)]
    dialect: DialectArgs,
    /// Print the result as JSON
    #[arg(long)]
    json: bool,
}

impl Args {
    pub fn run(self) -> Result<Status> {
        let (mut results, status) = self.read()?;
        results.merge_spellings().into_iter().for_each(warn);
        ensure!(results.games > 0, "there is no game with a result and two named players");
        let mut anchors: Vec<Anchor> = Vec::new();
        for text in &self.anchor {
            let new = anchor(text, &results)?;
            let is_repeated = anchors.iter().any(|old| old.player == new.player);
            ensure!(!is_repeated, "--anchor: {} is anchored twice", results.names()[new.player]);
            anchors.push(new);
        }
        let ratings = results.ratings(&anchors);
        results.repeat_warning().into_iter().chain(ratings.anchor_warning()).for_each(warn);
        print(if self.json { console::json(&ratings.json()) } else { ratings.to_string() })?;
        Ok(status)
    }

    fn read(&self) -> Result<(Results, Status)> {
        let (mut results, mut status) = (Results::default(), Status::Done);
        for path in &self.files {
            let mut unrated = 0;
            for entry in pgn_entries(path, self.dialect.dialect(), &StopHandle::new())? {
                let entry = entry?;
                warn_about(path, &entry);
                match &entry.game {
                    Ok(record) => unrated += u64::from(!results.add_record(record)),
                    Err(_) => status = Status::SkippedGames,
                }
            }
            if unrated > 0 {
                let path = path.display();
                warn(format!(
                    "{path}: games left out for lack of a result or of two names: {unrated}"
                ));
            }
        }
        Ok((results, status))
    }
}

/// A name may hold `=` itself.
fn anchor(text: &str, results: &Results) -> Result<Anchor> {
    let (name, elo) =
        text.rsplit_once('=').filter(|_| results.player(text).is_none()).unwrap_or((text, "0"));
    let player = results.player(name.trim());
    Ok(Anchor {
        player: player.with_context(|| format!("--anchor: no player is named {}", quoted(name)))?,
        elo: number_in(-1e5, 1e5)(elo).map_err(anyhow::Error::msg).context("--anchor")?,
    })
}
