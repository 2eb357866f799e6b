//! `spielmann train`

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::{Duration, Instant};

use anyhow::{Result, ensure};
use clap::{Args, Subcommand};

use super::Status;
use super::console::{Bar, print};
use super::values::{Overwrite, Threads, count_up_to, number_in};
use crate::nnue::{Architecture, Network};
use crate::support::progress::Progress;
use crate::support::text::printable;
use crate::train::{Blend, Fit, Model, PolicyTraining, Run, SelfPlay, fit_win_model, load_network};

#[derive(Subcommand)]
pub enum Command {
    /// Play games against itself into a data file, or go on with one
    #[command(
        after_help = "Example:\n  spielmann train selfplay games.data --positions 1000000 --seed 7"
    )]
    Selfplay(SelfPlayArgs),
    /// Fit a network to data files
    #[command(after_help = "Example:\n  \
        spielmann train fit a.data b.data --from old.nnue --width 256 -o new.nnue")]
    Fit(FitArgs),
    /// Teach a network which quiet moves to try first, from its own searches
    #[command(after_help = "Example:\n  spielmann train policy --network new.nnue -o better.nnue")]
    Policy(PolicyArgs),
    /// Play and learn at once in a folder, or go on with one
    #[command(after_help = "Example:\n  spielmann train run --hours 2 --dir training")]
    Run(RunArgs),
    /// Fit the win, draw and loss model to games, and print its numbers
    #[command(after_help = "Example:\n  spielmann train wdl games.data")]
    Wdl {
        /// Data files from `train selfplay`, or PGN with scores from `match`
        #[arg(required = true)]
        data: Vec<PathBuf>,
    },
}

#[derive(Args)]
pub struct Common {
    /// Seed for every random choice
    #[arg(long, default_value_t = 1)]
    seed: u64,
    #[command(flatten)]
    threads: Threads,
}

#[derive(Args)]
pub struct SelfPlayArgs {
    /// The data file
    file: PathBuf,
    /// Stop when the file holds this many positions to learn from
    #[arg(long, value_name = "N", default_value_t = 1_000_000)]
    positions: u64,
    /// The network that plays [default: the built-in one]
    #[arg(long, value_name = "FILE")]
    network: Option<PathBuf>,
    /// Soft node limit for each move [default: 200, or what the file was begun with]
    #[arg(long, value_name = "N", value_parser = count_up_to::<u32>(100_000_000))]
    nodes: Option<u32>,
    #[command(flatten)]
    common: Common,
}

#[derive(Args)]
pub struct Shape {
    /// Hidden neurons, a multiple of 32 [default: those of --from, or 128 in a fit]
    #[arg(long, value_name = "N")]
    width: Option<usize>,
    /// Outputs by piece count: 1, 2, 4 or 8 [default: those of --from, or 1]
    #[arg(long, value_name = "N")]
    buckets: Option<usize>,
    /// Sets of piece weights by the king's place: 1, 2, 4 or 8 [default: those of --from, or 1]
    #[arg(long, value_name = "N")]
    king_buckets: Option<usize>,
    /// Add inputs for the pieces that each kind of piece attacks or defends [default: as in --from]
    #[arg(long)]
    threats: bool,
}

impl Shape {
    fn or(&self, usual: Architecture) -> Result<Architecture> {
        let architecture = Architecture {
            width: self.width.unwrap_or(usual.width),
            output_buckets: self.buckets.unwrap_or(usual.output_buckets),
            king_buckets: self.king_buckets.unwrap_or(usual.king_buckets),
            has_threats: self.threats || usual.has_threats,
        };
        Ok(architecture.validated()?)
    }
}

#[derive(Args)]
pub struct FitArgs {
    /// Data files from `train selfplay` or `train run`, or PGN with scores from `match` or OpenBench
    #[arg(required_unless_present = "hold")]
    data: Vec<PathBuf>,
    /// The network file to write
    #[arg(short, long, value_name = "FILE")]
    output: PathBuf,
    /// Start from this network [default: bare material values]
    #[arg(long, value_name = "FILE")]
    from: Option<PathBuf>,
    /// Keep what the --from network knows, by rehearsing it beside the games, even in another shape
    #[arg(long, requires = "from")]
    hold: bool,
    #[command(flatten)]
    shape: Shape,
    /// Passes over the data [default: 6, or 2 with --hold]
    #[arg(long, value_name = "N")]
    #[arg(value_parser = count_up_to::<u32>(10_000))]
    epochs: Option<u32>,
    /// The peak of the learning rate [default: 0.004, or less with --hold]
    #[arg(long, value_name = "RATE", value_parser = number_in(0.0, 0.05))]
    learning_rate: Option<f64>,
    /// Weight in a target of what followed in the game, against the position's own search [default: 0.45, or 0.3 with --hold]
    #[arg(long, value_name = "SHARE", value_parser = number_in(0.0, 1.0))]
    hindsight: Option<f64>,
    /// How slowly later searches fade in what followed, per ply; 1 leaves only the result [default: 0.94, or 0.87 with --hold]
    #[arg(long, value_name = "FACTOR", value_parser = number_in(0.0, 1.0))]
    decay: Option<f64>,
    #[command(flatten)]
    overwrite: Overwrite,
    #[command(flatten)]
    common: Common,
}

