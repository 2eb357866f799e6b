//! One game between two engines.

use std::time::Duration;

use super::ending::Ending;
use super::{Adjudication, Adjudicator, Entrant, Stage};
use crate::chess::{Color, Game, Move, Verdict};
use crate::player::{Clocks, EngineFault, Fault, Player, Request};
use crate::search::{Clock, Report, Score};
use crate::support::StopHandle;

pub struct PlayedGame {
    pub game: Game,
    /// Score, depth and time, for each move after the opening.
    pub remarks: Vec<String>,
    /// White's and Black's.
    pub illegal_lines: [u64; 2],
    pub ending: Ending,
}

/// Arrays hold White's, then Black's.
pub struct Referee<'a> {
    entrants: [&'a Entrant; 2],
    adjudication: &'a Adjudication,
    stop: &'a StopHandle,
    game: Game,
    remarks: Vec<String>,
    illegal_lines: [u64; 2],
    /// Each side has a time control of its own, or none.
    clocks: [Option<Clocks>; 2],
    adjudicator: Option<Adjudicator>,
}

impl<'a> Referee<'a> {
    pub fn new(
        entrants: [&'a Entrant; 2],
        opening: Game,
        adjudication: &'a Adjudication,
        stop: &'a StopHandle,
    ) -> Self {
        Self {
            entrants,
            adjudication,
            stop,
            game: opening,
            remarks: Vec::new(),
            illegal_lines: [0; 2],
            clocks: entrants.map(|entrant| entrant.pace.time_control.map(Clocks::new)),
            adjudicator: adjudication.by_scores.map(Adjudicator::new),
        }
    }

    /// `None` if the game was stopped. The seat of an engine that has failed is left empty.
    pub fn play(mut self, mut seats: [&mut Option<Player>; 2]) -> Option<PlayedGame> {
        let ending = self.supervise(&mut seats);
        if let Ending::Fault(culprit, _) = &ending {
            *seats[culprit.index()] = None;
        }
        for (seat, entrant) in seats.into_iter().zip(self.entrants) {
            seat.take_if(|player| entrant.restarts || player.stop_pondering().is_err());
        }
        let is_stopped =
            self.stop.is_stopped() || matches!(ending, Ending::Fault(_, Fault::Interrupted));
        let Self { game, remarks, illegal_lines, .. } = self;
        (!is_stopped).then_some(PlayedGame { game, remarks, illegal_lines, ending })
    }

    fn supervise(&mut self, seats: &mut [&mut Option<Player>; 2]) -> Ending {
        for color in Color::ALL {
            let player = self.entrants[color.index()].seated(seats[color.index()]);
            if let Err(EngineFault { fault, .. }) = player.and_then(Player::new_game) {
                return Ending::Fault(color, fault);
            }
        }
        loop {
            let mover = self.game.position().side_to_move();
            let player = self.entrants[mover.index()].seated(seats[mover.index()]);
            match player.and_then(|player| self.turn(player, mover)) {
                Ok(Some(ending)) => return ending,
                Ok(None) if self.stop.is_stopped() => {
                    return Ending::Fault(mover, Fault::Interrupted);
                }
                Ok(None) => {}
                Err(EngineFault { fault, .. }) => return Ending::Fault(mover, fault),
            }
        }
    }

    fn turn(&mut self, player: &mut Player, mover: Color) -> Result<Option<Ending>, EngineFault> {
        let mut last: Option<Report> = None;
        let answer = player.answer(&self.request(&self.game, mover), |report| {
            if report.rank == 1 {
                last = Some(report.clone());
            }
        })?;
        self.illegal_lines[mover.index()] += answer.illegal_lines;
        if self.has_flag_fallen(mover, answer.elapsed) {
            return Ok(Some(Ending::Flag(mover, Verdict::on_time(self.game.position(), mover))));
        }

        self.game.push(answer.best_move);
        let judgement = last
            .as_ref()
            .map(|last| format!("{}/{} ", spelt(last.score), last.depth))
            .unwrap_or_default();
        self.remarks.push(format!("{judgement}{:.3}s", answer.elapsed.as_secs_f64()));
        let ending = self.ending(mover, last.map(|last| last.score));
        if let Some(reply) = answer.expected_reply.filter(|_| ending.is_none()) {
            self.let_ponder(player, mover, reply);
        }
        Ok(ending)
    }

    /// Charges a move's time. A time for each move is enforced only if it has a margin.
    fn has_flag_fallen(&mut self, mover: Color, spent: Duration) -> bool {
        let Entrant { pace, player, .. } = self.entrants[mover.index()];
        let (margin, clocks) = (player.timeouts.margin, &mut self.clocks[mover.index()]);
        let on_clock = clocks.map(|clocks| clocks.sides[mover.index()].remaining);
        clocks.iter_mut().for_each(|clocks| _ = clocks.charge(mover, spent));
        let mut allowances = on_clock.into_iter().chain(margin.and(pace.limits.move_time));
        allowances.any(|allowed| spent > allowed + margin.unwrap_or_default())
    }

    /// Whether the move that came with this score has ended the game.
    fn ending(&mut self, mover: Color, score: Option<Score>) -> Option<Ending> {
        let position = self.game.position();
        let by_scores = self
            .adjudicator
            .as_mut()
            .and_then(|it| it.record(mover, score.map(centipawns), Stage::on_board(position)));
        let by_scores = by_scores.map(|verdict| match verdict {
            Verdict::Win(winner) => Verdict::on_resignation(position, !winner),
            Verdict::Draw => Verdict::Draw,
        });
        let moves = self.game.moves().len() / 2;
        let is_too_long = self.adjudication.max_moves.is_some_and(|most| moves >= most as usize);
        (self.game.outcome().map(Ending::Rules))
            .or_else(|| self.adjudication.tablebase_verdict(position).map(Ending::Tablebase))
            .or(by_scores.or(is_too_long.then_some(Verdict::Draw)).map(Ending::Adjudication))
    }

    fn let_ponder(&self, player: &mut Player, color: Color, reply: Move) {
        if self.entrants[color.index()].ponders {
            let mut game = self.game.clone();
            game.push(reply);
            if game.outcome().is_none() {
                player.ponder(&self.request(&game, color));
            }
        }
    }

    fn request<'b>(&'b self, game: &'b Game, mover: Color) -> Request<'b> {
        let clock = |color: Color| -> Option<Clock> {
            self.clocks[color.index()].map(|clocks| clocks.sides[color.index()])
        };
        // An opponent without a clock is shown with the mover's, since engines expect both.
        let clocks = clock(mover).map(|own| Color::ALL.map(|color| clock(color).unwrap_or(own)));
        Request { game, limits: &self.entrants[mover.index()].pace.limits, clocks, stop: self.stop }
    }
}

/// A mate is given in plies, as cutechess-cli and fastchess write it and OpenBench reads it.
fn spelt(score: Score) -> String {
    match score {
        Score::Mate(moves @ 1..) => format!("+M{}", 2 * i64::from(moves) - 1),
        Score::Mate(moves) => format!("-M{}", -2 * i64::from(moves)),
        Score::Centipawns(_) => score.to_string(),
    }
}

fn centipawns(score: Score) -> i32 {
    match score {
        Score::Centipawns(centipawns) => centipawns,
        Score::Mate(1..) => i32::MAX,
        Score::Mate(_) => -i32::MAX,
    }
}
