//! Elo, error bars and the sequential test, all from pairs of games.
//!
//! The two games of a pair share an opening, so they are not independent. Treating the pair as
//! the unit (the pentanomial model) gives honest, and usually smaller, error bars.

use std::fmt;

/// Standard deviations in a 95% interval.
const CONFIDENCE_95: f64 = 1.959_964;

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
}

impl fmt::Display for Tally {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let [losses, draws, wins] = self.games;
        write!(
            f,
            "{} games, +{wins} ={draws} -{losses}, {:.1}%",
            2 * self.pair_count(),
            100.0 * self.score()
        )?;
        match (self.elo(), self.elo_margin()) {
            (Some(elo), Some(margin)) => write!(f, ", Elo {elo:+.0} +/- {margin:.0}"),
            (Some(elo), None) => {
                write!(f, ", Elo {elo:+.0}, too few differing results for an error bar")
            }
            (None, _) => Ok(()),
        }
    }
}

/// A sequential probability ratio test of `elo1` against `elo0`, with both error rates at 5%.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Sprt {
    pub elo0: f64,
    pub elo1: f64,
}

impl Sprt {
    /// ln(0.95 / 0.05)
    pub const BOUND: f64 = 2.944_439;

    /// The log-likelihood ratio, in the normal approximation.
    pub fn log_likelihood_ratio(self, tally: &Tally) -> f64 {
        // A quarter of a pair in every cell keeps a few equal results from looking like certainty.
        let (score, variance) = moments(tally.pairs.map(|count| count as f64 + 0.25));
        let (score0, score1) = (expected_score(self.elo0), expected_score(self.elo1));
        tally.pair_count() as f64 * (score1 - score0) * (2.0 * score - score0 - score1)
            / (2.0 * variance)
    }

    /// `Some(true)` once `elo1` is accepted, `Some(false)` once `elo0` is.
    pub fn decision(self, tally: &Tally) -> Option<bool> {
        let ratio = self.log_likelihood_ratio(tally);
        (ratio.abs() >= Self::BOUND).then_some(ratio > 0.0)
    }
}

/// The mean and variance of a pair's score.
fn moments(pairs: [f64; 5]) -> (f64, f64) {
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

fn expected_score(elo: f64) -> f64 {
    1.0 / (1.0 + 10_f64.powf(-elo / 400.0))
}

#[cfg(test)]
mod tests {
    use rand::RngExt;

    use super::*;
    use crate::support::random::random_stream;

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
        assert_eq!(Sprt { elo0: 0.0, elo1: 15.0 }.decision(&tally), None);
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
    fn the_sequential_test_errs_about_one_time_in_twenty() {
        let sprt = Sprt { elo0: 0.0, elo1: 20.0 };
        let passes = |elo: f64| {
            let passed = |&trial: &u64| {
                let (mut random, mut tally) = (random_stream(1, trial), Tally::default());
                let win_chance = expected_score(elo) - 0.2;
                let mut game = || match random.random::<f64>() {
                    roll if roll < win_chance => 2,
                    roll => u8::from(roll < win_chance + 0.4),
                };
                loop {
                    tally.add_pair([game(), game()]);
                    if let Some(decision) = sprt.decision(&tally) {
                        return decision;
                    }
                }
            };
            (0..1000).filter(passed).count()
        };
        assert!((25..=75).contains(&passes(0.0)));
        assert!((925..=975).contains(&passes(20.0)));
    }
}
