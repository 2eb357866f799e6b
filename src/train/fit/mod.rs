//! Fitting a network to recorded games: `source` streams them, `batch` turns them into inputs, and
//! `trainer` learns from each batch.

mod batch;
mod checkpoint;
mod layout;
mod optimizer;
pub mod recipe;
mod slice;
pub mod source;
mod trainer;

use std::f32::consts::PI;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use rayon::ThreadPool;

pub use self::batch::Batch;
use self::checkpoint::Checkpoint;
use self::recipe::Keeping;
use self::source::Source;
use self::trainer::Step;
pub use self::trainer::Trainer;
use super::rehearsal::{self, Rehearsal};
use super::stretch::Stretch;
use super::{Blend, Model, TrainError, floats, games};
use crate::nnue::policy::Policy;
use crate::nnue::{Architecture, Network};
use crate::support::files::{self, Replacement};
use crate::support::progress::Progress;
use crate::support::random::{Random, random_stream};

/// From this part of the fit on, the output weights are rounded and the rest adapts to them.
const ROUND_OUTPUTS_FROM: f32 = 0.8;

#[derive(Clone)]
pub struct Fit {
    pub epochs: u32,
    /// The peak. `None` leaves it to the fit.
    pub learning_rate: Option<f32>,
    pub blend: Blend,
    /// The network whose knowledge is rehearsed beside the games.
    pub teacher: Option<Arc<Network>>,
    pub seed: u64,
    pub threads: usize,
    /// How much decoded data is shuffled in memory at once.
    pub window_bytes: u64,
}

impl Fit {
    pub const DEFAULT: Self = Self {
        epochs: 6,
        learning_rate: None,
        blend: Blend::DEFAULT,
        teacher: None,
        seed: 1,
        threads: 1,
        window_bytes: 1536 << 20,
    };

    /// Trains `model` on the files of games, and writes the result to `output`.
    pub fn run(
        &self,
        model: &Model,
        data: &[PathBuf],
        output: &Path,
        progress: &dyn Progress,
    ) -> Result<Network, TrainError> {
        check_output(data, output)?;
        let (file, data) = (Replacement::new(output)?, games::DataFiles::of(data, progress)?);
        let source = Source::index(&data.paths, self.blend, progress)?;
        let checkpoint = Checkpoint::beside(output, self.fingerprint(model, &source));
        let mut fitting = Fitting::new(self, model, source.positions(), progress)?;
        let (windows_done, mut window_number) = (checkpoint.restore(&mut fitting.trainer)?, 0);
        if windows_done > 0 {
            progress.note("going on from the checkpoint");
        }
        progress.begin("fitting", fitting.total());
        for epoch in 1..=self.epochs {
            let (mut loss, mut count) = (0.0, 0);
            let mut order = random_stream(self.seed, epoch.into());
            let windows = source.windows(self.window_bytes, &mut order);
            for window in &windows {
                let rehearsed = fitting.rehearsed / windows.len() as u64;
                let positions = rehearsed + window.iter().map(|block| block.positions).sum::<u64>();
                window_number += 1;
                if window_number > windows_done {
                    let mut random = random_stream(!self.seed, window_number as u64);
                    let stretches = source.load(window, &mut random)?;
                    loss += fitting.learn(&stretches, positions, rehearsed, &mut random)?;
                    count += positions;
                    checkpoint.save(window_number, &mut fitting.trainer)?;
                }
                fitting.seen += positions;
            }
            if count > 0 {
                let (positions, loss) = (fitting.per_epoch, loss / count as f64);
                let held_out = fitting.mean_loss(&source.held_out);
                let held_out = held_out.map(|it| format!(", held out {it:.6}")).unwrap_or_default();
                progress.note(&format!(
                    "epoch {epoch}: {positions} positions, loss {loss:.6}{held_out}"
                ));
            }
        }
        let policy = carried_policy(model, fitting.keeping, progress);
        let mut fitted = fitting.trainer.model();
        fitted.policy = policy;
        let network = fitted.save(file)?;
        checkpoint.discard();
        Ok(network)
    }

    fn fingerprint(&self, model: &Model, source: &Source) -> u32 {
        let mut hasher = source.checksum.clone();
        let teacher = self.teacher.as_ref().map(|it| it.checksum());
        let settings = (self.epochs, self.learning_rate, self.blend, self.seed, self.window_bytes);
        hasher.update(format!("{settings:?} {teacher:?} {}", model.architecture).as_bytes());
        model.numbers().for_each(|number| hasher.update(&number.to_le_bytes()));
        hasher.finalize()
    }
}

/// Only a held fit leaves the neurons as the policy's head knows them.
fn carried_policy(start: &Model, keeping: Keeping, progress: &dyn Progress) -> Option<Policy> {
    let policy = start.policy.as_ref()?;
    if keeping == Keeping::Held || !policy.has_head() {
        return Some(policy.clone());
    }
    progress.note("the neurons have changed, so `train policy` must learn a new head");
    Some(policy.without_head())
}

