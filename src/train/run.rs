//! The learning loop: play a generation of games, fit, and keep the new network unless it is worse.

use std::fs::{self, File};
use std::io::ErrorKind;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::{Duration, Instant};

use rand::RngExt;
use serde::{Deserialize, Serialize};

use super::fit::Anchor;
use super::gate::Gate;
use super::{Fit, Model, SelfPlay, TrainError, load_network, schedule};
use crate::nnue::{Network, Tensor};
use crate::support::files::{self, FileError};
use crate::support::progress::Progress;
use crate::support::random::random_stream;

const STATE_VERSION: u32 = 1;
/// A fit needs about this many positions for each weight to equal the trained network it began with.
const START_WORTH_PER_WEIGHT: u64 = 80;

pub struct Run {
    pub folder: PathBuf,
    /// In all, counting the earlier starts in this folder.
    pub duration: Duration,
    /// The network to begin with; `None` begins from nothing.
    pub start: Option<Network>,
    /// As in `SelfPlay`.
    pub soft_nodes: Option<u32>,
    pub seed: u64,
    pub threads: usize,
}

/// What `run.json` holds.
#[derive(Serialize, Deserialize)]
struct State {
    version: u32,
    seed: u64,
    seconds: f64,
    core_seconds: f64,
    /// The size of the first generation, which no later one falls below.
    smallest_generation: u64,
    /// How many positions the starting network counts for in the targets.
    #[serde(default)]
    start_worth: u64,
    /// The positions of each finished generation.
    generations: Vec<u64>,
    /// The generation whose network is the best so far; 0 is the start.
    best: usize,
}

impl Run {
    /// Learns until the time is used up, and returns the path of the best network.
    pub fn learn(&self, progress: &dyn Progress) -> Result<PathBuf, TrainError> {
        let mut learner = self.open(progress)?;
        while learner.has_time() || learner.state.generations.is_empty() {
            learner.next_generation()?;
        }
        Ok(self.folder.join("best.nnue"))
    }

    pub(super) fn open<'a>(
        &'a self,
        progress: &'a dyn Progress,
    ) -> Result<Learner<'a>, TrainError> {
        let _lock = self.lock_folder()?;
        let state = self.read_state()?.map_or_else(|| self.begin(), Ok)?;
        let mut learner = Learner { run: self, _lock, state, saved_at: Instant::now(), progress };
        learner.save()?;
        Ok(learner)
    }

    fn lock_folder(&self) -> Result<File, TrainError> {
        let lock = fs::create_dir_all(&self.folder)
            .and_then(|()| File::create(self.folder.join("run.lock")));
        let lock = lock.map_err(FileError::at(&self.folder))?;
        if matches!(lock.try_lock(), Err(fs::TryLockError::WouldBlock)) {
            return Err(TrainError::Content(
                self.folder.clone(),
                "another run is using this folder".to_owned(),
            ));
        }
        Ok(lock)
    }

    fn read_state(&self) -> Result<Option<State>, TrainError> {
        let path = self.folder.join("run.json");
        let complaint = |problem: String| TrainError::Content(path.clone(), problem);
        let bytes = match fs::read(&path) {
            Err(error) if error.kind() == ErrorKind::NotFound => return Ok(None),
            read => read.map_err(FileError::at(&path))?,
        };
        let state: State =
            serde_json::from_slice(&bytes).map_err(|error| complaint(error.to_string()))?;
        if state.version != STATE_VERSION {
            return Err(complaint(format!(
                "run format version {} needs a newer Spielmann",
                state.version
            )));
        }
        let first = load_network(&self.file(0, "nnue"))?;
        if state.seed != self.seed || self.start.as_ref().is_some_and(|start| *start != first) {
            return Err(complaint(
                "this run began with another seed or network; choose a new folder".to_owned(),
            ));
        }
        Ok(Some(state))
    }

    fn begin(&self) -> Result<State, TrainError> {
        if self.folder.join("best.nnue").exists() {
            let problem = "it holds a best.nnue but no run.json; choose a new folder";
            return Err(TrainError::Content(self.folder.clone(), problem.to_owned()));
        }
        let (network, start_worth) = match &self.start {
            Some(network) => {
                let weights = network.architecture().len(Tensor::PieceWeights) as u64;
                (network.clone(), START_WORTH_PER_WEIGHT * weights)
            }
            None => (Model::untrained(schedule::FIRST, self.seed).quantised(), 0),
        };
        files::write_atomically(&self.file(0, "nnue"), &network.to_bytes())?;
        let (version, seed) = (STATE_VERSION, self.seed);
        Ok(State {
            version,
            seed,
            seconds: 0.0,
            core_seconds: 0.0,
            // Too little data would add nothing to what a trained network knows.
            smallest_generation: (start_worth / 2).max(100_000),
            start_worth,
            generations: Vec::new(),
            best: 0,
        })
    }

    fn file(&self, generation: usize, extension: &str) -> PathBuf {
        self.folder.join(format!("generation-{generation:03}.{extension}"))
    }
}