#[derive(Args)]
pub struct PolicyArgs {
    /// The network to teach [default: the built-in one]
    #[arg(long, value_name = "FILE")]
    network: Option<PathBuf>,
    /// The network file to write: the same evaluation, with the new policy
    #[arg(short, long, value_name = "FILE")]
    output: PathBuf,
    /// Games to learn from
    #[arg(long, value_name = "N", default_value_t = 8000)]
    #[arg(value_parser = count_up_to::<u64>(100_000_000))]
    games: u64,
    /// Soft node limit for the searches that it learns from
    #[arg(long, value_name = "N", default_value_t = 4000)]
    #[arg(value_parser = count_up_to::<u64>(1_000_000))]
    nodes: u64,
    #[command(flatten)]
    overwrite: Overwrite,
    #[command(flatten)]
    common: Common,
}

#[derive(Args)]
pub struct RunArgs {
    /// Hours to learn for in all, counting earlier starts in the same folder
    #[arg(long, value_name = "H", value_parser = number_in(0.0, 100_000.0))]
    hours: f64,
    /// The folder for data and networks
    #[arg(long, value_name = "FOLDER", default_value = "training")]
    dir: PathBuf,
    /// Start from this network [default: bare material values]
    #[arg(long, value_name = "FILE")]
    from: Option<PathBuf>,
    #[command(flatten)]
    shape: Shape,
    /// Soft node limit for each move of self-play [default: as last time; else 200, or 800 with --from]
    #[arg(long, value_name = "N", value_parser = count_up_to::<u32>(100_000_000))]
    nodes: Option<u32>,
    #[command(flatten)]
    common: Common,
}

impl Command {
    pub fn run(self) -> Result<Status> {
        let summary = match self {
            Self::Selfplay(args) => args.run(&Bar::new()),
            Self::Fit(args) => args.run(&Bar::new()),
            Self::Policy(args) => args.run(&Bar::new()),
            Self::Run(args) => args.run(&Bar::new()),
            Self::Wdl { data } => Ok(format!("{:?}", fit_win_model(&data, &Bar::new())?)),
        }?;
        print(printable(&summary))?;
        Ok(Status::Done)
    }
}

fn given_or_built_in(path: Option<&Path>) -> Result<Arc<Network>> {
    Ok(path.map(load_network).transpose()?.map_or_else(Network::embedded, Arc::new))
}

impl SelfPlayArgs {
    fn run(self, bar: &Bar) -> Result<String> {
        let network = given_or_built_in(self.network.as_deref())?;
        let self_play = SelfPlay {
            network,
            soft_nodes: self.nodes,
            seed: self.common.seed,
            threads: self.common.threads.count(),
        };
        let mut beginning = None;
        bar.begin("positions", self.positions);
        let total = self_play.extend(&self.file, |total| {
            beginning.get_or_insert_with(|| (Instant::now(), total.positions));
            bar.advance(total.positions);
            total.positions < self.positions
        })?;
        let rate = beginning.map_or(0.0, |(started, old)| {
            (total.positions - old) as f64 / started.elapsed().as_secs_f64().max(1e-9)
        });
        Ok(format!(
            "{}: {} games, {} positions ({rate:.0} a second)",
            self.file.display(),
            total.games,
            total.positions
        ))
    }
}

impl FitArgs {
    fn run(self, bar: &Bar) -> Result<String> {
        self.overwrite.check(&self.output)?;
        let seed = self.common.seed;
        let start = self.from.as_deref().map(|path| Model::load(path, bar)).transpose()?;
        let usual = start.as_ref().map_or(Architecture::plain(128, 1), |it| it.architecture);
        let architecture = self.shape.or(usual)?;
        let model = match &start {
            Some(start) if self.hold => start.reshaped(architecture, seed),
            Some(start) => start.widened(architecture, seed)?,
            None => Model::untrained(architecture, seed),
        };
        let (epochs, blend) =
            if self.hold { (2, Blend::FOR_TRAINED) } else { (Fit::DEFAULT.epochs, Blend::DEFAULT) };
        let fit = Fit {
            epochs: self.epochs.unwrap_or(epochs),
            learning_rate: self.learning_rate.map(|it| it as f32),
            blend: Blend {
                hindsight: self.hindsight.map_or(blend.hindsight, |it| it as f32),
                decay: self.decay.map_or(blend.decay, |it| it as f32),
            },
            teacher: start.filter(|_| self.hold).map(|it| it.quantised().into()),
            seed,
            threads: self.common.threads.count(),
            ..Fit::DEFAULT
        };
        fit.run(&model, &self.data, &self.output, bar)?;
        Ok(format!("wrote {}", self.output.display()))
    }
}

impl PolicyArgs {
    fn run(self, bar: &Bar) -> Result<String> {
        let output = self.overwrite.replacement(&self.output)?;
        let network = given_or_built_in(self.network.as_deref())?;
        let training = PolicyTraining {
            games: self.games,
            soft_nodes: self.nodes,
            seed: self.common.seed,
            threads: self.common.threads.count(),
        };
        output.commit_with(&training.teach(&network, bar)?.to_bytes())?;
        Ok(format!("wrote {}", self.output.display()))
    }
}

impl RunArgs {
    fn run(self, bar: &Bar) -> Result<String> {
        let start = self.from.as_deref().map(load_network).transpose()?;
        let usual = start.as_ref().map_or(Run::SMALLEST_SHAPE, Network::architecture);
        let shape = self.shape.or(usual)?;
        ensure!(
            shape.union(usual) == shape,
            "a run cannot shrink a network; `train fit --hold` can"
        );
        let run = Run {
            folder: self.dir,
            duration: Duration::from_secs_f64(self.hours * 3600.0),
            start,
            shape,
            soft_nodes: self.nodes,
            seed: self.common.seed,
            threads: self.common.threads.count(),
        };
        Ok(format!("the best network is {}", run.learn(bar)?.display()))
    }
}
