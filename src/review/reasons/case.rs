//! The rules that find an event in one line, each with the test that it explains the error.

use std::ops::RangeInclusive;

use super::changes::{self, Change};
use super::ideas::{self, Idea, Lapse};
use super::material::Ledger;
use super::motif::Motif;
use super::reason::{Event, Win};
use super::tactics;
use super::variation::{Variation, material_lead, passed, see, threatens_mate};
use crate::chess::{Color, Game, Move, Outcome, Position};
use crate::search::Score;

/// Material is blamed only if the score has fallen by this many centipawns for each pawn of it,
/// and by no more than about this many: otherwise something else is the real story.
const DROP_PER_PAWN: RangeInclusive<i32> = 30..=350;
const LONGEST_DRAW: usize = 6;
const LONGEST_PAWN_RUN: usize = 14;
/// A side with this many centipawns stands clearly better.
const CLEAR_LEAD: i32 = 100;
/// A greater fall in the score has a deeper cause than a tempo or a rule of thumb.
const POSITIONAL_DROP: i32 = 300;

/// An event, and the plies of its line that prove it.
pub type Found = Option<(Event, usize)>;

/// One line to look for an event in. Both lines begin before the error.
#[derive(Clone, Copy)]
pub struct Case<'a> {
    pub game: &'a Game,
    pub line: &'a Variation,
    pub other: &'a Variation,
    /// Of `line`, for the mover.
    pub score: Score,
    /// The centipawns of the better and the played line.
    pub scores: [i32; 2],
    pub is_missed: bool,
}

impl<'a> Case<'a> {
    /// The side that gains by the line.
    fn winner(self) -> Color {
        let mover = self.game.position().side_to_move();
        if self.is_missed { mover } else { !mover }
    }

    /// The ply of the winner's first move.
    fn first_ply(self) -> usize {
        usize::from(!self.is_missed)
    }

    fn drop(self) -> i32 {
        self.scores[0] - self.scores[1]
    }

    /// The winner's centipawns in this line.
    fn winner_score(self) -> i32 {
        if self.is_missed { self.scores[0] } else { -self.scores[1] }
    }

    fn outcome(self) -> Option<Outcome> {
        let mut game = self.game.clone();
        self.line.moves.iter().for_each(|&mv| game.push(mv));
        game.outcome()
    }

    /// The opponent's reply, with the position in which it would have been played after a pass.
    fn standing_threat(self) -> Option<(Position, Move)> {
        let (position, &reply) = (passed(self.line.at(0))?, self.line.moves.get(1)?);
        (!self.is_missed && position.is_legal(reply)).then_some((position, reply))
    }

    pub fn mate(self) -> Found {
        let (plies, sign) = (self.line.len(), if self.is_missed { 1 } else { -1 });
        let moves = plies.div_ceil(2) as i32;
        if self.outcome()? != Outcome::Checkmate(self.winner())
            || self.score != Score::Mate(sign * moves)
        {
            return None;
        }
        let motif = if tactics::is_back_rank_mate(self.line.at(plies)) {
            Motif::BackRank
        } else if self
            .standing_threat()
            .is_some_and(|(position, mv)| moves == 1 && position.after(mv).is_checkmate())
        {
            Motif::ThreatIgnored
        } else {
            Motif::Mate
        };
        Some((Event::Mate { moves, motif }, plies))
    }

    pub fn draw(self) -> Found {
        let outcome = self.outcome().filter(|it| it.winner().is_none())?;
        (self.line.len() <= LONGEST_DRAW).then_some((Event::Draw(outcome), self.line.len()))
    }

    /// The pawns that the mover has lost in the last two plies, and may yet get back.
    fn owed(self) -> i32 {
        let (positions, mover) = (self.game.positions(), self.game.position().side_to_move());
        let earlier = &positions[positions.len().saturating_sub(3)];
        material_lead(earlier, mover) - material_lead(self.game.position(), mover)
    }

    fn takes_back(self, line: &Variation) -> bool {
        let is_last_mover =
            self.game.moves().last().is_some_and(|last| last.to() == line.moves[0].to());
        is_last_mover && line.victim(0).is_some() && self.owed() > 0
    }

