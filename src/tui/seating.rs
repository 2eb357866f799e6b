//! Who plays which side. A resumed game's tags say what the user does not.

use std::time::Duration;

use super::{BackgroundEngine, Opponent, PlaySession, Scoresheet, TuiError};
use crate::chess::Color;
use crate::formats::pgn::{PgnGame, Slot};
use crate::player::{PlayerSpec, TimeControl};
use crate::search::Limits;

const UNTIMED_MOVE: Duration = Duration::from_secs(1);

#[derive(Clone, Copy)]
pub enum Sides {
    TwoPeople,
    PersonPlays(Color),
    /// As the game's tags have it. Without them, the person is the one to move.
    AsRecorded,
}

pub struct Seating {
    pub sides: Sides,
    /// For a side that has no name yet.
    pub name: String,
    pub engine: PlayerSpec,
    pub elo: Option<u32>,
    /// For each of the engine's moves.
    pub limits: Option<Limits>,
}

impl Seating {
    /// Starts the engine, and writes the players into the record.
    pub fn begin(&self, mut record: PgnGame, slot: Option<Slot>) -> Result<PlaySession, TuiError> {
        let engine_color = self.engine_color(&record);
        let opponent = engine_color.map(|color| self.opponent(color, &mut record)).transpose()?;
        for color in Color::ALL.into_iter().filter(|&color| Some(color) != engine_color) {
            record.set_tag(&format!("{color}Type"), "human");
            if record.players()[color.index()] == "?" {
                record.set_tag(&color.to_string(), &self.name);
            }
        }
        Ok(PlaySession::new(Scoresheet::new(record), opponent, slot))
    }

    /// `None` when two people play.
    fn engine_color(&self, record: &PgnGame) -> Option<Color> {
        let has_type = |color: Color, kind| record.tag(&format!("{color}Type")) == Some(kind);
        let wants_engine = self.elo.is_some() || self.engine.program.is_some();
        let were_people = Color::ALL.into_iter().all(|color| has_type(color, "human"));
        match self.sides {
            Sides::TwoPeople => None,
            Sides::PersonPlays(color) => Some(!color),
            Sides::AsRecorded if were_people && !wants_engine => None,
            Sides::AsRecorded => {
                let waiting = record.positions().last().map(|position| !position.side_to_move());
                Color::ALL.into_iter().find(|&color| has_type(color, "program")).or(waiting)
            }
        }
    }

    fn opponent(&self, color: Color, record: &mut PgnGame) -> Result<Opponent, TuiError> {
        let (name, elo_tag) = (record.players()[color.index()], format!("{color}Elo"));
        let was_ours = name.starts_with("Spielmann ") && self.engine.program.is_none();
        let recorded_elo = record.tag(&elo_tag).filter(|_| was_ours).and_then(|it| it.parse().ok());
        let mut engine = self.engine.start()?;
        if name == "?" {
            record.set_tag(&color.to_string(), engine.name());
        }
        record.set_tag(&format!("{color}Type"), "program");
        if let Some(elo) = self.elo.or(recorded_elo) {
            engine.set_option("UCI_LimitStrength", "true")?;
            engine.set_option("UCI_Elo", &elo.to_string())?;
            record.set_tag(&elo_tag, elo);
        }
        engine.new_game()?;
        let has_clock = record.tag("TimeControl").and_then(TimeControl::from_tag).is_some();
        let usual = Limits { move_time: (!has_clock).then_some(UNTIMED_MOVE), ..Limits::new() };
        let limits = self.limits.clone().unwrap_or(usual);
        Ok(Opponent { color, engine: BackgroundEngine::new(engine)?, limits })
    }
}
