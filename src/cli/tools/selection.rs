//! Which games of some PGN files are wanted, and whose moves in them.

use std::collections::VecDeque;
use std::path::{Path, PathBuf};

use anyhow::{Result, bail, ensure};

use super::inputs::{pgn_entries, pgn_reader};
use super::values::count_up_to;
use crate::formats::pgn::{Dialect, Entry};
use crate::review::{self, Source};
use crate::support::StopHandle;
use crate::support::text::quoted;

/// So many of the players whom a name might mean are listed.
const LISTED_NAMES: usize = 10;

#[derive(clap::Args)]
pub struct SelectionArgs {
    /// Keep to this player's errors
    #[arg(long, value_name = "NAME")]
    player: Option<String>,
    /// Only this game of the file, counted from 1
    #[arg(long, value_name = "N", value_parser = count_up_to::<usize>(u32::MAX.into()))]
    game: Option<usize>,
    /// Only the last N games, or the last N of the --player
    #[arg(long, value_name = "N", conflicts_with = "game")]
    #[arg(value_parser = count_up_to::<usize>(u32::MAX.into()))]
    last: Option<usize>,
}

pub struct Selection {
    /// The full name.
    pub player: Option<String>,
    /// Of the chosen games, as far as they are known.
    pub plies: u64,
    /// Each file with its entries, if it is a pipe that has been read.
    files: Vec<(PathBuf, Option<Vec<Entry>>)>,
    /// The places of the chosen games in order, unless all are.
    chosen: Option<Vec<Place>>,
    dialect: Dialect,
}

/// A file's index, and a game's number in it.
type Place = (usize, usize);

/// A game that may be chosen.
struct Candidate {
    place: Place,
    plies: usize,
    /// Those that fit the name that was typed.
    names: Vec<String>,
}

impl SelectionArgs {
    pub fn is_given(&self) -> bool {
        self.player.is_some() || self.game.is_some() || self.last.is_some()
    }

    /// Reads the files once before the work, to count the plies and to find a mistyped name early.
    /// A pipe is read only if the choice depends on it, and is then kept.
    pub fn survey(
        &self,
        files: &[PathBuf],
        dialect: Dialect,
        stop: &StopHandle,
    ) -> Result<Selection> {
        ensure!(self.game.is_none() || files.len() == 1, "--game needs a single file");
        let (mut candidates, mut inputs) = (VecDeque::new(), Vec::new());
        for (index, file) in files.iter().enumerate() {
            let mut kept = None;
            if !is_pipe(file) {
                let entries = pgn_reader(file, dialect, stop)?.map_while(Result::ok);
                let entries = entries.take(self.game.unwrap_or(usize::MAX));
                candidates.extend(entries.map(|entry| self.candidate(index, &entry)));
            } else if self.is_given() {
                let entries =
                    pgn_entries(file, dialect, stop)?.take(self.game.unwrap_or(usize::MAX));
                let entries = kept.insert(entries.collect::<Result<Vec<_>>>()?);
                candidates.extend(entries.iter().map(|entry| self.candidate(index, entry)));
            }
            inputs.push((file.clone(), kept));
        }
        let (count, names) = (candidates.len(), names_of(files));
        if let Some(number) = self.game {
            ensure!(count >= number, "{names} has no such game: the last is {count}");
            candidates.drain(..number - 1);
        }
        let player = self.full_name(&candidates).map_err(|cause| cause.context(names))?;
        if let Some(last) = self.last {
            let is_theirs =
                |name: &String| player.as_ref().is_some_and(|it| review::is_same_name(name, it));
            candidates.retain(|it| player.is_none() || it.names.iter().any(is_theirs));
            candidates.drain(..candidates.len().saturating_sub(last));
        }
        let chosen =
            self.game.or(self.last).map(|_| candidates.iter().map(|it| it.place).collect());
        let plies = candidates.iter().map(|it| it.plies as u64).sum();
        Ok(Selection { player, plies, files: inputs, chosen, dialect })
    }

    fn candidate(&self, file: usize, entry: &Entry) -> Candidate {
        let game = entry.game.as_ref().ok();
        let fits =
            |name: &&str| self.player.as_ref().is_some_and(|typed| review::fits(name, typed));
        Candidate {
            place: (file, entry.number),
            plies: game.map_or(0, |game| game.main_line.plies.len()),
            names: game
                .iter()
                .flat_map(|it| it.players())
                .filter(fits)
                .map(str::to_owned)
                .collect(),
        }
    }

    fn full_name(&self, candidates: &VecDeque<Candidate>) -> Result<Option<String>> {
        let Some(typed) = &self.player else { return Ok(None) };
        let names = candidates.iter().flat_map(|it| &it.names).map(String::as_str);
        match review::full_name(typed, names) {
            Ok(name) => Ok(Some(name.to_owned())),
            Err(names) if names.is_empty() => bail!("there is no player {}", quoted(typed)),
            Err(names) => {
                let listed = Vec::from_iter(names.iter().take(LISTED_NAMES).map(|it| quoted(it)));
                let (typed, count) = (quoted(typed), names.len());
                bail!(
                    "{typed} fits {count} players; give one name in full, such as {}",
                    listed.join(" or ")
                )
            }
        }
    }
}

impl Selection {
    /// The chosen games. A file is opened when its turn comes.
    pub fn entries(
        self,
        stop: &StopHandle,
    ) -> impl Iterator<Item = Result<(Source, Entry)>> + Send {
        let Self { files, chosen, dialect, .. } = self;
        let (has_several, count) = (files.len() > 1, chosen.as_ref().map_or(usize::MAX, Vec::len));
        let of_file = move |(index, (file, kept)): (usize, (PathBuf, Option<Vec<Entry>>))| {
            let entries: Box<dyn Iterator<Item = Result<Entry>> + Send> = match kept {
                Some(entries) => Box::new(entries.into_iter().map(Ok)),
                None => match pgn_entries(&file, dialect, stop) {
                    Ok(entries) => Box::new(entries),
                    Err(cause) => Box::new([Err(cause)].into_iter()),
                },
            };
            let name = has_several.then(|| file.display().to_string());
            entries.map(move |entry| {
                entry.map(|it| (index, Source { file: name.clone(), game: it.number }, it))
            })
        };
        let is_chosen =
            move |place: Place| chosen.as_ref().is_none_or(|it| it.binary_search(&place).is_ok());
        let entries = files.into_iter().enumerate().flat_map(of_file);
        entries
            .filter(move |it| {
                it.as_ref().map_or(true, |(file, _, entry)| is_chosen((*file, entry.number)))
            })
            .map(|it| it.map(|(_, source, entry)| (source, entry)))
            .take(count)
    }
}

fn is_pipe(file: &Path) -> bool {
    file == "-" || file.exists() && !file.is_file() && !file.is_dir()
}

pub fn names_of(files: &[PathBuf]) -> String {
    Vec::from_iter(files.iter().map(|file| file.display().to_string())).join(", ")
}
