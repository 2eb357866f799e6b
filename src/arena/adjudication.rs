//! Ending a game early when the players' own scores agree on its result.

use crate::chess::{Color, Verdict};

/// Scores are on whatever scale the players report.
#[derive(Clone, Copy, Debug)]
pub struct Rules {
    pub win_score: i32,
    pub win_plies: u32,
    pub draw_score: i32,
    pub draw_plies: u32,
    /// No draw is called before this many plies.
    pub draw_from_ply: u32,
}

pub struct Adjudicator {
    rules: Rules,
    plies: u32,
    /// For how many plies in a row each side has been winning.
    winning: [u32; 2],
    level: u32,
}

impl Adjudicator {
    pub fn new(rules: Rules) -> Self {
        Self { rules, plies: 0, winning: [0; 2], level: 0 }
    }

    /// Takes the score that came with a move, for the side that made it. A move without a score
    /// breaks every streak.
    pub fn record(&mut self, mover: Color, score: Option<i32>) -> Option<Verdict> {
        let extend = |streak: &mut u32, holds: bool| *streak = if holds { *streak + 1 } else { 0 };
        let Rules { win_score, win_plies, draw_score, draw_plies, draw_from_ply } = self.rules;
        self.plies += 1;
        extend(&mut self.winning[mover.index()], score.is_some_and(|score| score >= win_score));
        extend(&mut self.winning[(!mover).index()], score.is_some_and(|score| score <= -win_score));
        extend(
            &mut self.level,
            score.is_some_and(|score| (-draw_score..=draw_score).contains(&score)),
        );

        let winner = Color::ALL.into_iter().find(|color| self.winning[color.index()] >= win_plies);
        let is_draw = self.plies >= draw_from_ply && self.level >= draw_plies;
        winner.map(Verdict::Win).or(is_draw.then_some(Verdict::Draw))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn verdicts(scores: &[Option<i32>]) -> Vec<Option<Verdict>> {
        let rules =
            Rules { win_score: 500, win_plies: 2, draw_score: 5, draw_plies: 2, draw_from_ply: 3 };
        let mut adjudicator = Adjudicator::new(rules);
        Color::ALL
            .into_iter()
            .cycle()
            .zip(scores)
            .map(|(mover, &score)| adjudicator.record(mover, score))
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
    fn a_draw_waits_for_its_ply() {
        assert_eq!(verdicts(&[Some(0), Some(-5), Some(3)]), [None, None, Some(Verdict::Draw)]);
    }
}
