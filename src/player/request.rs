//! A search to be made, and the UCI commands that ask for it.

use std::fmt::Write;
use std::time::Duration;

use crate::chess::{CastlingStyle, Color, Game, Move, Position};
use crate::search::{Clock, Limits};
use crate::support::StopHandle;
use crate::uci::coordinates;

pub struct Request<'a> {
    pub game: &'a Game,
    /// Its own clock is not sent.
    pub limits: &'a Limits,
    /// White's and Black's.
    pub clocks: Option<[Clock; 2]>,
    pub stop: &'a StopHandle,
}

pub struct Answer {
    pub best_move: Move,
    /// The reply that the engine would like to ponder on.
    pub expected_reply: Option<Move>,
    pub elapsed: Duration,
    /// How many of its lines held an illegal move.
    pub illegal_lines: u64,
}

impl Request<'_> {
    pub(super) fn movers_clock(&self) -> Option<Clock> {
        self.clocks.map(|clocks| clocks[self.game.position().side_to_move().index()])
    }

    pub(super) fn is_infinite(&self) -> bool {
        self.clocks.is_none() && !self.limits.is_bounded()
    }

    /// The `position` command, and `go` or `go ponder` with the limits.
    pub(super) fn commands(&self, go: &str, is_chess960: bool) -> String {
        let (start, style) = (self.game.start(), CastlingStyle::for_chess960(is_chess960));
        let mut text = match is_chess960 {
            _ if *start == Position::start() => "position startpos".to_owned(),
            true => format!("position fen {}", shredder_fen(start)),
            false => format!("position fen {start}"),
        };
        if !self.game.moves().is_empty() {
            text += &format!(" moves {}", coordinates(self.game.moves(), style));
        }
        text += &format!("\n{go}{}", self.limit_words());
        if !self.limits.moves.is_empty() {
            text += &format!(" searchmoves {}", coordinates(&self.limits.moves, style));
        }
        text
    }

    fn limit_words(&self) -> String {
        let mut words = String::new();
        let mut add =
            |name: &str, number: Option<u128>| number.map(|it| write!(words, " {name} {it}"));
        for (color, clock) in Color::ALL.into_iter().zip(self.clocks.into_iter().flatten()) {
            // Some engines take a clock of zero for no clock at all.
            add(color.pick("wtime", "btime"), Some(clock.remaining.as_millis().max(1)));
            add(color.pick("winc", "binc"), Some(clock.increment.as_millis()));
        }
        add("movestogo", self.movers_clock().and_then(|it| it.moves_to_go).map(u128::from));
        add("depth", self.limits.depth.map(u128::from));
        add("nodes", self.limits.nodes.map(u128::from));
        add("movetime", self.limits.move_time.map(|time| time.as_millis().max(1)));
        if words.is_empty() { " infinite".to_owned() } else { words }
    }
}

/// With the rooks' files as castling rights. Some engines take `KQkq` for the corner squares.
fn shredder_fen(position: &Position) -> String {
    let mut rights = String::new();
    for color in Color::ALL {
        let rooks: Vec<_> =
            (position.castling_rooks() & position.side(color)).into_iter().collect();
        let files = rooks.iter().rev().map(|rook| rook.file_letter());
        rights.extend(files.map(|file| color.pick(file.to_ascii_uppercase(), file)));
    }
    let fen = position.to_string();
    let mut fields: Vec<&str> = fen.split(' ').collect();
    if !rights.is_empty() {
        fields[2] = &rights;
    }
    fields.join(" ")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_chess960_position_is_sent_with_file_letters() {
        let sent = |rights: &str, is_chess960| {
            let game = Game::parse(&format!("1r1k2r1/8/8/8/8/8/8/1R1K2R1 w {rights}"), "");
            let (limits, stop) = (Limits::new().depth(2), StopHandle::new());
            Request { game: &game, limits: &limits, clocks: None, stop: &stop }
                .commands("go", is_chess960)
        };
        assert!(sent("KQq", true).ends_with("2R1 w GBb - 0 1\ngo depth 2"));
        assert_eq!(sent("-", true), sent("-", false));
    }
}
