//! Which engine to start, and how to set it up.

use std::path::{Path, PathBuf};
use std::{env, io};

use super::client::Client;
use super::{EngineFault, Fault, Player, Timeouts};
use crate::engine::Engine;
use crate::support::StopHandle;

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
    pub fn start(&self) -> Result<Player, EngineFault> {
        let started = match &self.program {
            Some(program) => {
                Client::start(&self.command(program), self).map(Box::new).map(Player::External)
            }
            None => Engine::new()
                .map(|engine| Player::BuiltIn(Box::new(engine)))
                .map_err(|cause| Fault::Start(io::Error::other(cause))),
        };
        let engine = self.program.as_deref().unwrap_or(Path::new("Spielmann")).display();
        let mut player =
            started.map_err(|fault| EngineFault { engine: engine.to_string(), fault })?;
        for (name, value) in &self.options {
            for remark in player.set_option_with_remarks(name, value)? {
                self.on_remark
                    .inspect(|tell| tell(&format!("{}, on {name}: {remark}", player.name())));
            }
        }
        Ok(player)
    }

    /// Spielmann with the network that never changes, so that a new one cannot upset a test.
    #[cfg(test)]
    pub fn frozen() -> Self {
        let network = concat!(env!("CARGO_MANIFEST_DIR"), "/src/nnue/frozen.nnue");
        Self { options: vec![("EvalFile".to_owned(), network.to_owned())], ..Self::default() }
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
    fn command(&self, program: &Path) -> PathBuf {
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

#[cfg(all(test, unix))]
mod tests {
    use super::*;

    #[test]
    #[ignore = "waits for 22 seconds"]
    fn by_default_an_engine_may_load_for_as_long_as_a_large_network_takes() {
        let script = "read _; echo uciok; read _; sleep 22; read _; echo readyok; read _";
        let arguments = ["-c", script].map(str::to_owned).into();
        let spec = PlayerSpec { program: Some("sh".into()), arguments, ..PlayerSpec::default() };
        assert!(spec.start().unwrap().new_game().is_ok());
    }
}
