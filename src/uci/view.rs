//! The commands that need only the position, and so can be answered while the engine searches.

use std::sync::Arc;

use super::command::Command;
use super::{extras, position, reply};
use crate::chess::Game;
use crate::nnue::Network;
use crate::support::text::quoted;

pub struct View {
    /// The error is why there is no position.
    pub game: Result<Game, String>,
    pub network: Arc<Network>,
}

impl View {
    /// The reply to `d`, `eval`, `help`, `isready` or a line that is no command.
    pub fn answer(&self, question: &Command) -> String {
        match (question, self.game.as_ref().map(Game::position)) {
            (Command::Display, Ok(position)) => extras::diagram(position),
            (Command::Evaluate, Ok(position)) => extras::evaluation(&self.network, position),
            (Command::Display | Command::Evaluate, Err(cause)) => reply::error(cause),
            (Command::Refused(cause), _) => reply::error(cause),
            (Command::IsReady, _) => "readyok".to_owned(),
            (Command::Unknown(line), _) if is_subcommand(line) => reply::notice(format!(
                "that is a command for the shell: quit, and run {}",
                quoted(&format!("spielmann {line}"))
            )),
            (Command::Unknown(line), position) => {
                let is_move = position.is_ok_and(|position| position.parse_move(line).is_ok());
                let advice = if is_move { format!("move {line}") } else { "help".to_owned() };
                reply::notice(format!("unknown command {}; try {advice}", quoted(line)))
            }
            _ => extras::HELP.to_owned(),
        }
    }

    /// The game after `move` or `undo`. Other commands leave it as it is.
    pub fn after(&self, command: &Command) -> Result<Game, String> {
        let game = self.game.as_ref()?;
        match command {
            Command::Move(moves) => position::play(game, moves),
            Command::Undo(count) => position::undo(game, count),
            _ => Ok(game.clone()),
        }
        .map_err(|cause| cause.to_string())
    }
}

fn is_subcommand(line: &str) -> bool {
    let names = "show play replay analyse review practise match ratings tune train completions";
    cfg!(feature = "tools") && names.split(' ').any(|name| line.split(' ').next() == Some(name))
}
