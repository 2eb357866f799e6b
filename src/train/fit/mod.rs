//! Fitting a network to recorded games: `source` streams them, `batch` turns them into inputs, and
//! `trainer` learns from each batch.

mod batch;
mod checkpoint;
mod layout;
mod optimizer;
mod slice;
pub mod source;
mod trainer;

use std::f32::consts::PI;
use std::path::{Path, PathBuf};

use rayon::{ThreadPool, ThreadPoolBuilder};

pub use self::batch::Anchor;
use self::batch::Batch;
use self::checkpoint::Checkpoint;
use self::layout::Layout;
use self::source::{Source, Stretch};
use self::trainer::{Step, Trainer};
use super::{Blend, Model, TrainError, floats};
use crate::nnue::Network;
use crate::nnue::policy::Policy;
use crate::support::files::{self, Replacement};
use crate::support::parallel::NoThread;
use crate::support::progress::Progress;
use crate::support::random::random_stream;

/// From this part of the fit on, the output weights are rounded and the rest adapts to them.
const ROUND_OUTPUTS_FROM: f32 = 0.8;
const WEIGHT_DECAY: f32 = 0.01;
/// Counted by the epoch, so that the more data there is, the less it matters.
const PULL_PER_EPOCH: f32 = 220.0;
/// The weight decay of a fit that holds its start, counted likewise.
const HOLD_PER_EPOCH: f32 = 10_000.0;
/// About 16,000 positions.
const LARGEST_BATCH_STRETCHES: u64 = 2048;

#[derive(Clone)]
pub struct Fit {
    pub epochs: u32,
    pub learning_rate: f32,
    pub blend: Blend,
    pub anchor: Option<Anchor>,
    /// Whether weights decay towards their starting values (L2-SP), so that a trained network
    /// neither forgets its old games nor memorises a few new ones.
    pub holds_start: bool,
    pub seed: u64,
    pub threads: usize,
    /// How much decoded data is shuffled in memory at once.
    pub window_bytes: u64,
}

impl Fit {
    pub const DEFAULT: Self = Self {
        epochs: 6,
        learning_rate: 0.004,
        blend: Blend::DEFAULT,
        anchor: None,
        holds_start: false,
        seed: 1,
        threads: 1,
        window_bytes: 1536 << 20,
    };

    /// Trains `model` on the data files, and writes the result to `output`.
    pub fn run(
        &self,
        model: &Model,
        data: &[PathBuf],
        output: &Path,
        progress: &dyn Progress,
    ) -> Result<Network, TrainError> {
        check_output(data, output)?;
        let file = Replacement::new(output)?;
        let source = Source::index(data, self.blend, progress)?;
        let checkpoint = Checkpoint::beside(output, self.fingerprint(model, &source));
        let mut fitting = Fitting::new(self, model, source.positions(), progress)?;
        let (windows_done, mut window_number) = (checkpoint.restore(&mut fitting.trainer)?, 0);
        if windows_done > 0 {
            progress.note("going on from the checkpoint");
        }
        progress.begin("fitting", fitting.total);
        for epoch in 1..=self.epochs {
            let (mut loss, mut count) = (0.0, 0);
            let mut order = random_stream(self.seed, epoch.into());
            for window in source.windows(self.window_bytes, &mut order) {
                let positions: u64 = window.iter().map(|block| block.positions).sum();
                window_number += 1;
                if window_number <= windows_done {
                    fitting.seen += positions;
                    continue;
                }
                let mut random = random_stream(!self.seed, window_number as u64);
                loss += fitting.learn(&source.load(&window, &mut random)?);
                count += positions;
                checkpoint.save(window_number, &mut fitting.trainer)?;
            }
            if count > 0 {
                let (positions, loss) = (source.positions(), loss / count as f64);
                let held_out = fitting.mean_loss(&source.held_out);
                let held_out = held_out.map(|it| format!(", held out {it:.6}")).unwrap_or_default();
                progress.note(&format!(
                    "epoch {epoch}: {positions} positions, loss {loss:.6}{held_out}"
                ));
            }
        }
        let mut fitted = fitting.trainer.model();
        fitted.policy = self.carried_policy(model, progress);
        let network = fitted.save(file)?;
        checkpoint.discard();
        Ok(network)
    }