    /// A first capture is left out if it is a matter of its own: an error that takes one piece
    /// and loses another, or a recapture that both lines make.
    pub fn ledger(self) -> Ledger<'a> {
        let is_apart = if self.is_missed {
            self.takes_back(self.line) && self.takes_back(self.other)
        } else {
            self.line.victim(0).is_some()
                && (!self.line.is_recapture(1) || self.takes_back(self.line))
        };
        Ledger { line: self.line, winner: self.winner(), from: is_apart.into() }
    }

    /// How many pawns better this line is for the winner than the other.
    fn material_difference(self) -> i32 {
        let net = |line| {
            let gain = |winner| Ledger { line, winner, from: 0 }.lasting_gain();
            gain(self.winner()) - gain(!self.winner())
        };
        net(self.line) - net(self.other)
    }

    pub fn material(self) -> Found {
        let (ledger, line) = (self.ledger(), self.line);
        let plies = ledger.proof()?;
        let (gain, difference) = (ledger.gain(plies), self.material_difference());
        let drop = DROP_PER_PAWN.start() * difference.min(gain).min(4)..=DROP_PER_PAWN.end() * gain;
        if 2 * difference < gain.min(4)
            || !(drop.contains(&self.drop()) || gain >= 3 && self.drop() > *drop.end())
        {
            return None;
        }
        if self.is_missed && self.takes_back(line) && !self.takes_back(self.other) {
            return Some((Event::Recapture(line.moves[0].to()), plies));
        }
        let trade = ledger.trade(plies)?;
        let key = ledger.key_capture(plies, &trade)?;
        // A move that takes as much has not missed it.
        if self.is_missed
            && ledger.from == 0
            && self.other.victim(0).is_some_and(|it| it.pawns() >= gain)
        {
            return None;
        }
        let (role, capture) = (line.victim(key)?, line.moves[key]);
        let motif = self.motif(key, gain);
        let is_plain = matches!(motif, Motif::HangingPiece | Motif::ThreatIgnored);
        let square = line.square_before(capture.capture_square(), key, self.first_ply());
        let mut win = Win {
            piece: (is_plain || trade.lost == [role]).then_some((role, square)),
            trade,
            motif,
            capture: line.san(key),
            taken_first: line.victim(0).filter(|_| !self.is_missed && ledger.from == 1),
            restores_balance: self.is_missed && ledger.from == 0 && gain <= self.owed(),
        };
        if motif == Motif::HangingPiece || is_plain && see(line.at(key), capture) == role.pawns() {
            win.trade.in_return.clear();
        }
        Some((Event::Win(win), plies))
    }

    /// How the capture at the ply `key` comes to win `gain` pawns.
    fn motif(self, key: usize, gain: i32) -> Motif {
        let line = self.line;
        if let Some(tactic) = tactics::tactic(line, self.first_ply(), key) {
            return tactic;
        }
        let (capture, won) = (line.moves[key], see(line.at(key), line.moves[key]));
        if key != self.first_ply() {
            let is_attack = threatens_mate(line.at(self.first_ply() + 1));
            return if is_attack { Motif::Mate } else { Motif::Material };
        }
        let was_threatened = self.standing_threat().is_some_and(|(position, mv)| {
            position.victim(mv) == line.at(key).victim(capture) && see(&position, mv) > 0
        });
        match (line.is_recapture(key) || 2 * won <= gain || won > gain + gain / 2, was_threatened) {
            (true, _) => Motif::Material,
            (false, true) => Motif::ThreatIgnored,
            (false, false) => Motif::HangingPiece,
        }
    }

    pub fn promotion(self) -> Found {
        let promotion = |line: &Variation, plies| {
            line.turns(self.winner(), 0..plies).find(|&ply| line.moves[ply].promotion().is_some())
        };
        let ply = promotion(self.line, LONGEST_PAWN_RUN)?;
        let plies = self.line.len().min(ply + 2);
        let ledger = Ledger { line: self.line, winner: self.winner(), from: 0 };
        let is_plain_capture = self.line.is_recapture(ply + 1);
        let pays = !is_plain_capture && ledger.gain(plies) >= 2 && ledger.gain(plies + 2) >= 2;
        let pawn = self.line.square_before(self.line.moves[ply].from(), ply, self.first_ply());
        (pays && promotion(self.other, usize::MAX).is_none())
            .then_some((Event::Promotion(pawn), plies))
    }

    pub fn change(self, is_small: bool) -> Found {
        let is_fit = |change: Change| match change {
            // Queens are worth keeping to the side that attacks, or is behind in material.
            Change::QueensTraded => self.winner_score() - self.drop() <= -CLEAR_LEAD,
            // Beside a capture of the player's own, a small gain that was missed is not the point.
_ => !(is_small && self.is_missed && self.other.victim(0).is_some()),
        } && change.is_small() == is_small;
        let changes = changes::lasting_changes(self.line, self.other, !self.winner(), self.drop());
        let (change, plies) = changes.into_iter().find(|&(change, _)| is_fit(change))?;
        Some((Event::Change(change), plies))
    }

    pub fn attack(self) -> Found {
        self.idea(ideas::attack(self.line, self.first_ply(), self.other)?)
    }

    pub fn initiative(self) -> Found {
        let idea = ideas::initiative(self.line, self.first_ply(), self.other)?;
        self.idea(idea).filter(|_| self.drop() <= POSITIONAL_DROP)
    }

    pub fn trade(self) -> Found {
        let idea = ideas::trade(self.line, self.first_ply(), self.other)?;
        self.idea(idea).filter(|_| self.drop() <= POSITIONAL_DROP)
    }

    fn idea(self, idea: Idea) -> Found {
        Some((Event::Idea(idea, self.line.san(self.first_ply())), self.first_ply() + 4))
    }

    pub fn lapse(self) -> Found {
        let lapse = Lapse::of(self.line, self.other)?;
        (self.drop() <= POSITIONAL_DROP).then_some((Event::Lapse(lapse), 1))
    }
}
