//! The continuous learner. Each `generation` plays games into the `folder` while the `learner`
//! learns from all of them, and self-play then takes up the averaged weights if they are better.

mod folder;
mod generation;
mod learner;
mod schedule;
#[cfg(test)]
mod tests;

use std::path::PathBuf;
use std::sync::Arc;
use std::time::{Duration, Instant};

use rand::RngExt;

use self::folder::{Folder, State};
use self::generation::{Generation, Pupils};
use self::learner::Learner;
use super::data::{DataWriter, Provenance};
use super::gate::Gate;
use super::policy::OngoingPolicy;
use super::rehearsal::{self, Rehearsal};
use super::{Model, TrainError, games, load_network, selfplay};
use crate::nnue::{Architecture, Network};
use crate::support::files::{FileError, Replacement};
use crate::support::progress::Progress;
use crate::support::random::random_stream;

/// A trained network gains more from better scores than from more of them.
const SOFT_NODES_FOR_TRAINED: u32 = 800;
const MOST_DATA_BYTES: u64 = 2 << 30;
/// So many nodes of self-play earn a pair of games against the start, which is about 3% more time.
const NODES_PER_PAIR: u64 = 5_000_000;
const FEWEST_PAIRS: u64 = 50;

pub struct Run {
    pub folder: PathBuf,
    /// In all, counting the earlier starts in this folder.
    pub duration: Duration,
    /// The network to begin with; `None` begins from nothing.
    pub start: Option<Network>,
    /// The network is given at least this shape.
    pub shape: Architecture,
    /// `None` goes on with the last generation's limit.
    pub soft_nodes: Option<u32>,
    pub seed: u64,
    pub threads: usize,
}

impl Run {
    pub const SMALLEST_SHAPE: Architecture = schedule::FIRST;

    /// Learns until the time is used up, and returns the path of the best network.
    pub fn learn(&self, progress: &dyn Progress) -> Result<PathBuf, TrainError> {
        let mut running = Running::open(self, progress)?;
        while running.ledger.has_time() {
            running.next_generation()?;
        }
        Ok(running.ledger.folder.best())
    }

    fn state_in(&self, folder: &Folder) -> Result<State, TrainError> {
        let Some(state) = folder.state()? else {
            let untrained = || Model::untrained(schedule::FIRST, self.seed).quantised();
            let worth = self.start.as_ref().map_or(0, |it| rehearsal::worth(it.architecture()));
            return folder.begin(&self.start.clone().unwrap_or_else(untrained), self.seed, worth);
        };
        let first = load_network(&folder.start())?;
        if state.seed != self.seed || self.start.as_ref().is_some_and(|start| *start != first) {
            let problem = "this run began with another seed or network; choose a new folder";
            return Err(folder.complaint(problem));
        }
        Ok(state)
    }
}

/// Keeps `run.json` and the time.
struct Ledger<'a> {
    run: &'a Run,
    folder: Folder,
    state: State,
    saved_at: Instant,
}

impl Ledger<'_> {
    fn has_time(&self) -> bool {
        self.state.seconds + self.saved_at.elapsed().as_secs_f64() < self.run.duration.as_secs_f64()
    }

    fn save(&mut self) -> Result<(), FileError> {
        let seconds = std::mem::replace(&mut self.saved_at, Instant::now()).elapsed().as_secs_f64();
        self.state.seconds += seconds;
        self.state.core_seconds += seconds * self.run.threads as f64;
        self.folder.save(&self.state)
    }
}

struct Running<'a> {
    ledger: Ledger<'a>,
    progress: &'a dyn Progress,
    start: Arc<Network>,
    best: Arc<Network>,
    pupils: Pupils,
    soft_nodes: u32,
    /// Of self-play since the last match against the start.
    unmatched_nodes: u64,
}

