//! Ending a game early: when the players' own scores agree on its result, or tables know it.

use std::ffi::OsStr;

use super::MatchError;
use crate::chess::{Color, Position, Verdict};
use crate::formats::{SyzygyFiles, Wdl};

pub struct Adjudication {
    pub by_scores: Option<Rules>,
    pub tables: Option<SyzygyFiles>,
    /// A game that reaches so many moves, with those of its opening, is a draw.
    pub max_moves: Option<u32>,
}

impl Adjudication {
    /// It is an error if there is no table at all.
    pub fn open_tables(folders: &OsStr, tell: impl Fn(String)) -> Result<SyzygyFiles, MatchError> {
        let (tables, messages) = SyzygyFiles::open(folders);
        if tables.max_pieces() == 0 {
            return Err(MatchError::Tables(messages.join("; ")));
        }
        messages.into_iter().for_each(tell);
        Ok(tables)
    }

    /// The result with perfect play under the fifty-move rule, if the tables prove one.
    pub fn tablebase_verdict(&self, position: &Position) -> Option<Verdict> {
        let tables =
            self.tables.as_ref().filter(|it| position.occupied().len() <= it.max_pieces())?;
        let winner = match tables.result(position)? {
            Wdl::Win => position.side_to_move(),
            Wdl::Loss => !position.side_to_move(),
            _ => return Some(Verdict::Draw),
        };
        let clock = i32::from(position.halfmove_clock());
        let is_in_time = clock == 0
            || tables.distance_to_zeroing(position).is_some_and(|it| clock + it.plies.abs() < 100);
        is_in_time.then_some(Verdict::Win(winner))
    }
}

/// Scores are on whatever scale the players report.
#[derive(Clone, Copy, Debug)]
pub struct Rules {
    pub win_score: i32,
    pub win_plies: u32,
    /// Whether the winner must agree. If not, only the loser's half of the plies counts.
    pub is_two_sided: bool,
    pub draw_score: i32,
    pub draw_plies: u32,
    /// No draw is called before this many plies.
    pub draw_from_ply: u32,
}

impl Rules {
    /// In centipawns, and cautious, since engines differ in their scales.
    pub const FOR_MATCHES: Self = Self {
        win_score: 700,
        win_plies: 8,
        is_two_sided: true,
        draw_score: 8,
        draw_plies: 16,
        draw_from_ply: 70,
    };
}

pub struct Adjudicator {
    rules: Rules,
    /// For how many plies in a row each side has been winning.
    winning: [u32; 2],
    /// For how many of its own moves in a row each side has seen itself lost.
    lost: [u32; 2],
    level: u32,
}

/// How far a game has come with its last move.
#[derive(Clone, Copy)]
pub struct Stage {
    pub plies: u32,
    /// Whether the move begins the count of level scores anew.
    pub is_progress: bool,
}

impl Stage {
    /// As cutechess-cli and fastchess count: by the board's move number and its fifty-move clock.
    pub fn on_board(position: &Position) -> Self {
        let plies = position.fullmove_number().saturating_sub(1).saturating_mul(2);
        Self {
            plies: plies | position.side_to_move() as u32,
            is_progress: position.halfmove_clock() == 0,
        }
    }
}

impl Adjudicator {
    pub fn new(rules: Rules) -> Self {
        Self { rules, winning: [0; 2], lost: [0; 2], level: 0 }
    }

    /// Takes the score that came with a move, for the side that made it. A move without a score
    /// breaks every streak.
    pub fn record(&mut self, mover: Color, score: Option<i32>, stage: Stage) -> Option<Verdict> {
        let extend = |streak: &mut u32, holds: bool| *streak = if holds { *streak + 1 } else { 0 };
        let Rules { win_score, win_plies, is_two_sided, draw_score, draw_plies, draw_from_ply } =
            self.rules;
        let is_lost = score.is_some_and(|score| score <= -win_score);
        let is_level = score.is_some_and(|score| (-draw_score..=draw_score).contains(&score));
        extend(&mut self.winning[mover.index()], score.is_some_and(|score| score >= win_score));
        extend(&mut self.winning[(!mover).index()], is_lost);
        extend(&mut self.lost[mover.index()], is_lost);
        extend(&mut self.level, is_level && !stage.is_progress);

        let winner = Color::ALL.into_iter().find(|&color| match is_two_sided {
            true => self.winning[color.index()] >= win_plies,
            false => self.lost[(!color).index()] >= win_plies / 2,
        });
        let is_draw = stage.plies >= draw_from_ply && self.level >= draw_plies;
        winner.map(Verdict::Win).or(is_draw.then_some(Verdict::Draw))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn verdicts(scores: &[Option<i32>]) -> Vec<Option<Verdict>> {
        let rules = Rules {
            win_score: 500,
            win_plies: 2,
            is_two_sided: true,
            draw_score: 5,
            draw_plies: 2,
            draw_from_ply: 3,
        };
        let mut adjudicator = Adjudicator::new(rules);
        Color::ALL
            .into_iter()
            .cycle()
            .zip(scores.iter().zip(1..))
            .map(|(mover, (&score, plies))| {
                adjudicator.record(mover, score, Stage { plies, is_progress: false })
            })
            .collect()
    }

    #[test]
    fn a_win_needs_both_sides_to_agree() {
        assert_eq!(
            verdicts(&[Some(600), Some(600), Some(-600)]),
            [None, None, Some(Verdict::Win(Color::Black))]
        );
        assert_eq!(verdicts(&[Some(600), None, Some(600)]), [None; 3]);
    }

    #[test]
    #[ignore = "needs python-chess's data"]
    fn tables_give_a_win_only_if_it_comes_before_the_fifty_move_rule() {
        let tables = Adjudication::open_tables(crate::TEST_TABLES.as_ref(), drop).ok();
        let adjudication = Adjudication { by_scores: None, tables, max_moves: None };
        for (fen, expected) in [
            ("8/8/3k4/8/8/8/8/R3K3 b - - 0 1", Some(Verdict::Win(Color::White))),
            ("8/8/3k4/8/8/8/8/R3K3 w - - 30 1", Some(Verdict::Win(Color::White))),
            ("8/8/3k4/8/8/8/8/R3K3 w - - 95 1", None),
            ("8/8/3k4/8/8/8/8/NN2K3 w - - 7 1", Some(Verdict::Draw)),
            ("8/ppp5/3k4/8/8/8/PP6/R3K3 w - - 0 1", None),
        ] {
            assert_eq!(adjudication.tablebase_verdict(&fen.parse().unwrap()), expected, "{fen}");
        }
    }

    #[test]
    fn a_draw_waits_for_its_ply() {
        assert_eq!(verdicts(&[Some(0), Some(-5), Some(3)]), [None, None, Some(Verdict::Draw)]);
    }
}
