//! The rules that find an event in one line, each with the test that it explains the error.

use std::ops::RangeInclusive;

use super::changes;
use super::ideas::{Choice, Idea};
use super::material::Ledger;
use super::motif::Motif;
use super::reason::{Event, Win};
use super::tactics;
use super::variation::{Variation, material_lead, passed, see, threatens_mate};
use crate::chess::{Color, Game, Move, Outcome, Position, Role};
use crate::search::Score;

/// Material is blamed only if the score has fallen by this many centipawns for each pawn of it,
/// and by no more than about this many: otherwise something else is the real story.
const DROP_PER_PAWN: RangeInclusive<i32> = 45..=350;
const SOON_PAWN: usize = 4;
const LONGEST_DRAW: usize = 6;
/// The moves before the first of a perpetual's checks, and the plies of it that are shown.
const LONGEST_PRELUDE: usize = 2;
const LONGEST_PERPETUAL: usize = 12;
const LONGEST_PAWN_RUN: usize = 14;
const CLEARLY_WORSE: i32 = -100;
/// A greater fall in the score has a deeper cause than a pawn, a tempo or a choice of square.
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

    /// The line is a dead draw, and ends in checks that repeat or show no end.
    pub fn perpetual_check(self) -> Found {
        let line = self.line;
        let turns = Vec::from_iter(line.turns(self.winner(), 0..line.len()));
        let checks = turns.iter().rev().take_while(|&&ply| line.at(ply + 1).is_check()).count();
        let end = line.at(line.len());
        let repeats = line.positions[..line.len()].iter().any(|it| it.key() == end.key());
        let is_endless = checks >= 4 || checks >= 2 && repeats;
        let is_forced = turns.len() - checks <= LONGEST_PRELUDE;
        (self.score == Score::Centipawns(0) && is_endless && is_forced)
            .then_some((Event::PerpetualCheck, line.len().min(LONGEST_PERPETUAL)))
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
        // A queen for a rook and a bishop is no win, and a pawn that falls late was not missed.
        let is_late = plies > SOON_PAWN
            && line.turns(self.winner(), 0..plies).any(|ply| line.victim(ply).is_none());
        if gain == 1 && (trade.lost != [Role::Pawn] || self.is_missed && is_late) {
            return None;
        }
        let key = ledger.key_capture(plies, &trade)?;
        // A move that takes as much has not missed it.
        if self.is_missed
            && ledger.from == 0
            && self.other.victim(0).is_some_and(|it| it.pawns() >= gain)
        {
            return None;
        }
        let (role, capture) = (line.victim(key)?, line.moves[key]);
        let is_late_recapture = !self.is_missed
            && capture.to() == line.moves[0].to()
            && line.victim(0).is_some_and(|it| ledger.from == 1 && it.pawns() >= gain);
        // Where both sides take pieces on different squares, the pawn is only the small change.
        let opens_exchange = |&ply: &usize| {
            line.victim(ply).is_some_and(|it| it != Role::Pawn) && !line.is_recapture(ply)
        };
        let is_by_product = gain == 1 && (0..key).filter(opens_exchange).count() > 1;
        if is_late_recapture || is_by_product || self.other_line_wins_by(capture, role) {
            return None;
        }
        let motif = self.motif(key, gain);
        let is_plain = matches!(motif, Motif::HangingPiece | Motif::ThreatIgnored);
        let square = line.square_before(capture.capture_square(), key, self.first_ply());
        let mut win = Win {
            piece: (is_plain || trade.lost == [role]).then_some((role, square)),
            trade,
            motif,
            capture: line.san(key),
            first_move: (key != self.first_ply()).then(|| line.san(self.first_ply())),
            in_between: tactics::move_in_between(line, self.first_ply(), plies)
                .map(|ply| line.san(ply)),
            taken_first: line.victim(0).filter(|_| !self.is_missed && ledger.from == 1),
            restores_balance: self.is_missed && ledger.from == 0 && gain <= self.owed(),
        };
        if motif == Motif::HangingPiece || is_plain && see(line.at(key), capture) == role.pawns() {
            win.trade.in_return.clear();
        }
        Some((Event::Win(win), plies))
    }

    /// Whether the other line soon has this capture too, and it is not taken back.
    fn other_line_wins_by(self, capture: Move, victim: Role) -> bool {
        let other = self.other;
        other.turns(self.winner(), 0..SOON_PAWN).any(|ply| {
            other.moves[ply] == capture && other.victim(ply) == Some(victim) && !other.is_taken(ply)
        })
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
            (false, false) if line.is_taken(key) => Motif::Material,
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
        // A new queen that leaves its side clearly worse is no threat, but an episode.
        let standing = if self.is_missed { self.scores[0] } else { -self.scores[1] };
        (pays && standing > CLEARLY_WORSE && promotion(self.other, usize::MAX).is_none())
            .then_some((Event::Promotion(pawn), plies))
    }

    /// Where material changes hands, a change in the pawns or pieces is only its trace.
    pub fn change(self) -> Found {
        let (change, plies) = changes::lasting_change(self.line, self.other, !self.winner())?;
        (self.material_difference() == 0).then_some((Event::Change(change), plies))
    }

    pub fn idea(self) -> Found {
        let (ply, idea) = (self.first_ply(), Idea::of(self.line, self.first_ply(), self.other)?);
        // A small idea is not the story where a piece is won or offered, nor a trade where a pawn is.
        let is_quiet_error = self.drop() <= POSITIONAL_DROP
            && self.material_difference().abs() <= i32::from(!matches!(idea, Idea::Trade(..)))
            && !self.offers_piece();
        (idea.is_weighty() || is_quiet_error)
            .then(|| (Event::Idea(idea, self.line.san(ply)), ply + 4))
    }

    fn offers_piece(self) -> bool {
        let played = if self.is_missed { self.other } else { self.line };
        played.victim(0).is_some() && see(played.at(0), played.moves[0]) <= -2
    }

    pub fn forcing_idea(self) -> Found {
        self.idea().filter(|(event, _)| matches!(event, Event::Idea(idea, _) if idea.is_forcing()))
    }

    pub fn choice(self) -> Found {
        let choice = Choice::of(self.line, self.other)?;
        (self.drop() <= POSITIONAL_DROP).then_some((Event::Choice(choice), 1))
    }
}