fn check_output(data: &[PathBuf], output: &Path) -> Result<(), TrainError> {
    let refusal =
        |path: &Path, why: &str| Err(TrainError::Content(path.to_owned(), why.to_owned()));
    if data.iter().any(|path| files::is_same(path, output)) {
        return refusal(output, "it is one of the data files; choose another name for the network");
    }
    for path in [Model::weights_path(output), Checkpoint::path(output)] {
        if floats::is_taken(&path) {
            return refusal(&path, "the fit needs this name; choose another for the network");
        }
    }
    Ok(())
}

/// A fit under way.
struct Fitting<'a> {
    fit: &'a Fit,
    progress: &'a dyn Progress,
    architecture: Architecture,
    keeping: Keeping,
    trainer: Trainer,
    pool: ThreadPool,
    peak: Step,
    /// In positions, with those that are `rehearsed`.
    per_epoch: u64,
    rehearsed: u64,
    /// Before the present window.
    seen: u64,
}

impl<'a> Fitting<'a> {
    fn new(
        fit: &'a Fit,
        model: &Model,
        positions: u64,
        progress: &'a dyn Progress,
    ) -> Result<Self, TrainError> {
        let (teacher, architecture) = (fit.teacher.as_deref(), model.architecture);
        let (keeping, mut trainer) = (Keeping::of(teacher, architecture), Trainer::new(model));
        let worth = teacher.map_or(0, |it| rehearsal::worth(it.architecture()));
        let (rehearsed, usual_rate) = match keeping {
            Keeping::Held => {
                trainer.hold();
                (rehearsal::beside(positions, worth), recipe::held_learning_rate(positions))
            }
            Keeping::Reshaped => (worth, 0.002),
            Keeping::Nothing => (0, 0.004),
        };
        let per_epoch =
            Some(positions + rehearsed).filter(|&it| it > 0).ok_or(TrainError::NoPositions)?;
        let peak = keeping.step(fit.learning_rate.unwrap_or(usual_rate), per_epoch);
        let pool = recipe::thread_pool(fit.threads)?;
        Ok(Self {
            fit,
            progress,
            architecture,
            keeping,
            trainer,
            pool,
            peak,
            per_epoch,
            rehearsed,
            seen: 0,
        })
    }

    fn total(&self) -> u64 {
        self.per_epoch * u64::from(self.fit.epochs)
    }

    /// Goes through one window, whose `positions` include the rehearsed. Returns the summed loss.
    fn learn(
        &mut self,
        stretches: &[Stretch],
        positions: u64,
        rehearsed: u64,
        random: &mut Random,
    ) -> Result<f64, TrainError> {
        // A new one for each window, so that a fit that was killed goes on exactly.
        let mut rehearsal = self.fit.teacher.clone().map(Rehearsal::new).transpose()?;
        let steps = positions.div_ceil(recipe::batch_positions(self.per_epoch));
        let architecture = self.architecture;
        let mut fill = |batch: &mut Batch, step: u64| {
            let place = |step: u64| (stretches.len() as u64 * step / steps) as usize;
            let mut chosen = stretches[place(step)..place(step + 1)].to_vec();
            rehearsal.iter_mut().for_each(|it| it.extend(&mut chosen, rehearsed / steps, random));
            batch.fill(&chosen, architecture);
        };
        let (mut loss, [mut batch, mut coming]) = (0.0, <[Batch; 2]>::default());
        for number in 0..=steps {
            let seen = self.seen + positions * number.saturating_sub(1) / steps.max(1);
            let step = self.step(seen);
            // One more thread can prepare the next batch meanwhile.
            let learn = || (number > 0).then(|| self.trainer.learn(&batch, step));
            let fill = || (number < steps).then(|| fill(&mut coming, number));
            loss += self.pool.install(|| rayon::join(learn, fill)).0.unwrap_or(0.0);
            std::mem::swap(&mut batch, &mut coming);
            self.progress.advance(seen);
        }
        Ok(loss)
    }

    /// A short warm-up, which spares a trained start the optimizer's first wild steps, then a
    /// cosine down to a hundredth.
    fn step(&self, seen: u64) -> Step {
        let part_done = seen as f32 / self.total() as f32;
        let warmth = (0.02 + part_done * 30.0).min(1.0);
        let cosine = 0.01 + 0.99 * (1.0 + (PI * part_done).cos()) / 2.0;
        Step {
            learning_rate: self.peak.learning_rate * warmth * cosine,
            freezes_outputs: self.peak.freezes_outputs || part_done >= ROUND_OUTPUTS_FROM,
            ..self.peak
        }
    }

    fn mean_loss(&mut self, stretches: &[Stretch]) -> Option<f64> {
        self.pool.install(|| self.trainer.mean_loss(stretches))
    }
}

#[cfg(test)]
mod tests;
