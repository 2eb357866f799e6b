//! The data of a fit, streamed from disk in a seeded order.
//!
//! The files are indexed in blocks. Each epoch shuffles the blocks and deals them into windows, and
//! only one window at a time is decoded and shuffled in memory.

use std::path::{Path, PathBuf};

use rand::RngExt;
use rand::seq::SliceRandom;

use crate::chess::Position;
use crate::support::memory;
use crate::support::progress::Progress;
use crate::support::random::Random;
use crate::train::data::{Bookmark, DataReader, GameRecord};
use crate::train::stretch::{STRETCH_PLIES, Stretch};
use crate::train::{Blend, TrainError};

const BLOCK_GAMES: usize = 512;

/// Games in a row of one file.
#[derive(Clone, Copy)]
pub struct Block {
    file: usize,
    start: Bookmark,
    games: usize,
    /// Those that are learned from.
    pub positions: u64,
    /// The most that its games can be cut into.
    stretches: u64,
    /// Whether its held-out games really are, or the held-out set was already full.
    holds_out: bool,
}

pub struct Source<'a> {
    paths: &'a [PathBuf],
    blend: Blend,
    blocks: Vec<Block>,
    pub held_out: Vec<Stretch>,
    held_out_games: usize,
    /// Of all the games.
    pub checksum: crc32fast::Hasher,
}

impl<'a> Source<'a> {
    /// Reads every file through, so that damage shows before any work is done.
    pub fn index(
        paths: &'a [PathBuf],
        blend: Blend,
        progress: &dyn Progress,
    ) -> Result<Self, TrainError> {
        let mut source = Self {
            paths,
            blend,
            blocks: Vec::new(),
            held_out: Vec::new(),
            held_out_games: 0,
            checksum: crc32fast::Hasher::new(),
        };
        progress.begin("reading", paths.len() as u64);
        for (file, path) in paths.iter().enumerate() {
            if source.index_file(file, path)?.is_cut_off {
                let note = "the end is cut off; read up to the last whole game";
                progress.note(&format!("{}: {note}", path.display()));
            }
            progress.advance(file as u64 + 1);
        }
        Ok(source)
    }

    fn index_file(&mut self, file: usize, path: &Path) -> Result<DataReader, TrainError> {
        let mut reader = DataReader::open(path)?;
        loop {
            let (start, holds_out) =
                (reader.bookmark(), self.held_out_games < GameRecord::MOST_HELD_OUT);
            let mut block = Block { file, start, games: 0, positions: 0, stretches: 0, holds_out };
            while block.games < BLOCK_GAMES
                && let Some(game) = reader.next_game()?
            {
                block.games += 1;
                self.checksum.update(&reader.last_checksum.to_le_bytes());
                if block.holds_out && game.is_held_out() {
                    self.held_out_games += 1;
                    cut(&game, reader.positions(), self.blend, STRETCH_PLIES, &mut self.held_out);
                } else {
                    block.positions += game.instructive_count(reader.positions());
                    block.stretches += game.moves.len().div_ceil(STRETCH_PLIES) as u64 + 1;
                }
            }
            self.blocks.push(block);
            if block.games < BLOCK_GAMES {
                return Ok(reader);
            }
        }
    }

    /// How many one epoch learns from.
    pub fn positions(&self) -> u64 {
        self.blocks.iter().map(|block| block.positions).sum()
    }

    /// One epoch's blocks, in windows of about equal size that each stay near `most_bytes`.
    /// There is always one.
    pub fn windows(&self, most_bytes: u64, random: &mut Random) -> Vec<Vec<Block>> {
        let mut blocks = self.blocks.clone();
        blocks.shuffle(random);
        let count = (stretch_count(&blocks) * size_of::<Stretch>() as u64).div_ceil(most_bytes);
        if count == 0 {
            return vec![blocks];
        }
        blocks.chunks(blocks.len().div_ceil(count as usize)).map(<[Block]>::to_vec).collect()
    }

    /// A window's stretches, shuffled. Games are cut at other plies each time.
    pub fn load(&self, window: &[Block], random: &mut Random) -> Result<Vec<Stretch>, TrainError> {
        let mut stretches = memory::reserve(stretch_count(window))?;
        for block in window {
            let path = &self.paths[block.file];
            let mut reader = DataReader::open_at(path, block.start)?;
            for _ in 0..block.games {
                let lost = || TrainError::Content(path.clone(), "it shrank during the fit".into());
                let game = reader.next_game()?.ok_or_else(lost)?;
                if !(block.holds_out && game.is_held_out()) {
                    let first_length = random.random_range(1..=STRETCH_PLIES);
                    cut(&game, reader.positions(), self.blend, first_length, &mut stretches);
                }
            }
        }
        stretches.shuffle(random);
        Ok(stretches)
    }
}

fn stretch_count(blocks: &[Block]) -> u64 {
    blocks.iter().map(|block| block.stretches).sum()
}

fn cut(
    game: &GameRecord,
    positions: &[Position],
    blend: Blend,
    first_length: usize,
    stretches: &mut Vec<Stretch>,
) {
    let targets = blend.targets(game, positions);
    let (mut start, mut length) = (0, first_length);
    while start < targets.len() {
        let end = targets.len().min(start + length);
        let plies = (start..end).map(|ply| (game.moves[ply].0, targets[ply])).collect();
        stretches.push(Stretch { start: positions[start], plies });
        (start, length) = (end, STRETCH_PLIES);
    }
}
