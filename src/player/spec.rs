//! Which engine to start, and how to set it up.

use std::env;
use std::path::{Path, PathBuf};
use std::time::Duration;

use crate::search::Limits;
use crate::support::StopHandle;

/// Searches up to these sizes leave most of a megabyte of hash empty.
const SMALL_NODES: u64 = 50_000;
const SMALL_DEPTH: u32 = 8;

#[derive(Clone, Copy, Debug)]
pub struct Timeouts {
    /// For `uciok`.
    pub greeting: Duration,
    /// For `readyok`, before which an engine may load a large network.
    pub ready: Duration,
    /// For a move that has neither a clock nor a time limit.
    pub untimed_move: Option<Duration>,
    /// How far a move may pass its clock or time limit and still count.
    pub margin: Option<Duration>,
}

impl Default for Timeouts {
    fn default() -> Self {
        let [greeting, ready] = [20, 60].map(Duration::from_secs);
        Self { greeting, ready, untimed_move: None, margin: None }
    }
}

#[derive(Clone, Debug, Default)]
pub struct PlayerSpec {
    /// `None` is Spielmann, inside this process.
    pub program: Option<PathBuf>,
    pub arguments: Vec<String>,
    /// The program's working directory.
    pub folder: Option<PathBuf>,
    /// The file that the program's standard error is added to.
    pub error_log: Option<PathBuf>,
    pub options: Vec<(String, String)>,
    pub timeouts: Timeouts,
    /// Ends any wait for the program, which is of no use afterwards.
    pub abort: StopHandle,
    /// Is told what the engine says about `options`, such as that it found no tables.
    pub on_remark: Option<fn(&str)>,
}

impl PlayerSpec {
    /// Spielmann with the network that never changes, so that a new one cannot upset a test.
    #[cfg(test)]
    pub fn frozen() -> Self {
        let network = concat!(env!("CARGO_MANIFEST_DIR"), "/src/nnue/frozen.nnue");
        Self { options: vec![("EvalFile".to_owned(), network.to_owned())], ..Self::default() }
    }

    /// For searches of at most these limits, each from an empty hash table. Clearing Spielmann's
    /// usual one would take longer than a small search.
    pub fn for_searches_of(&self, limits: &Limits) -> Self {
        let is_small = limits.nodes.is_some_and(|nodes| nodes <= SMALL_NODES)
            || limits.depth.is_some_and(|depth| depth <= SMALL_DEPTH);
        let mut spec = self.clone();
        if is_small && self.program.is_none() {
            spec.options.insert(0, ("Hash".to_owned(), "1".to_owned()));
        }
        spec
    }

    /// The file that `start` runs, if it can be found.
    pub fn program_file(&self) -> Option<PathBuf> {
        let command = self.command(self.program.as_ref()?);
        let search_path =
            env::var_os("PATH").filter(|_| is_bare_name(&command)).unwrap_or_default();
        let places = env::split_paths(&search_path).chain([PathBuf::new()]);
        places
            .map(|folder| folder.join(&command))
            .flat_map(|file| [file.with_added_extension(env::consts::EXE_EXTENSION), file])
            .find(|file| file.is_file())
    }

    /// A program is looked for in its working directory first, as cutechess-cli does. Systems
    /// differ on where a relative path would then lead.
    pub(super) fn command(&self, program: &Path) -> PathBuf {
        let found = match self.folder.as_ref().map(|folder| folder.join(program)) {
            Some(inside) if inside.is_file() => inside,
            Some(_) if !is_bare_name(program) => program.to_owned(),
            _ => return program.to_owned(),
        };
        std::path::absolute(&found).unwrap_or(found)
    }
}

fn is_bare_name(path: &Path) -> bool {
    path.components().count() == 1
}
