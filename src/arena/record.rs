//! A match's game as PGN, and what is counted from it.

use super::Entrant;
use super::ending::FORFEITS;
use super::ratings::GameResult;
use super::referee::PlayedGame;
use crate::chess::{Color, Verdict};
use crate::formats::pgn::PgnGame;

/// White's and Black's count, if either has any.
const ILLEGAL_LINES: &str = "IllegalLines";

/// A game's place in the schedule.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct GameId {
    pub pair: u64,
    /// 0 or 1.
    pub game: usize,
}

impl GameId {
    /// The value of the Round tag, which counts from 1.
    pub fn round(self) -> String {
        format!("{}.{}", self.pair + 1, self.game + 1)
    }

    pub fn of(record: &PgnGame) -> Option<Self> {
        let (pair, game) = record.tag("Round")?.split_once('.')?;
        let game = ["1", "2"].iter().position(|&number| number == game)?;
        Some(Self { pair: pair.parse::<u64>().ok()?.checked_sub(1)?, game })
    }
}

/// Arrays hold White's, then Black's.
pub fn record(
    played: &PlayedGame,
    id: GameId,
    names: [&str; 2],
    entrants: [&Entrant; 2],
) -> PgnGame {
    let mut record = PgnGame::from_game(&played.game);
    record.set_tag("Round", id.round());
    record.set_tag("White", names[0]);
    record.set_tag("Black", names[1]);
    record.set_tag("Result", played.ending.verdict().result());
    let [white, black] = entrants
        .map(|it| it.pace.time_control.map_or("-".to_owned(), |control| control.to_string()));
    if white == black {
        record.set_tag("TimeControl", white);
    } else {
        record.set_tag("WhiteTimeControl", white);
        record.set_tag("BlackTimeControl", black);
    }
    record.set_tag("Termination", played.ending.termination());
    if played.illegal_lines != [0; 2] {
        record.set_tag(ILLEGAL_LINES, played.illegal_lines.map(|it| it.to_string()).join(" "));
    }
    for (ply, remark) in record.main_line.plies.iter_mut().rev().zip(played.remarks.iter().rev()) {
        ply.comments.push(remark.clone());
    }
    record.main_line.last_comments().push(played.ending.to_string());
    record
}

/// All that the scoreboard needs of a game.
#[derive(Clone, Copy, Debug)]
pub struct GameSummary {
    pub result: GameResult,
    /// The side that crashed, hung, played an illegal move or ran out of time.
    pub culprit: Option<Color>,
    pub illegal_lines: [u32; 2],
}

impl GameSummary {
    /// `None` for an unfinished game.
    pub fn of(record: &PgnGame) -> Option<Self> {
        let result = GameResult::of(record)?;
        let is_forfeit = record.tag("Termination").is_some_and(|it| FORFEITS.contains(&it));
        let culprit = match result.verdict {
            _ if !is_forfeit => None,
            Verdict::Win(winner) => Some(!winner),
            Verdict::Draw => record.positions().last().map(|last| last.side_to_move()),
        };
        let mut counts = record.tag(ILLEGAL_LINES).unwrap_or_default().split(' ');
        let illegal_lines =
            [(); 2].map(|()| counts.next().and_then(|it| it.parse().ok()).unwrap_or(0));
        Some(Self { result, culprit, illegal_lines })
    }
}
