//! The material that a line wins for good.

use std::fmt;

use super::variation::{Variation, captures, material_lead, passed, see, threatens_mate};
use crate::chess::{Color, Position, Role};

/// A longer line is too much to ask of a reader, and too unsure to prove anything.
const LONGEST_PROOF: usize = 11;
/// A single pawn that changes hands further down a line is an accident of that line.
const LONGEST_PAWN_PROOF: usize = 7;
/// The material must hold for this many more plies of the engine's line.
const AFTERMATH: usize = 6;
/// The loser's first reply is at this ply or before. It has to meet the point of the line, so a
/// move that seems to save everything there is taken to fail.
const FIRST_REPLY: usize = 2;
/// A loser who has more free moves than this is not being forced.
const MOST_FREE_MOVES: usize = 2;

/// What one side wins in a line, counted from the ply `from`.
#[derive(Clone, Copy)]
pub struct Ledger<'a> {
    pub line: &'a Variation,
    pub winner: Color,
    pub from: usize,
}

impl Ledger<'_> {
    /// In pawns, after this many plies.
    pub fn gain(self, ply: usize) -> i32 {
        material_lead(self.line.at(ply), self.winner)
            - material_lead(self.line.at(self.from), self.winner)
    }

    /// The most that the line wins and keeps.
    pub fn lasting_gain(self) -> i32 {
        self.settled_plies().map(|ply| self.gain(ply)).max().unwrap_or(0)
    }

    /// The shortest start of the line that wins a piece, or most of what the whole line wins,
    /// without the loser giving anything away by choice.
    pub fn proof(self) -> Option<usize> {
        let mut replies = self.line.turns(!self.winner, 1..LONGEST_PROOF);
        let gift = replies.find(|&ply| self.is_sacrifice(ply) || self.is_left_by_choice(ply));
        let is_free =
            |&ply: &usize| self.line.victim(ply).is_none() && !self.line.at(ply).is_check();
        let leisure =
            self.line.turns(!self.winner, 1..LONGEST_PROOF).filter(is_free).nth(MOST_FREE_MOVES);
        let last = gift.into_iter().chain(leisure).min().map_or(LONGEST_PROOF, |ply| ply + 1);
        let forced: Vec<usize> = self.settled_plies().filter(|&ply| ply <= last).collect();
        let most = forced.iter().map(|&ply| self.gain(ply)).max()?;
        forced.into_iter().find(|&ply| match self.gain(ply) {
            1 => most == 1 && ply <= LONGEST_PAWN_PROOF,
            gain => gain >= 3 || 2 * gain > most,
        })
    }

    /// The plies at which the loser has had a move to take back, and the winner is ahead to stay.
    fn settled_plies(self) -> impl Iterator<Item = usize> {
        let is_over = self.line.at(self.line.len()).count_legal_moves() == 0;
        let after_replies =
            self.line.turns(!self.winner, self.from..LONGEST_PROOF).map(|ply| ply + 1);
        after_replies.filter(move |&ply| {
            let gain = self.gain(ply);
            // A piece for a pawn is still a piece won when a second pawn goes.
            let slack = (gain / 3).max((gain == 2 && self.wins_piece(ply)).into());
            let mut later = (ply + 2..self.line.len().min(ply + AFTERMATH + 1)).step_by(2);
            gain > 0
                && !(is_over && ply == self.line.len())
                && !self.line.is_recapture(ply)
                && later.all(|ply| self.gain_after_taking_back(ply) >= gain - slack)
        })
    }

    fn wins_piece(self, plies: usize) -> bool {
        let lead = |ply| {
            let pieces = |color| self.line.at(ply).non_pawn_pieces(color).len() as i32;
            pieces(self.winner) - pieces(!self.winner)
        };
        lead(plies) > lead(self.from)
    }

    /// The winner is to move, and may give a check before taking back.
    fn gain_after_taking_back(self, ply: usize) -> i32 {
        let plies = if self.line.at(ply + 1).is_check() { 3 } else { 1 };
        (ply..=ply + plies).map(|ply| self.gain(ply)).max().unwrap_or(0)
    }

    /// Whether a move gives up more than was threatened, or than had to be lost.
    fn is_sacrifice(self, ply: usize) -> bool {
        let (position, mv) = (self.line.at(ply), self.line.moves[ply]);
        let (Some(threats), cost @ 1..) = (passed(position), -see(position, mv)) else {
            return false;
        };
        let is_more = captures(&threats).all(|threat| see(&threats, threat) < cost);
        self.line.is_taken(ply)
            && (is_more || can_keep_everything(position))
            && threats.legal_moves().iter().all(|threat| threat.promotion().is_none())
            && !threatens_mate(position)
    }

    /// Whether a later reply leaves a piece to be taken, though another move would keep everything.
    fn is_left_by_choice(self, ply: usize) -> bool {
        let (position, after) = (self.line.at(ply), self.line.at(ply + 1));
        ply > FIRST_REPLY
            && self.line.victim(ply).is_none()
            && self.line.moves.get(ply + 1).is_some_and(|&next| see(after, next) > 0)
            && can_keep_everything(position)
    }

    /// `None` if a pawn promotes and stays, which no list of captures describes.
    pub fn trade(self, plies: usize) -> Option<Trade> {
        let line = self.line;
        // A capture and its even recapture cancel before any other pair does.
        let mut captures: Vec<usize> = Vec::new();
        for ply in (self.from..plies).filter(|&ply| line.victim(ply).is_some()) {
            let worth = |ply| line.victim(ply).map(Role::pawns);
            let is_even = |last: &mut usize| {
                *last + 1 == ply && line.is_recapture(ply) && worth(*last) == worth(ply)
            };
            if captures.pop_if(is_even).is_none() {
                captures.push(ply);
            }
        }
        let victims = |color| {
            let own = captures.iter().filter(|&&ply| line.at(ply).side_to_move() == color);
            let mut roles: Vec<Role> = own.filter_map(|&ply| line.victim(ply)).collect();
            roles.sort_by_key(|role| std::cmp::Reverse(role.index()));
            roles
        };
        let promotes = (self.from..plies)
            .any(|ply| line.moves[ply].promotion().is_some() && !line.is_taken(ply));
        (!promotes).then(|| Trade::new(victims(self.winner), victims(!self.winner)))
    }

    /// The ply of the capture that the gain rests on: the first of the trade's biggest piece
    /// that is not half of an even exchange.
    pub fn key_capture(self, plies: usize, trade: &Trade) -> Option<usize> {
        let line = self.line;
        let is_even = |ply: usize| {
            let [taken, retaken] = [ply - 1, ply].map(|ply| line.victim(ply).map(Role::pawns));
            ply > self.from && line.is_recapture(ply) && taken == retaken
        };
        let candidates: Vec<usize> = line
            .turns(self.winner, self.from..plies)
            .filter(|&ply| {
                line.victim(ply).map(Role::pawns) == trade.lost.first().map(|it| it.pawns())
            })
            .collect();
        let is_clear = |&&ply: &&usize| !(ply > 0 && is_even(ply) || is_even(ply + 1));
        candidates.iter().find(is_clear).or(candidates.last()).copied()
    }
}

