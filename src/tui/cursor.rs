//! A place in a game's tree of variations, and changes to the tree there.

use crate::chess::{Game, Move, Position};
use crate::formats::pgn::{Line, PgnGame, Ply};

/// The deepest that a PGN file may be.
const MAX_DEPTH: usize = 100;

pub struct Cursor {
    pub record: PgnGame,
    /// For each variation entered: the ply that it replaces, and its place among that ply's.
    branches: Vec<(usize, usize)>,
    /// How many plies of the innermost line are on the board.
    pub played: usize,
    /// The record was only a position, so there is no game to keep as it was played.
    owns_main_line: bool,
}

impl Cursor {
    pub fn new(record: PgnGame) -> Self {
        let owns_main_line = record.main_line.plies.is_empty();
        Self { record, branches: Vec::new(), played: 0, owns_main_line }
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

    /// Goes to the next or the previous move of the game that is marked `?!`, `?` or `??`.
    pub fn go_to_error(&mut self, is_next: bool) -> Result<(), &'static str> {
        let here = self.branches.first().map_or(self.played, |&(ply, _)| ply + 1);
        let plies = &self.record.main_line.plies;
        let is_error =
            |played: &usize| plies[played - 1].glyphs.iter().any(|it| [2, 4, 6].contains(it));
        let found = if is_next {
            (here + 1..=plies.len()).find(is_error)
        } else {
            (1..here).rfind(is_error)
        };
        (self.played, self.branches) = (found.ok_or("There is no further error")?, Vec::new());
        Ok(())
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

    /// Follows a legal move if the tree has it, and otherwise adds it as a variation.
    pub fn play(&mut self, mv: Move) -> Result<(), &'static str> {
        let (played, may_change) = (self.played, self.may_change_line());
        let line = self.line_mut();
        match line.plies.get(played) {
            Some(next) if next.mv == Some(mv) => {}
            Some(_) => return self.branch(played, Some(mv)),
            None if may_change => line.plies.push(Ply { mv: Some(mv), ..Ply::default() }),
            // PGN can go on past a game's end only in a variation that repeats its last move.
            None => {
                let last = line.plies[played - 1].mv;
                return self.branch(played - 1, last).and_then(|()| self.play(mv));
            }
        }
        self.played += 1;
        Ok(())
    }

    /// Takes the last move, and all that follows it, out of its variation.
    pub fn delete(&mut self) -> Result<(), &'static str> {
        if !self.may_change_line() || self.played == 0 {
            return Err("Only the moves of a variation can be deleted");
        }
        self.played -= 1;
        if self.played == 0
            && let Some((ply, variation)) = self.branches.pop()
        {
            self.line_mut().plies[ply].variations.remove(variation);
            self.played = ply;
        } else {
            let kept = self.played;
            self.line_mut().plies.truncate(kept);
        }
        Ok(())
    }

    /// Enters the variation that has `mv` in place of this ply, which is made if need be.
    fn branch(&mut self, ply: usize, mv: Option<Move>) -> Result<(), &'static str> {
        if self.depth() == MAX_DEPTH {
            return Err("Variations cannot be nested any deeper");
        }
        let variations = &mut self.line_mut().plies[ply].variations;
        let begins_so = |line: &Line| line.plies.first().is_some_and(|first| first.mv == mv);
        let index = variations.iter().position(begins_so).unwrap_or(variations.len());
        if index == variations.len() {
            variations.push(Line { plies: vec![Ply { mv, ..Ply::default() }], ..Line::default() });
        }
        self.branches.push((ply, index));
        self.played = 1;
        Ok(())
    }

    fn may_change_line(&self) -> bool {
        self.owns_main_line || self.depth() > 0
    }

    fn line_mut(&mut self) -> &mut Line {
        self.branches.iter().fold(&mut self.record.main_line, |line, &(ply, variation)| {
            &mut line.plies[ply].variations[variation]
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::formats::pgn::Reader;

    #[test]
    fn moves_follow_the_tree_or_grow_it_and_the_game_stays_as_played() {
        let read = |text: &str| Reader::of_bytes(text).choose(None).unwrap().game.unwrap();
        let mut cursor = Cursor::new(read("1. e4 e5 (1... c5 2. Nf3) *"));
        for line in ["e4 c5 Nf3 d6", "e4 c5 c3", "e4 e5 f4 d5", "e4 e5 f4 exf4", "d4"] {
            cursor.rewind();
            let game = Game::parse("startpos", line);
            game.moves().iter().for_each(|&mv| cursor.play(mv).unwrap());
            assert_eq!(cursor.game(), game);
        }
        assert!(cursor.delete().is_ok() && cursor.delete().is_err());
        let expected = "1. e4 e5 (1... c5 2. Nf3 (2. c3) d6) (1... e5 2. f4 d5 (2... exf4)) *";
        assert_eq!(cursor.record, read(expected));
    }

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
