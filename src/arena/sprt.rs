//! The sequential probability ratio test (SPRT), on pairs of games.

use std::f64::consts::LN_10;
use std::fmt;

use super::Tally;
use super::tally::{expected_score, moments};

/// The scale of a test's bounds.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize)]
#[serde(rename_all = "lowercase")]
pub enum EloModel {
    /// The usual Elo, which follows from the score alone.
    Logistic,
    /// The score's distance from 50% in standard deviations of a game, times 800 / ln 10. A test
    /// then takes as many games whatever the share of draws.
    Normalized,
}

impl fmt::Display for EloModel {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Logistic => "logistic",
            Self::Normalized => "normalized",
        })
    }
}

/// A test of `elo1` against `elo0`, with both error rates at 5%.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Sprt {
    pub elo0: f64,
    pub elo1: f64,
    pub model: EloModel,
}

impl Sprt {
    /// ln(0.95 / 0.05)
    const BOUND: f64 = 2.944_439;

    /// The log-likelihood ratio (LLR), in the normal approximation. Each hypothesis has the
    /// variance about its own mean, which keeps a short test from being too sure.
    pub fn log_likelihood_ratio(self, tally: &Tally) -> f64 {
        // A quarter of a pair in every cell keeps a few equal results from looking like certainty.
        let (score, variance) = moments(tally.pairs.map(|count| count as f64 + 0.25));
        let spread = |elo: f64| {
            let expected = match self.model {
                EloModel::Logistic => expected_score(elo),
                EloModel::Normalized => 0.5 + elo * LN_10 / 800.0 * (2.0 * variance).sqrt(),
            };
            variance + (score - expected).powi(2)
        };
        tally.pair_count() as f64 / 2.0 * (spread(self.elo0) / spread(self.elo1)).ln()
    }

    /// `Some(true)` once `elo1` is accepted, `Some(false)` once `elo0` is.
    pub fn decision(self, tally: &Tally) -> Option<bool> {
        let ratio = self.log_likelihood_ratio(tally);
        (ratio.abs() >= Self::BOUND).then_some(ratio > 0.0)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::arena::tally::tests::random_game;
    use crate::support::random::random_stream;

    const MODELS: [EloModel; 2] = [EloModel::Logistic, EloModel::Normalized];

    #[test]
    fn the_ratio_matches_a_worked_example_in_both_models() {
        let tally = Tally { games: [0; 3], pairs: [20, 230, 480, 260, 30] };
        let ratios =
            MODELS.map(|model| Sprt { elo0: 0.0, elo1: 15.0, model }.log_likelihood_ratio(&tally));
        assert!((ratios[0] - 0.76).abs() < 0.01 && (ratios[1] - 1.81).abs() < 0.01, "{ratios:?}");
    }

    #[test]
    fn one_won_pair_decides_nothing() {
        let tally = Tally { games: [0, 0, 2], pairs: [0, 0, 0, 0, 1] };
        assert_eq!(
            MODELS.map(|model| Sprt { elo0: 0.0, elo1: 200.0, model }.decision(&tally)),
            [None; 2]
        );
    }

    /// How often the test is wrong when the truth is its lower bound, and its upper.
    fn error_rates(sprt: Sprt, draws: f64, trials: u32) -> [f64; 2] {
        [(sprt.elo0, true), (sprt.elo1, false)].map(|(elo, wrong)| {
            // A game's variance is (1 - draws) / 4 - (score - 1/2)^2.
            let deviations = elo * LN_10 / 800.0;
            let score = match sprt.model {
                EloModel::Logistic => expected_score(elo),
                EloModel::Normalized => {
                    0.5 + deviations * ((1.0 - draws) / 4.0 / (1.0 + deviations.powi(2))).sqrt()
                }
            };
            let errs = |&trial: &u32| {
                let (mut random, mut tally) = (random_stream(1, trial.into()), Tally::default());
                while sprt.decision(&tally).is_none() {
                    tally.add_pair([(); 2].map(|()| random_game(score, draws, &mut random)));
                }
                sprt.decision(&tally) == Some(wrong)
            };
            (0..trials).filter(errs).count() as f64 / f64::from(trials)
        })
    }

    /// The bound allows for two standard errors of the simulation itself.
    fn check_error_rates(upper_bounds: &[f64], draw_shares: &[f64], trials: u32) {
        let most = 0.05 + 2.0 * (0.05 * 0.95 / f64::from(trials)).sqrt();
        for model in MODELS {
            for (&elo1, &draws) in upper_bounds.iter().zip(draw_shares) {
                let rates = error_rates(Sprt { elo0: 0.0, elo1, model }, draws, trials);
                println!("{model} [0, {elo1}], draws {draws}: {rates:?}");
                assert!(
                    rates.iter().all(|rate| (0.01..=most).contains(rate)),
                    "{model}: {rates:?}"
                );
            }
        }
    }

    #[test]
    fn both_tests_err_at_most_one_time_in_twenty() {
        check_error_rates(&[40.0], &[0.4], 1000);
    }

    #[test]
    #[ignore = "plays 160,000 tests"]
    fn they_do_so_for_any_bounds_and_share_of_draws() {
        check_error_rates(&[15.0, 30.0, 30.0, 100.0], &[0.5, 0.1, 0.8, 0.3], 10_000);
    }
}
