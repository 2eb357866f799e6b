//! A place in a game's tree of variations.

use crate::chess::{Game, Position};
use crate::formats::pgn::{Line, PgnGame, Ply};

pub struct Cursor {
    pub record: PgnGame,
    /// For each variation entered: the ply that it replaces, and its place among that ply's.
    branches: Vec<(usize, usize)>,
    /// How many plies of the innermost line are on the board.
    pub played: usize,
}

impl Cursor {
    pub fn new(record: PgnGame) -> Self {
        Self { record, branches: Vec::new(), played: 0 }
    }

    pub fn depth(&self) -> usize {
        self.branches.len()
    }

    /// The innermost line, and the position before its first move.
    pub fn line(&self) -> (&Line, Position) {
        self.branches.iter().fold(
            (&self.record.main_line, self.record.start),
            |(line, start), &(ply, variation)| {
                (&line.plies[ply].variations[variation], line.positions(&start)[ply])
            },
        )
    }

    pub fn last_ply(&self) -> Option<&Ply> {
        self.line().0.plies.get(self.played.checked_sub(1)?)
    }

    /// The moves from the start of the game to here.
    pub fn game(&self) -> Game {
        let (mut line, mut path) = (&self.record.main_line, Line::default());
        let bare = |ply: &Ply| Ply { mv: ply.mv, ..Ply::default() };
        for &(ply, variation) in &self.branches {
            path.plies.extend(line.plies[..ply].iter().map(bare));
            line = &line.plies[ply].variations[variation];
        }
        path.plies.extend(line.plies[..self.played].iter().map(bare));
        path.game_after(&self.record.start, path.plies.len())
    }

    pub fn forward(&mut self, plies: usize) {
        self.played = self.played.saturating_add(plies).min(self.line().0.plies.len());
    }

    /// Going back from a variation's first move leaves it.
    pub fn back(&mut self) {
        self.played = self.played.saturating_sub(1);
        if self.played == 0
            && let Some((ply, _)) = self.branches.pop()
        {
            self.played = ply;
        }
    }

    pub fn rewind(&mut self) {
        (self.branches, self.played) = (Vec::new(), 0);
    }

    /// Replaces the last move by the next alternative to it, and after the last by the original.
    pub fn next_alternative(&mut self) {
        if self.last_ply().is_some_and(|ply| !ply.variations.is_empty()) {
            self.branches.push((self.played - 1, 0));
            self.played = 1;
            return;
        }
        while self.played == 1
            && let Some((ply, variation)) = self.branches.pop()
        {
            if variation + 1 < self.line().0.plies[ply].variations.len() {
                return self.branches.push((ply, variation + 1));
            }
            self.played = ply + 1;
        }
    }

    /// Goes to the move that the present variation replaces.
    pub fn leave_variation(&mut self) {
        if let Some((ply, _)) = self.branches.pop() {
            self.played = ply + 1;
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::formats::pgn::Reader;

    #[test]
    fn alternatives_come_round_in_turn_and_back_leaves_them() {
        let text = "1. e4 e5 (1... c5 2. Nf3) (1... e6) 2. Nf3 *".as_bytes();
        let mut cursor = Cursor::new(Reader::of_bytes(text).next().unwrap().unwrap().game.unwrap());
        let mut after = |step: fn(&mut Cursor)| {
            step(&mut cursor);
            Position::start().san_line(cursor.game().moves())
        };
        assert_eq!(after(|cursor| cursor.forward(2)), "1. e4 e5");
        assert_eq!(
            [(); 4].map(|()| after(Cursor::next_alternative)),
            ["1. e4 c5", "1. e4 e6", "1. e4 e5", "1. e4 c5"]
        );
        assert_eq!(after(|cursor| cursor.forward(9)), "1. e4 c5 2. Nf3");
        assert_eq!([after(Cursor::back), after(Cursor::back)], ["1. e4 c5", "1. e4"]);
        assert_eq!(after(|cursor| cursor.forward(1)), "1. e4 e5");
    }
}
