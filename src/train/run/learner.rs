//! The one optimiser of a run, the games that it replays, and the average of its weights.

use std::path::Path;

use rayon::ThreadPool;

use super::schedule::Experience;
use crate::nnue::{Architecture, Network};
use crate::support::files::FileError;
use crate::support::random::Random;
use crate::train::data::GameRecord;
use crate::train::fit::recipe::{self, Keeping};
use crate::train::fit::{Batch, Trainer};
use crate::train::floats::{self, Loaded};
use crate::train::rehearsal::{self, Rehearsal};
use crate::train::replay::Replay;
use crate::train::{Blend, Model, TrainError};

/// The samples between two games of one thread: one large batch.
const MOST_AT_ONCE: u64 = 16_000;
const WARM_UP_STEPS: f32 = 100.0;
/// The weights enter the average once in so many steps.
const AVERAGING_INTERVAL: u64 = 16;
/// The average is mostly of the newest part of the steps, one in so many.
const AVERAGED_PART: f32 = 12.0;
/// The last byte is the format's version.
const MAGIC: &[u8; 8] = b"SPMFIT\0\x03";

pub struct Learner {
    pub experience: Experience,
    pub steps: u64,
    pub samples: u64,
    /// Far less noisy than the weights of any one step.
    pub average: Model,
    trainer: Trainer,
    pool: ThreadPool,
    batch: Batch,
    replay: Replay,
    unseen: Replay,
    rehearsal: Option<Rehearsal>,
    random: Random,
}

impl Learner {
    pub fn new(
        model: Model,
        rehearsal: Option<Rehearsal>,
        start_worth: u64,
        threads: usize,
        random: Random,
    ) -> Result<Self, TrainError> {
        let mut trainer = Trainer::new(&model);
        if keeping(&rehearsal, &model) == Keeping::Held {
            trainer.hold();
        }
        Ok(Self {
            experience: Experience { played: 0, start_worth },
            steps: 0,
            samples: 0,
            trainer,
            average: model,
            // At most about a fifth of the work is learning.
            pool: recipe::thread_pool(threads.div_ceil(5))?,
            batch: Batch::default(),
            replay: Replay::default(),
            unseen: Replay::default(),
            rehearsal,
            random,
        })
    }

    pub fn add(&mut self, game: &GameRecord) {
        let blend = if self.rehearsal.is_some() { Blend::FOR_TRAINED } else { Blend::DEFAULT };
        let games = if game.is_held_out() { &mut self.unseen } else { &mut self.replay };
        self.experience.played += games.add(game, blend);
        self.replay.keep_newest(self.experience.replayed(), usize::MAX);
        let most_unseen = self.replay.game_count().div_ceil(99).min(GameRecord::MOST_HELD_OUT);
        self.unseen.keep_newest(u64::MAX, most_unseen);
    }

    /// Takes steps until it has learned from `due` samples in all, or has had its turn.
    pub fn catch_up(&mut self, due: u64) {
        // Less is due once old games have been deleted.
        self.samples = self.samples.min(due + 2 * MOST_AT_ONCE);
        let goal = due.min(self.samples + MOST_AT_ONCE);
        while self.samples < goal && self.replay.positions > 0 {
            self.step();
        }
    }

    fn step(&mut self) {
        let (positions, worth) = (self.replay.positions, self.experience.start_worth);
        let per_epoch = positions + rehearsal::beside(positions, worth);
        let size = recipe::batch_positions(positions + worth);
        let (mut stretches, mut own) = (Vec::new(), 0);
        while own * per_epoch < size * positions
            && let Some(stretch) = self.replay.draw(&mut self.random)
        {
            own += stretch.positions() as u64;
            stretches.push(stretch);
        }
        if let Some(rehearsal) = &mut self.rehearsal {
            rehearsal.extend(&mut stretches, size.saturating_sub(own), &mut self.random);
        }
        self.batch.fill(&stretches, self.average.architecture);
        self.steps += 1;
        self.samples += self.batch.samples.len() as u64;
        let rate = self.experience.learning_rate() * (self.steps as f32 / WARM_UP_STEPS).min(1.0);
        let mut step = keeping(&self.rehearsal, &self.average).step(rate, per_epoch);
        step.pull *= self.experience.pull();
        self.pool.install(|| self.trainer.learn(&self.batch, step));
        if self.steps.is_multiple_of(AVERAGING_INTERVAL) {
            let averaged = (self.steps / AVERAGING_INTERVAL - 1) as f32;
            self.average
                .approach(&self.trainer.model(), AVERAGED_PART / (AVERAGED_PART + averaged));
        }
    }

    /// A larger shape begins from the average, and its optimiser from nothing.
    pub fn grow(&mut self, at_least: Architecture, seed: u64) -> Result<(), TrainError> {
        let old = self.average.architecture;
        let new = self.experience.grown(old.union(at_least));
        if new != old {
            self.average = self.average.widened(new, seed)?;
            (self.trainer, self.steps) = (Trainer::new(&self.average), 0);
        }
        Ok(())
    }

    /// On the newest games that are held out. `None` if there are none yet.
    pub fn loss(&self, network: &Network) -> Option<f64> {
        let stretches = Vec::from_iter(self.unseen.stretches());
        self.pool.install(|| Trainer::new(&Model::from_network(network)).mean_loss(&stretches))
    }

    pub fn save(&mut self, path: &Path) -> Result<(), FileError> {
        let label = self.label();
        floats::save(path, &label, self.numbers_mut().map(|number| *number))
    }

    /// Without a whole checkpoint of this shape, the learner stays as it is.
    pub fn restore(&mut self, path: &Path, steps: u64) -> Result<(), FileError> {
        if let Loaded::Numbers(numbers) =
            floats::load(path, &self.label(), self.numbers_mut().count())?
        {
            self.numbers_mut().zip(numbers).for_each(|(slot, number)| *slot = number);
            self.steps = steps;
        }
        Ok(())
    }

    fn label(&self) -> Vec<u8> {
        [MAGIC, self.average.architecture.to_string().as_bytes()].concat()
    }

    fn numbers_mut(&mut self) -> impl Iterator<Item = &mut f32> {
        self.trainer.numbers_mut().chain(self.average.numbers_mut())
    }
}

fn keeping(rehearsal: &Option<Rehearsal>, model: &Model) -> Keeping {
    Keeping::of(rehearsal.as_ref().map(|it| &*it.teacher), model.architecture)
}