pub(super) struct Learner<'a> {
    run: &'a Run,
    _lock: File,
    state: State,
    saved_at: Instant,
    progress: &'a dyn Progress,
}

impl Learner<'_> {
    pub fn next_generation(&mut self) -> Result<(), TrainError> {
        let number = self.state.generations.len() + 1;
        let mut seeds = random_stream(self.state.seed, number as u64);
        let holder = Arc::new(load_network(&self.run.file(self.state.best, "nnue"))?);
        let positions = self.play(number, &holder, seeds.random())?;
        let challenger = Arc::new(self.fit(number, positions, seeds.random())?);

        // The match is sized to cost a few percent of the generation.
        let gate = Gate {
            pairs: (positions / 10_000).clamp(20, 600),
            seed: seeds.random(),
            threads: self.run.threads,
        };
        let tally = gate.play(&challenger, &holder, self.progress)?;
        let is_kept = Gate::admits(&tally);
        self.state.generations.push(positions);
        self.state.best = if is_kept { number } else { self.state.best };
        files::write_atomically(
            &self.run.folder.join("best.nnue"),
            &if is_kept { &challenger } else { &holder }.to_bytes(),
        )?;
        self.save()?;

        let (width, hours) = (challenger.architecture().width, self.state.core_seconds / 3600.0);
        let fate = if is_kept { "kept" } else { "dropped" };
        self.progress.note(&format!(
            "generation {number}: {positions} positions, width {width}, \
             {hours:.2} core-hours; {tally}: {fate}"
        ));
        Ok(())
    }

    /// Each generation adds a quarter to all before it: short while the network changes fast.
    fn play(
        &mut self,
        number: usize,
        network: &Arc<Network>,
        seed: u64,
    ) -> Result<u64, TrainError> {
        let played: u64 = self.state.generations.iter().sum();
        let wanted = (played / 4).max(self.state.smallest_generation);
        let self_play = SelfPlay {
            network: Arc::clone(network),
            soft_nodes: self.run.soft_nodes,
            seed,
            threads: self.run.threads,
        };
        self.progress.begin(&format!("generation {number}"), wanted);
        let mut saving = Ok(());
        let total = self_play.extend(&self.run.file(number, "data"), |total| {
            self.progress.advance(total.positions);
            if self.saved_at.elapsed() > Duration::from_secs(10) {
                saving = self.save();
            }
            saving.is_ok() && total.positions < wanted && (self.has_time() || total.positions == 0)
        })?;
        saving?;
        Ok(total.positions)
    }

    fn fit(&self, number: usize, positions: u64, seed: u64) -> Result<Network, TrainError> {
        let sizes = [&self.state.generations[..], &[positions]].concat();
        let window = schedule::window(&sizes);
        let data: Vec<PathBuf> =
            window.iter().map(|&generation| self.run.file(generation, "data")).collect();
        let in_window: u64 = window.iter().map(|generation| sizes[generation - 1]).sum();
        let start = Model::load(&self.run.file(self.state.best, "nnue"), self.progress)?;
        let architecture = schedule::grown(start.architecture, in_window);
        let recipe = schedule::recipe(start.architecture, architecture);
        let (anchor, threads) = (self.anchor(positions)?, self.run.threads);
        let (start, output) = (start.widened(architecture, seed)?, self.run.file(number, "nnue"));
        Fit { anchor, seed, threads, ..recipe }.run(&start, &data, &output, self.progress)
    }

    /// The start counts for less and less as new positions come.
    fn anchor(&self, newest_positions: u64) -> Result<Option<Anchor>, TrainError> {
        if self.state.start_worth == 0 {
            return Ok(None);
        }
        let played = (newest_positions + self.state.generations.iter().sum::<u64>()) as f32;
        let worth = self.state.start_worth as f32;
        let network = Arc::new(load_network(&self.run.file(0, "nnue"))?);
        Ok(Some(Anchor { network, share: worth / (worth + played) }))
    }

    pub fn has_time(&self) -> bool {
        self.state.seconds + self.saved_at.elapsed().as_secs_f64() < self.run.duration.as_secs_f64()
    }

    fn save(&mut self) -> Result<(), FileError> {
        let seconds = std::mem::replace(&mut self.saved_at, Instant::now()).elapsed().as_secs_f64();
        self.state.seconds += seconds;
        self.state.core_seconds += seconds * self.run.threads as f64;
        let json = serde_json::to_vec_pretty(&self.state).expect("the state is plain numbers");
        files::write_atomically(&self.run.folder.join("run.json"), &json)
    }
}