/// Whether the side to move has a move, other than a check, after which nothing can be won at once.
fn can_keep_everything(position: &Position) -> bool {
    position.legal_moves().into_iter().map(|mv| position.after(mv)).any(|after| {
        let is_harmless = |reply| see(&after, reply) <= 0 && !after.after(reply).is_checkmate();
        !after.is_check() && after.legal_moves().into_iter().all(is_harmless)
    })
}

/// The pieces that the loser has lost, and got in return, with even trades struck out.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Trade {
    pub lost: Vec<Role>,
    pub in_return: Vec<Role>,
}

impl Trade {
    fn new(mut lost: Vec<Role>, mut in_return: Vec<Role>) -> Self {
        let is_same: fn(Role, Role) -> bool = |a, b| a == b;
        for is_even in [is_same, |a, b| a.pawns() == b.pawns()] {
            lost.retain(|&role| {
                let even = in_return.iter().position(|&other| is_even(role, other));
                even.map(|place| in_return.remove(place)).is_none()
            });
        }
        Self { lost, in_return }
    }

    /// The end of a phrase such as "a rook for two pawns".
    pub fn for_what(&self) -> String {
        if self.in_return.is_empty() {
            String::new()
        } else {
            format!(" for {}", pieces(&self.in_return))
        }
    }
}

impl fmt::Display for Trade {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (&self.lost[..], &self.in_return[..]) {
            ([Role::Rook], [Role::Knight | Role::Bishop]) => f.write_str("the exchange"),
            _ => write!(f, "{}{}", pieces(&self.lost), self.for_what()),
        }
    }
}

/// As in "a rook and two pawns".
pub fn pieces(roles: &[Role]) -> String {
    let name = |same: &[Role]| match same {
        [Role::Queen] => "the queen".to_owned(),
        [role] => format!("a {role}"),
        [role, _] => format!("two {role}s"),
        _ => format!("{} {}s", same.len(), same[0]),
    };
    roles.chunk_by(|a, b| a == b).map(name).collect::<Vec<_>>().join(" and ")
}
