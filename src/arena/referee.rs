//! One game between two programs.

use std::fmt;

use super::{Adjudicator, Rules};
use crate::chess::Verdict;
use crate::chess::{Color, Game, Outcome};
use crate::player::{Clocks, TimeControl};
use crate::player::{EngineFault, Fault, Player, PlayerSpec, Request};
use crate::search::{Limits, Report, Score};
use crate::support::StopHandle;

/// In centipawns, and cautious, since engines differ in their scales.
const ADJUDICATION: Rules =
    Rules { win_score: 700, win_plies: 8, draw_score: 8, draw_plies: 16, draw_from_ply: 70 };

/// A player, which is started again after a fault.
pub struct Seat<'a> {
    spec: &'a PlayerSpec,
    client: Option<Player>,
}

impl<'a> Seat<'a> {
    pub fn new(spec: &'a PlayerSpec) -> Self {
        Self { spec, client: None }
    }

    pub fn client(&mut self) -> Result<&mut Player, EngineFault> {
        let client = self.client.take().map_or_else(|| self.spec.start(), Ok)?;
        Ok(self.client.insert(client))
    }
}

#[derive(Clone, Debug)]
pub struct Conditions {
    pub time_control: Option<TimeControl>,
    /// For each move.
    pub limits: Limits,
    pub adjudicates: bool,
}

#[derive(Debug)]
pub enum Ending {
    Rules(Outcome),
    Adjudication(Verdict),
    /// This side ran out of time. It is a draw if the other has a bare king.
    Flag(Color, Verdict),
    Fault(Color, Fault),
}

impl Ending {
    pub fn verdict(&self) -> Verdict {
        match self {
            Self::Rules(outcome) => Verdict::from_winner(outcome.winner()),
            Self::Adjudication(verdict) | Self::Flag(_, verdict) => *verdict,
            Self::Fault(culprit, _) => Verdict::Win(!*culprit),
        }
    }

    pub fn culprit(&self) -> Option<Color> {
        match self {
            Self::Flag(culprit, _) | Self::Fault(culprit, _) => Some(*culprit),
            _ => None,
        }
    }

    /// The value of PGN's Termination tag.
    pub fn termination(&self) -> &'static str {
        match self {
            Self::Rules(_) => "normal",
            Self::Adjudication(_) => "adjudication",
            Self::Flag(..) => "time forfeit",
            Self::Fault(_, Fault::IllegalMove(_)) => "rules infraction",
            Self::Fault(..) => "abandoned",
        }
    }
}

impl fmt::Display for Ending {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Rules(outcome) => outcome.fmt(f),
            Self::Adjudication(Verdict::Win(winner)) => write!(f, "{winner} wins by adjudication"),
            Self::Adjudication(Verdict::Draw) => f.write_str("Draw by adjudication"),
            Self::Flag(culprit, _) => write!(f, "{culprit} ran out of time"),
            Self::Fault(culprit, fault) => write!(f, "{culprit} {fault}"),
        }
    }
}

pub struct PlayedGame {
    pub game: Game,
    /// Score, depth and time, for each move after the opening.
    pub remarks: Vec<String>,
    /// White's and Black's.
    pub illegal_lines: [u64; 2],
    pub ending: Ending,
}

/// Plays on from `opening`, with White in the first seat.
pub fn play(mut seats: [&mut Seat; 2], opening: &Game, conditions: &Conditions) -> PlayedGame {
    let mut referee = Referee {
        conditions,
        game: opening.clone(),
        remarks: Vec::new(),
        illegal_lines: [0; 2],
        clocks: conditions.time_control.map(Clocks::new),
        adjudicator: Adjudicator::new(ADJUDICATION),
    };
    let ending = referee.supervise(&mut seats);
    if let Ending::Fault(culprit, _) = &ending {
        seats[culprit.index()].client = None;
    }
    let Referee { game, remarks, illegal_lines, .. } = referee;
    PlayedGame { game, remarks, illegal_lines, ending }
}

struct Referee<'a> {
    conditions: &'a Conditions,
    game: Game,
    remarks: Vec<String>,
    illegal_lines: [u64; 2],
    clocks: Option<Clocks>,
    adjudicator: Adjudicator,
}

impl Referee<'_> {
    fn supervise(&mut self, seats: &mut [&mut Seat; 2]) -> Ending {
        for color in Color::ALL {
            if let Err(fault) = seats[color.index()].client().and_then(Player::new_game) {
                return Ending::Fault(color, fault.fault);
            }
        }
        let mut ending = self.game.outcome().map(Ending::Rules);
        loop {
            if let Some(ending) = ending {
                return ending;
            }
            let mover = self.game.position().side_to_move();
            let turn = seats[mover.index()].client().and_then(|client| self.turn(client, mover));
            ending = turn.unwrap_or_else(|fault| Some(Ending::Fault(mover, fault.fault)));
        }
    }

    fn turn(&mut self, client: &mut Player, mover: Color) -> Result<Option<Ending>, EngineFault> {
        let request = Request {
            game: &self.game,
            limits: &self.conditions.limits,
            clocks: self.clocks.map(|clocks| clocks.sides),
            stop: &StopHandle::new(),
        };
        let mut last: Option<Report> = None;
        let answer = client.answer(&request, |report| {
            last = Some(report.clone()).filter(|it| it.rank == 1).or(last.take())
        })?;
        self.illegal_lines[mover.index()] += answer.illegal_lines;
        if self.clocks.as_mut().is_some_and(|clocks| clocks.charge(mover, answer.elapsed)) {
            return Ok(Some(Ending::Flag(mover, Verdict::on_time(self.game.position(), mover))));
        }

        self.game.push(answer.best_move);
        let judgement =
            last.as_ref().map(|last| format!("{}/{} ", last.score, last.depth)).unwrap_or_default();
        self.remarks.push(format!("{judgement}{:.3}s", answer.elapsed.as_secs_f64()));
        let verdict = self.adjudicator.record(mover, last.map(|last| centipawns(last.score)));
        let verdict = verdict.filter(|_| self.conditions.adjudicates);
        Ok(self.game.outcome().map(Ending::Rules).or(verdict.map(Ending::Adjudication)))
    }
}

fn centipawns(score: Score) -> i32 {
    match score {
        Score::Centipawns(centipawns) => centipawns,
        Score::Mate(moves) => {
            if moves > 0 {
                i32::MAX
            } else {
                -i32::MAX
            }
        }
    }
}
