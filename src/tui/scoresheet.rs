//! A game in progress. Its PGN record is the one truth, so resuming and undoing need nothing else.

use std::time::{Duration, Instant};

use crate::chess::Verdict;
use crate::chess::{Color, Game, Move};
use crate::formats::pgn::{PgnGame, Ply};
use crate::player::{Clocks, TimeControl, time_left};

pub struct Scoresheet {
    pub record: PgnGame,
    game: Game,
    clocks: Option<Clocks>,
    turn_started: Instant,
    /// How the game ended, in words.
    ending: Option<String>,
}

impl Scoresheet {
    /// The clocks come from the TimeControl tag and the moves' comments.
    pub fn new(record: PgnGame) -> Self {
        let game = record.main_line.game_after(&record.start, record.main_line.plies.len());
        let mut clocks = record.tag("TimeControl").and_then(TimeControl::from_tag).map(Clocks::new);
        if let Some(clocks) = &mut clocks {
            for (time, position) in time_left(&record).into_iter().zip(record.positions()) {
                clocks.charge(position.side_to_move(), Duration::ZERO);
                let remaining = &mut clocks.sides[position.side_to_move().index()].remaining;
                *remaining = time.unwrap_or(*remaining);
            }
        }
        let mut sheet = Self { record, game, clocks, turn_started: Instant::now(), ending: None };
        sheet.end_by_the_rules();
        sheet
    }

    pub fn game(&self) -> &Game {
        &self.game
    }

    pub fn mover(&self) -> Color {
        self.game.position().side_to_move()
    }

    pub fn ending(&self) -> Option<&str> {
        self.ending.as_deref()
    }

    /// As they stand this instant.
    pub fn clocks(&self) -> Option<Clocks> {
        let mut clocks = self.clocks?;
        if self.ending.is_none() {
            let remaining = &mut clocks.sides[self.mover().index()].remaining;
            *remaining = remaining.saturating_sub(self.turn_started.elapsed());
        }
        Some(clocks)
    }

    /// Does work of our own, for which neither player pays.
    pub fn off_the_clock<T>(&mut self, work: impl FnOnce(&PgnGame) -> T) -> T {
        let began = Instant::now();
        let result = work(&self.record);
        self.turn_started += began.elapsed();
        result
    }

    /// Ends the game if the mover's time is up, and tells whether it did.
    pub fn check_flag(&mut self) -> bool {
        let late = self.mover();
        let has_fallen = self.ending.is_none()
            && self.clocks().is_some_and(|it| it.sides[late.index()].remaining.is_zero());
        if has_fallen {
            match Verdict::on_time(self.game.position(), late) {
                Verdict::Draw => self.end(
                    Verdict::Draw,
                    format!("Draw: {late} ran out of time, but {} cannot mate", !late),
                ),
                verdict => self.end(verdict, format!("{} wins on time", !late)),
            }
        }
        has_fallen
    }

    /// Plays a legal move.
    pub fn play(&mut self, mv: Move) {
        let (mover, spent) =
            (self.mover(), std::mem::replace(&mut self.turn_started, Instant::now()).elapsed());
        let comment = self.clocks.as_mut().map(|clocks| {
            clocks.charge(mover, spent);
            let tenths = clocks.sides[mover.index()].remaining.as_millis() / 100;
            format!(
                "[%clk {}:{:02}:{:02}.{}]",
                tenths / 36_000,
                tenths / 600 % 60,
                tenths / 10 % 60,
                tenths % 10
            )
        });
        self.record.main_line.plies.push(Ply {
            mv: Some(mv),
            comments: comment.into_iter().collect(),
            ..Ply::default()
        });
        self.game.push(mv);
        self.end_by_the_rules();
    }

    /// Takes back plies, and with them any ending.
    pub fn undo(&mut self, plies: usize) {
        let mut record = self.record.clone();
        record.main_line.last_comments().pop_if(|comment| Some(&*comment) == self.ending.as_ref());
        record.main_line.plies.truncate(record.main_line.plies.len().saturating_sub(plies));
        record.set_tag("Result", "*");
        *self = Self::new(record);
    }

    /// A new game from the same position and with the same clocks, with the players swapped.
    pub fn rematch(&self) -> Self {
        let mut record = PgnGame::from_game(&Game::from_position(self.record.start));
        for (name, value) in &self.record.tags {
            match (name.strip_prefix("White"), name.strip_prefix("Black")) {
                (Some(rest @ ("" | "Elo" | "Type")), _) => {
                    record.set_tag(&format!("Black{rest}"), value)
                }
                (_, Some(rest @ ("" | "Elo" | "Type"))) => {
                    record.set_tag(&format!("White{rest}"), value)
                }
                _ if ["Event", "TimeControl", "Variant"].contains(&&**name) => {
                    record.set_tag(name, value)
                }
                _ => {}
            }
        }
        Self::new(record)
    }

    pub fn end(&mut self, verdict: Verdict, words: String) {
        self.clocks = self.clocks();
        self.record.set_tag("Result", verdict.result());
        self.record.main_line.last_comments().push(words.clone());
        self.ending = Some(words);
    }

    fn end_by_the_rules(&mut self) {
        if let Some(outcome) = self.game.outcome() {
            self.end(Verdict::from_winner(outcome.winner()), outcome.to_string());
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn sheet(start: &str, moves: &str, control: &str) -> Scoresheet {
        let mut record = PgnGame::from_game(&Game::parse(start, moves));
        record.set_tag("TimeControl", control);
        Scoresheet::new(record)
    }

    #[test]
    fn clocks_are_recovered_from_the_record() {
        let mut record = sheet("startpos", "e4 e5", "300+2").record;
        record.main_line.plies[0].comments.push("fast [%clk 0:01:02.5]".to_owned());
        let sides = Scoresheet::new(record).clocks.unwrap().sides;
        assert_eq!(sides.map(|clock| clock.remaining.as_millis()), [62_500, 302_000]);
    }

    #[test]
    fn a_flag_loses_unless_the_other_side_has_a_bare_king() {
        for (fen, result) in
            [("4k3/7p/8/8/8/8/8/R3K3 w", "0-1"), ("4k3/8/8/8/8/8/8/R3K3 w", "1/2-1/2")]
        {
            let mut sheet = sheet(fen, "", "0.001");
            std::thread::sleep(Duration::from_millis(2));
            assert!(sheet.check_flag());
            assert_eq!(sheet.record.result(), result);
        }
    }

    #[test]
    fn a_slow_save_costs_the_player_nothing() {
        let mut sheet = sheet("startpos", "", "0.5");
        sheet.off_the_clock(|_| std::thread::sleep(Duration::from_millis(600)));
        assert!(!sheet.check_flag());
    }

    #[test]
    fn undo_takes_back_an_ending() {
        let mut sheet = sheet("startpos", "f3 e5 g4 Qh4", "-");
        assert_eq!(
            (sheet.ending(), sheet.record.result()),
            (Some("Black wins by checkmate"), "0-1")
        );
        sheet.undo(2);
        assert_eq!(
            (sheet.ending(), sheet.record.result(), sheet.game().moves().len()),
            (None, "*", 2)
        );
    }
}