impl<'a> Running<'a> {
    fn open(run: &'a Run, progress: &'a dyn Progress) -> Result<Self, TrainError> {
        let folder = Folder::lock(&run.folder)?;
        let state = run.state_in(&folder)?;
        folder.save(&state)?;
        let (start, last) = (Arc::new(load_network(&folder.start())?), folder.last_generation()?);
        if !folder.best().exists() {
            Replacement::new(&folder.best())?.commit_with(&start.to_bytes())?;
        }
        let model = Model::load(&folder.best(), progress)?;
        let (best, is_trained) = (Arc::new(model.quantised()), state.start_worth > 0);
        let rehearsal = is_trained.then(|| Rehearsal::new(Arc::clone(&start))).transpose()?;
        let random = random_stream(!run.seed, last);
        let mut learner = Learner::new(model, rehearsal, state.start_worth, run.threads, random)?;
        for path in folder.game_files()? {
            games::read(&path, progress, |game| {
                learner.add(&game);
                Ok(())
            })?;
        }
        learner.grow(run.shape, run.seed)?;
        learner.restore(&folder.checkpoint(), state.steps)?;
        learner.samples = state.samples;

        let usual = if is_trained { SOFT_NODES_FOR_TRAINED } else { selfplay::USUAL_SOFT_NODES };
        let soft_nodes = run.soft_nodes.or_else(|| selfplay::begun_with(&folder.generation(last)));
        Ok(Self {
            ledger: Ledger { run, folder, state, saved_at: Instant::now() },
            progress,
            start,
            pupils: Pupils { learner, policy: OngoingPolicy::new(&best, run.seed, is_trained) },
            best,
            soft_nodes: soft_nodes.unwrap_or(usual),
            unmatched_nodes: 0,
        })
    }

    fn next_generation(&mut self) -> Result<(), TrainError> {
        let (run, number) = (self.ledger.run, self.ledger.folder.last_generation()? + 1);
        let (mut seeds, before) = (random_stream(run.seed, number), self.pupils.learner.experience);
        self.play(number, before.generation(), seeds.random())?;
        let (played, choice) = (self.pupils.learner.experience.played, self.choose_best()?);

        let (Ledger { folder, state, .. }, learner) = (&mut self.ledger, &mut self.pupils.learner);
        learner.grow(run.shape, seeds.random())?;
        learner.save(&folder.checkpoint())?;
        (state.steps, state.samples) = (learner.steps, learner.samples);
        folder.trim(state, MOST_DATA_BYTES)?;
        self.ledger.save()?;
        let hours = self.ledger.state.core_seconds / 3600.0;
        let line =
            format!("generation {number}: {played} positions, {hours:.2} core-hours; {choice}");
        self.progress.note(&line);
        self.unmatched_nodes += (played - before.played) * u64::from(self.soft_nodes);
        self.match_against_start(seeds.random())
    }

    fn play(&mut self, number: u64, wanted: u64, seed: u64) -> Result<(), TrainError> {
        let Self { ledger, progress, best, soft_nodes, .. } = self;
        let provenance =
            Provenance { seed, soft_nodes: *soft_nodes, network_checksum: best.checksum() };
        let writer = DataWriter::open(&ledger.folder.generation(number), provenance, |_| {})?;
        progress.begin(&format!("generation {number}"), wanted);
        let generation = Generation {
            network: best,
            soft_nodes: *soft_nodes,
            seed,
            threads: ledger.run.threads,
        };
        generation.play(writer, &mut self.pupils, |positions| {
            progress.advance(positions);
            if ledger.saved_at.elapsed() > Duration::from_secs(10) {
                ledger.save()?;
            }
            Ok(positions < wanted && ledger.has_time())
        })
    }

    /// Takes up the averaged weights unless a trained start has a lower loss, and says what it did.
    fn choose_best(&mut self) -> Result<String, TrainError> {
        let Pupils { learner, policy } = &mut self.pupils;
        let mut model = learner.average.clone();
        let losses = learner.loss(&model.quantised()).zip(learner.loss(&self.best));
        // Unseen games flatter the network that played them, which would stall a run from nothing.
        let is_better =
            learner.experience.start_worth == 0 || losses.is_some_and(|(new, old)| new < old);
        if is_better {
            let keeps_neurons = model.architecture.width == self.best.architecture().width;
            model.policy =
                Some(policy.learned()).map(|it| if keeps_neurons { it } else { it.without_head() });
            self.best = model.save(Replacement::new(&self.ledger.folder.best())?)?.into();
            if !keeps_neurons {
                *policy = OngoingPolicy::new(&self.best, self.ledger.run.seed, false);
            }
        }
        let losses = losses.map_or("no unseen games yet".to_owned(), |(new, old)| {
            format!("loss on unseen games {new:.6} against {old:.6}")
        });
        let fate = if is_better { "kept" } else { "dropped" };
        Ok(format!("width {}, {losses}: {fate}", model.architecture.width))
    }

    fn match_against_start(&mut self, seed: u64) -> Result<(), TrainError> {
        let gate = Gate {
            pairs: self.unmatched_nodes / NODES_PER_PAIR,
            seed,
            threads: self.ledger.run.threads,
        };
        if gate.pairs >= FEWEST_PAIRS {
            let tally = gate.play(&self.best, &self.start, self.progress)?;
            self.progress.note(&format!("the best against the start: {tally}"));
            self.unmatched_nodes = 0;
        }
        Ok(())
    }
}
