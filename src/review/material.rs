//! What a line of play does to the material.

use std::fmt;

use crate::chess::{Color, Move, Position, Role};

/// A longer line is too much to ask of a reader, and too unsure to prove anything.
const LONGEST_PROOF: usize = 10;
const LONGEST_PAWN_PROOF: usize = 7;
/// The material must hold for this many more plies of the engine's line.
const AFTERMATH: usize = 4;

/// The start of a line, up to where the exchanges are over.
pub struct Settlement {
    pub plies: usize,
    /// In pawns, for the side that moves first.
    pub gain: i32,
    pub end: Position,
}

impl Settlement {
    /// The shortest start that ends at rest, with the material as it stays. `None` if the line
    /// never comes to rest.
    pub fn of(start: &Position, line: &[Move]) -> Option<Self> {
        let mut positions = vec![*start];
        line.iter().for_each(|&mv| positions.push(positions[positions.len() - 1].after(mv)));
        let us = start.side_to_move();
        let gain = |ply: usize| lead(&positions[ply], us) - lead(start, us);
        let is_calm = |ply: usize| {
            line.get(ply)
                .is_some_and(|&mv| !positions[ply].is_noisy(mv) && !positions[ply].is_check())
        };
        let rests: Vec<usize> = (1..line.len())
            .filter(|&ply| is_calm(ply) && (ply + 1 == line.len() || is_calm(ply + 1)))
            .collect();
        let holds = |&ply: &usize| {
            let horizon = LONGEST_PROOF.max(ply + AFTERMATH);
            rests
                .iter()
                .filter(|&&later| later > ply && later <= horizon)
                .all(|&later| gain(later) == gain(ply))
        };
        let mut plies =
            rests.iter().copied().take_while(|&ply| ply <= LONGEST_PROOF).find(holds)?;
        while plies > 1 && !positions[plies - 1].is_noisy(line[plies - 1]) {
            plies -= 1;
        }
        // One calm move more shows that nothing is taken back.
        plies += usize::from(is_calm(plies) && line[plies].promotion().is_none());
        Some(Self { plies, gain: gain(plies), end: positions[plies] })
    }

    /// A single pawn that changes hands far down a line is an accident of that line.
    pub fn is_convincing(&self) -> bool {
        self.gain.abs() > 1 || self.plies <= LONGEST_PAWN_PROOF
    }
}

fn lead(position: &Position, color: Color) -> i32 {
    position.material(color) - position.material(!color)
}

/// The men that one side has lost and taken, with even trades struck out.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Trade {
    pub given: Vec<Role>,
    pub taken: Vec<Role>,
}

impl Trade {
    /// For `loser`. `None` if a pawn has promoted, which no list of captures describes.
    pub fn between(start: &Position, end: &Position, loser: Color) -> Option<Self> {
        let gone = |color| {
            let count = |role| start.of(color, role).len().checked_sub(end.of(color, role).len());
            let lists = Role::ALL.into_iter().rev().map(|role| Some(vec![role; count(role)?]));
            Some(lists.collect::<Option<Vec<_>>>()?.concat())
        };
        let (mut given, mut taken) = (gone(loser)?, gone(!loser)?);
        let is_same: fn(Role, Role) -> bool = |a, b| a == b;
        for is_even in [is_same, |a, b| a.pawns() == b.pawns()] {
            given.retain(|&role| {
                taken
                    .iter()
                    .position(|&other| is_even(role, other))
                    .map(|place| taken.remove(place))
                    .is_none()
            });
        }
        Some(Self { given, taken })
    }

    /// The end of a phrase such as "a rook for two pawns".
    pub fn in_return(&self) -> String {
        if self.taken.is_empty() { String::new() } else { format!(" for {}", men(&self.taken)) }
    }
}

impl fmt::Display for Trade {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (&self.given[..], &self.taken[..]) {
            ([Role::Rook], [Role::Knight | Role::Bishop]) => f.write_str("the exchange"),
            _ => write!(f, "{}{}", men(&self.given), self.in_return()),
        }
    }
}

fn men(roles: &[Role]) -> String {
    let name = |same: &[Role]| match same {
        [Role::Queen] => "the queen".to_owned(),
        [role] => format!("a {role}"),
        [role, _] => format!("two {role}s"),
        _ => format!("{} {}s", same.len(), same[0]),
    };
    roles.chunk_by(|a, b| a == b).map(name).collect::<Vec<_>>().join(" and ")
}
