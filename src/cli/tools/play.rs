//! `spielmann play`

use std::io::{self, IsTerminal};
use std::path::PathBuf;

use anyhow::{Result, bail, ensure};
use clap::ValueEnum;

use super::Status;
use super::console::print;
use super::inputs::{DialectArgs, EngineArgs, LimitArgs, game_from, one_game};
use super::values::{Look, count_up_to};
use crate::chess::{Color, Game, Position};
use crate::formats::pgn::{Dialect, PgnGame, Slot};
use crate::player::{PlayerSpec, TimeControl};
use crate::practice::Record;
use crate::review::USUAL_NODES;
use crate::search::Limits;
use crate::support::interrupt;
use crate::tui::{
    Coach, Destination, FullScreen, Plain, PlaySession, Seating, Sides, Stage, TuiError,
};

#[derive(Clone, Copy, ValueEnum)]
enum Side {
    White,
    Black,
    Random,
}

/// Play a game against Spielmann, another engine or another person
#[derive(clap::Args)]
#[command(after_help = "Example:\n  \
        spielmann play --elo 1200 --color black --clock 5:00+3 --pgn games.pgn")]
pub struct Args {
    /// The opponent's level, from 400 [default: full strength]
    #[arg(long, value_name = "N")]
    elo: Option<u32>,
    /// The side that you play [default: white, or yours in a resumed game]
    #[arg(long, alias = "colour", ignore_case = true)]
    color: Option<Side>,
    /// Two people play each other
    #[arg(long, conflicts_with_all = ["elo", "engine", "color"])]
    two_players: bool,
    /// Time control in seconds, such as 300+2, or with minutes, such as 5:00+2 [default: none]
    #[arg(long, value_name = "CONTROL")]
    clock: Option<TimeControl>,
    /// Start from this position
    #[arg(long, conflicts_with = "resume")]
    fen: Option<String>,
    /// Play Chess960, from start number 0 to 959 or a random one
    #[arg(long, value_name = "NUMBER", conflicts_with_all = ["fen", "resume"])]
    #[arg(value_parser = clap::value_parser!(u16).range(..960))]
    chess960: Option<Option<u16>>,
    /// Save the game after each move, behind any that the file holds
    #[arg(long, value_name = "FILE")]
    pgn: Option<PathBuf>,
    /// Go on with the last game of a file, and save it there unless --pgn is given
    #[arg(long, value_name = "FILE")]
    resume: Option<PathBuf>,
    /// Resume this game of the file instead
    #[arg(long, value_name = "N", requires = "resume")]
    #[arg(value_parser = count_up_to::<usize>(u32::MAX.into()))]
    game: Option<usize>,
    #[command(flatten)]
    dialect: DialectArgs,
    /// Your name, for the saved game
    #[arg(long, default_value = "Player")]
    name: String,
    /// Play line by line, as when input is a pipe
    #[arg(long)]
    plain: bool,
    #[command(flatten)]
    engine: EngineArgs,
    #[command(flatten)]
    limits: LimitArgs,
    #[command(flatten)]
    look: Look,
}

impl Args {
    pub fn run(self) -> Result<Status> {
        let (record, slot) = self.record()?;
        interrupt::protect_saves();
        let mut session = self.seating().begin(record, slot).map_err(super::from_tui)?;
        session.is_flipped ^= self.look.flip;

        let is_plain = self.plain || !io::stdin().is_terminal() || !io::stdout().is_terminal();
        let played = self.attend(&mut session, is_plain);
        // Games are printed so that they outlive the screen, or a file that could not be saved.
        for game in session.earlier_games.iter().filter(|_| !is_plain) {
            print(format!("{}\n", game.to_string().trim_end()))?;
        }
        if session.unsaved.is_some()
            || !is_plain && !session.sheet.record.main_line.plies.is_empty()
        {
            print(session.sheet.record.to_string().trim_end())?;
        }
        played.map_err(super::from_tui)?;
        session.unsaved.take().map_or(Ok(Status::Done), |cause| bail!(cause))
    }

    fn attend(&self, session: &mut PlaySession, is_plain: bool) -> Result<(), TuiError> {
        let limits = Limits::new().nodes(USUAL_NODES);
        let coach = Coach { engine: PlayerSpec::default(), limits, record: Record::usual_path() };
        if is_plain {
            let mut plain = Plain::new(io::stdin().is_terminal());
            plain.introduce(session)?;
            return coach.attend(session, &mut plain);
        }
        let file = self.pgn.clone().or(self.resume.clone());
        let destination = file.map_or(Destination::Nowhere, Destination::Other);
        Stage::with(&interrupt::watch(), |stage| {
            let uses_letters = self.look.ascii;
            coach.attend(session, &mut FullScreen { stage, uses_letters, destination })
        })
    }

    /// The game to play on, and where to save it.
    fn record(&self) -> Result<(PgnGame, Option<Slot>)> {
        let is_elsewhere = |path: &&PathBuf| {
            !self.resume.as_ref().is_some_and(|it| crate::support::files::is_same(it, path))
        };
        // The flags describe the resumed file if there is one, and otherwise the one to add to.
        let dialect = self.dialect.dialect();
        let new_dialect = if self.resume.is_some() { Dialect::default() } else { dialect };
        let new_slot = self.pgn.as_ref().filter(is_elsewhere);
        let new_slot = new_slot.map(|path| Slot::at_end(path, new_dialect)).transpose()?;
        let (mut record, slot) = if let Some(path) = &self.resume {
            let (slot, record) = match new_slot {
                // Only read, so that the file may be read-only or compressed.
                Some(slot) => (slot, one_game(path, dialect, self.game)?),
                None => Slot::of_game(path, dialect, self.game)?,
            };
            ensure!(
                record.result() == "*",
                "{}: that game is over ({}); --game chooses another",
                path.display(),
                record.result()
            );
            (record, Some(slot))
        } else {
            let game = match self.chess960 {
                Some(number) => Game::from_position(Position::chess960(
                    number.unwrap_or_else(|| rand::random_range(0..960)),
                )),
                None => game_from(self.fen.as_deref(), &[])?,
            };
            let mut record = PgnGame::from_game(&game);
            record.set_tag("Event", "Casual game");
            (record, new_slot)
        };
        self.clock.iter().for_each(|clock| record.set_tag("TimeControl", clock));
        Ok((record, slot))
    }

    fn seating(&self) -> Seating {
        let sides = match self.color {
            _ if self.two_players => Sides::TwoPeople,
            None if self.resume.is_some() => Sides::AsRecorded,
            Some(Side::Black) => Sides::PersonPlays(Color::Black),
            Some(Side::Random) if rand::random() => Sides::PersonPlays(Color::Black),
            _ => Sides::PersonPlays(Color::White),
        };
        let (name, engine) = (self.name.clone(), self.engine.choice());
        Seating { sides, name, engine, elo: self.elo, limits: self.limits.limits() }
    }
}
