//! Fitting a network to recorded games.

use std::f32::consts::PI;
use std::path::{Path, PathBuf};
use std::thread;

use rand::seq::SliceRandom;

use super::checkpoint::Checkpoint;
use super::gradient::Gradient;
use super::optimizer::Optimizer;
use super::samples::{Sample, Samples};
use super::{Blend, Model, TrainError};
use crate::engine::openings::random_stream;
use crate::files;
use crate::nnue::Network;
use crate::progress::Progress;

/// From this part of the fit on, the output weights are rounded and the rest adapts to them.
const ROUND_OUTPUTS_FROM: f32 = 0.8;

/// Counted by the epoch, so that the more data there is, the less it matters.
const PULL_PER_EPOCH: f32 = 220.0;

/// An earlier network that stands in for the games it learned from, which are gone.
#[derive(Clone, Debug)]
pub struct Anchor {
    pub model: Model,
    /// Its weight in each target.
    pub share: f32,
}

#[derive(Clone, Debug)]
pub struct Fit {
    pub epochs: u32,
    pub learning_rate: f32,
    pub blend: Blend,
    pub anchor: Option<Anchor>,
    pub seed: u64,
    pub threads: usize,
}

impl Fit {
    pub const DEFAULT_EPOCHS: u32 = 6;
    pub const DEFAULT_LEARNING_RATE: f32 = 0.004;

    /// Trains `model` on the data files, and writes the result to `output`.
    pub fn run(
        &self,
        mut model: Model,
        data: &[PathBuf],
        output: &Path,
        progress: &dyn Progress,
    ) -> Result<Network, TrainError> {
        let Samples { mut training, mut held_out } = Samples::load(data, self.blend, progress)?;
        if let Some(Anchor { model, share }) = &self.anchor {
            for samples in [&mut training, &mut held_out] {
                Gradient::new(model).pull_targets(model, samples, *share);
            }
        }
        training.shuffle(&mut random_stream(self.seed, 0));
        let checkpoint = Checkpoint::beside(output, self.fingerprint(&model, &training));
        let mut optimizer = Optimizer::new(model.parameters.len());
        let epochs_done = checkpoint.restore(&mut model, &mut optimizer).unwrap_or(0);
        if epochs_done > 0 {
            progress.note(&format!("going on after epoch {epochs_done}"));
        }

        let gradients = (0..self.threads).map(|_| Gradient::new(&model)).collect();
        // Little data needs small batches to get enough steps.
        let batch_size = (training.len() / 500).clamp(512, 16_384);
        let batch_count = training.len().div_ceil(batch_size);
        let mut trainer = Trainer {
            model,
            optimizer,
            gradients,
            pull: PULL_PER_EPOCH / batch_count.max(500) as f32,
        };
        let step_count = batch_count * self.epochs as usize;
        progress.begin("fitting", step_count as u64);
        for epoch in epochs_done..self.epochs {
            let mut batches: Vec<&[Sample]> = training.chunks(batch_size).collect();
            batches.shuffle(&mut random_stream(self.seed, u64::from(epoch) + 1));
            let mut loss = 0.0;
            for (batch, step) in batches.into_iter().zip(epoch as usize * batch_count..) {
                let part_done = step as f32 / step_count as f32;
                loss += trainer.learn(
                    batch,
                    self.learning_rate_at(part_done),
                    step,
                    part_done >= ROUND_OUTPUTS_FROM,
                );
                progress.advance(step as u64 + 1);
            }
            checkpoint.save(epoch + 1, &trainer.model, &trainer.optimizer)?;
            let mut line = format!(
                "epoch {}: {} positions, loss {:.6}",
                epoch + 1,
                training.len(),
                loss / training.len() as f64
            );
            if !held_out.is_empty() {
                line += &format!(
                    ", held out {:.6}",
                    trainer.pass::<false>(&held_out) / held_out.len() as f64
                );
            }
            progress.note(&line);
        }

        let network = trainer.model.quantised();
        files::write_atomically(output, &network.to_bytes())?;
        checkpoint.discard();
        Ok(network)
    }

    /// A short warm-up, which spares a trained start the optimizer's first wild steps, then a
    /// cosine down to a hundredth.
    fn learning_rate_at(&self, part_done: f32) -> f32 {
        let warmth = (0.05 + part_done * 50.0).min(1.0);
        self.learning_rate * warmth * (0.01 + 0.99 * (1.0 + (PI * part_done).cos()) / 2.0)
    }

    fn fingerprint(&self, model: &Model, samples: &[Sample]) -> u32 {
        let mut hasher = crc32fast::Hasher::new();
        let settings = (self.epochs, self.learning_rate, self.blend, self.seed, samples.len());
        hasher.update(format!("{settings:?}").as_bytes());
        let targets = samples.iter().take(100_000).map(|sample| &sample.target);
        model
            .parameters
            .iter()
            .chain(targets)
            .for_each(|number| hasher.update(&number.to_le_bytes()));
        hasher.finalize()
    }
}

struct Trainer {
    model: Model,
    optimizer: Optimizer,
    /// Times the learning rate, how far each step pulls a piece's squares together.
    pull: f32,
    /// One for each thread.
    gradients: Vec<Gradient>,
}

impl Trainer {
    /// Takes one step, and returns the batch's summed loss before it.
    fn learn(
        &mut self,
        batch: &[Sample],
        learning_rate: f32,
        step: usize,
        freezes_outputs: bool,
    ) -> f64 {
        let loss = self.pass::<true>(batch);
        let mut total = vec![0.0; self.model.parameters.len()];
        self.gradients.iter_mut().for_each(|gradient| gradient.move_into(&mut total));
        self.optimizer.step(&mut self.model.parameters, &total, learning_rate, step);
        self.model.pull_squares_together(learning_rate * self.pull);
        if freezes_outputs {
            // Steps are by now far smaller than the grid, so rounding undoes them.
            self.model.round_output_weights();
        }
        loss
    }

    fn pass<const LEARN: bool>(&mut self, samples: &[Sample]) -> f64 {
        let (model, share) = (&self.model, samples.len().div_ceil(self.gradients.len()));
        let mut shares = self.gradients.iter_mut().zip(samples.chunks(share));
        let own = shares.next();
        thread::scope(|scope| {
            let helpers: Vec<_> = shares
                .map(|(gradient, samples)| {
                    scope.spawn(move || gradient.pass::<LEARN>(model, samples))
                })
                .collect();
            let own_loss =
                own.map_or(0.0, |(gradient, samples)| gradient.pass::<LEARN>(model, samples));
            own_loss
                + helpers
                    .into_iter()
                    .map(|helper| helper.join().expect("a pass does not panic"))
                    .sum::<f64>()
        })
    }
}