    /// Only a held fit leaves the neurons as the policy's head knows them.
    fn carried_policy(&self, start: &Model, progress: &dyn Progress) -> Option<Policy> {
        let policy = start.policy.as_ref()?;
        if self.holds_start || !policy.has_head() {
            return Some(policy.clone());
        }
        progress.note("the neurons have changed, so `train policy` must learn a new head");
        Some(policy.without_head())
    }

    fn fingerprint(&self, model: &Model, source: &Source) -> u32 {
        let mut hasher = source.checksum.clone();
        let anchor = self.anchor.as_ref().map(|it| (it.network.checksum(), it.share));
        let settings = (self.epochs, self.learning_rate, self.blend, self.seed, self.window_bytes);
        hasher.update(format!("{settings:?} {anchor:?} {}", model.architecture).as_bytes());
        hasher.update(if self.holds_start { b"held" } else { b"" });
        model.numbers().for_each(|number| hasher.update(&number.to_le_bytes()));
        hasher.finalize()
    }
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
    layout: Layout,
    trainer: Trainer,
    pool: ThreadPool,
    /// The present batch, and the next.
    batches: [Batch; 2],
    batch_stretches: usize,
    weight_decay: f32,
    pull: f32,
    /// In positions, over all epochs.
    seen: u64,
    total: u64,
}

impl<'a> Fitting<'a> {
    fn new(
        fit: &'a Fit,
        model: &Model,
        positions: u64,
        progress: &'a dyn Progress,
    ) -> Result<Self, TrainError> {
        // Little data needs small batches to get enough steps.
        let batch_stretches = (positions / 4000).clamp(64, LARGEST_BATCH_STRETCHES);
        let steps_per_epoch = (positions / 8 / batch_stretches).max(500) as f32;
        let mut trainer = Trainer::new(model);
        let (weight_decay, pull) = if fit.holds_start {
            trainer.hold();
            (HOLD_PER_EPOCH / steps_per_epoch, 0.0)
        } else {
            (WEIGHT_DECAY, PULL_PER_EPOCH / steps_per_epoch)
        };
        Ok(Self {
            fit,
            progress,
            layout: Layout(model.architecture),
            trainer,
            pool: ThreadPoolBuilder::new()
                .num_threads(fit.threads)
                .build()
                .map_err(|cause| NoThread(std::io::Error::other(cause)))?,
            batches: Default::default(),
            batch_stretches: batch_stretches as usize,
            weight_decay,
            pull,
            seen: 0,
            total: positions * u64::from(fit.epochs),
        })
    }

    /// Returns the summed loss.
    fn learn(&mut self, stretches: &[Stretch]) -> f64 {
        let mut loss = 0.0;
        let (layout, anchor) = (self.layout, self.fit.anchor.as_ref());
        let mut chunks = stretches.chunks(self.batch_stretches);
        self.batches[0].fill(chunks.next().unwrap_or_default(), layout, anchor);
        // One more thread can prepare the next batch meanwhile.
        for next in chunks.chain([&[][..]]) {
            let (step, [batch, coming]) = (self.step(), &mut self.batches);
            let (learn, fill) =
                (|| self.trainer.learn(batch, step), || coming.fill(next, layout, anchor));
            loss += self.pool.install(|| rayon::join(learn, fill)).0;
            self.seen += batch.samples.len() as u64;
            self.batches.swap(0, 1);
            self.progress.advance(self.seen);
        }
        loss
    }

    /// A short warm-up, which spares a trained start the optimizer's first wild steps, then a
    /// cosine down to a hundredth.
    fn step(&self) -> Step {
        let part_done = self.seen as f32 / self.total as f32;
        let warmth = (0.02 + part_done * 30.0).min(1.0);
        let cosine = 0.01 + 0.99 * (1.0 + (PI * part_done).cos()) / 2.0;
        Step {
            learning_rate: self.fit.learning_rate * warmth * cosine,
            weight_decay: self.weight_decay,
            pull: self.pull,
            freezes_outputs: part_done >= ROUND_OUTPUTS_FROM,
        }
    }

    fn mean_loss(&mut self, stretches: &[Stretch]) -> Option<f64> {
        let mut loss = 0.0;
        for stretches in stretches.chunks(self.batch_stretches) {
            self.batches[0].fill(stretches, self.layout, self.fit.anchor.as_ref());
            loss += self.pool.install(|| self.trainer.loss(&self.batches[0]));
        }
        let count: usize = stretches.iter().map(Stretch::positions).sum();
        (count > 0).then(|| loss / count as f64)
    }
}

#[cfg(test)]
mod tests;
