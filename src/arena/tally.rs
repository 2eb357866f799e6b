//! The Elo difference between two players and its error bar, from pairs of games.
//!
//! The two games of a pair share an opening, so they are not independent. Treating the pair as
//! the unit (the pentanomial model) gives honest, and usually smaller, error bars.

use std::fmt;

/// Standard deviations in a 95% interval.
pub const CONFIDENCE_95: f64 = 1.959_964;

/// The results of the first player.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Tally {
    /// Losses, draws and wins.
    pub games: [u64; 3],
    /// Pairs worth 0 to 4 half points.
    pub pairs: [u64; 5],
}

impl Tally {
    pub fn add_pair(&mut self, half_points: [u8; 2]) {
        let [first, second] = half_points.map(usize::from);
        self.games[first] += 1;
        self.games[second] += 1;
        self.pairs[first + second] += 1;
    }

    pub fn pair_count(&self) -> u64 {
        self.pairs.iter().sum()
    }

    /// The share of the points, from 0 to 1.
    pub fn score(&self) -> f64 {
        if self.pair_count() == 0 { 0.5 } else { moments(self.pairs.map(|count| count as f64)).0 }
    }

    /// The standard error of `score`.
    pub fn score_error(&self) -> f64 {
        (moments(self.pairs.map(|count| count as f64)).1 / self.pair_count() as f64).sqrt()
    }

    /// `None` while one side has all the points.
    pub fn elo(&self) -> Option<f64> {
        elo(self.score())
    }

    /// Half the width of the 95% interval; `None` while the games do not bound it.
    pub fn elo_margin(&self) -> Option<f64> {
        let spread = Some(CONFIDENCE_95 * self.score_error()).filter(|&spread| spread > 0.0)?;
        Some((elo(self.score() + spread)? - elo(self.score() - spread)?) / 2.0)
    }

    pub(super) fn score_text(&self) -> String {
        let [losses, draws, wins] = self.games;
        format!("+{wins} ={draws} -{losses}, {:.1}%", 100.0 * self.score())
    }

    /// What follows `score_text`, if anything does.
    pub(super) fn elo_text(&self) -> String {
        match (self.elo(), self.elo_margin()) {
            (Some(elo), Some(margin)) => format!(", Elo {elo:+.0} +/- {margin:.0}"),
            (Some(elo), None) => {
                format!(", Elo {elo:+.0}, too few differing results for an error bar")
            }
            (None, _) => String::new(),
        }
    }
}

impl fmt::Display for Tally {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} games, {}{}", 2 * self.pair_count(), self.score_text(), self.elo_text())
    }
}

/// The mean and variance of a pair's score.
pub fn moments(pairs: [f64; 5]) -> (f64, f64) {
    let total: f64 = pairs.iter().sum();
    let mean_of = |function: &dyn Fn(f64) -> f64| {
        pairs
            .iter()
            .zip(0..)
            .map(|(count, half_points)| count * function(f64::from(half_points) / 4.0))
            .sum::<f64>()
            / total
    };
    let mean = mean_of(&|score| score);
    (mean, mean_of(&|score| (score - mean).powi(2)))
}

fn elo(score: f64) -> Option<f64> {
    (0.0 < score && score < 1.0).then(|| 400.0 * (score / (1.0 - score)).log10())
}

pub fn expected_score(elo: f64) -> f64 {
    1.0 / (1.0 + 10_f64.powf(-elo / 400.0))
}

#[cfg(test)]
pub mod tests {
    use rand::RngExt;

    use super::*;
    use crate::support::random::{Random, random_stream};

    /// The half points of a game with this expected score and chance of a draw.
    pub fn random_game(score: f64, draws: f64, random: &mut Random) -> u8 {
        let roll = random.random::<f64>();
        u8::from(roll < score - draws / 2.0) + u8::from(roll < score + draws / 2.0)
    }

    #[test]
    fn elo_and_margin_match_a_worked_example() {
        // Mean 0.6 and variance 0.0525 over 100 pairs: 0.6 +/- 0.0449, or 38.5 to 103.7 Elo.
        let tally = Tally { games: [0; 3], pairs: [0, 20, 30, 40, 10] };
        assert!((tally.elo().unwrap() - 70.44).abs() < 0.01);
        assert!((tally.elo_margin().unwrap() - 32.6).abs() < 0.1);
    }

    #[test]
    fn a_whitewash_has_no_elo() {
        let mut tally = Tally::default();
        tally.add_pair([2, 2]);
        assert_eq!(tally.to_string(), "2 games, +2 =0 -0, 100.0%");
    }

    #[test]
    fn a_missing_error_bar_is_explained() {
        let (one_pair, level_pairs) = (vec![[2, 0]], vec![[2, 0], [1, 1]]);
        let near_whitewash = [vec![[2, 2]; 49], vec![[2, 1]]].concat();
        for pairs in [one_pair, level_pairs, near_whitewash] {
            let mut tally = Tally::default();
            pairs.into_iter().for_each(|pair| tally.add_pair(pair));
            assert!(tally.to_string().ends_with("too few differing results for an error bar"));
        }
    }

    #[test]
    fn the_error_bar_holds_the_truth_nineteen_times_in_twenty() {
        for (pairs, truth, draws) in [(50, 0.0, 0.6), (50, 150.0, 0.3), (200, 30.0, 0.4)] {
            let holds = |&trial: &u64| {
                let (mut random, mut tally) = (random_stream(2, trial), Tally::default());
                let mut game = |()| random_game(expected_score(truth), draws, &mut random);
                (0..pairs).for_each(|_| tally.add_pair([(); 2].map(&mut game)));
                (tally.elo().unwrap() - truth).abs() <= tally.elo_margin().unwrap()
            };
            let share = (0..4000).filter(holds).count() as f64 / 4000.0;
            println!("{pairs} pairs at {truth} Elo: {share:.3}");
            assert!((0.93..=0.97).contains(&share), "{share}");
        }
    }
}
