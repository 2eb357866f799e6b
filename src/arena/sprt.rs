//! The sequential probability ratio test (SPRT), on pairs of games.

use std::f64::consts::{LN_10, SQRT_2};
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

/// The chances of a pair's 0 to 4 half points.
type Chances = [f64; 5];

const SCORES: [f64; 5] = [0.0, 0.25, 0.5, 0.75, 1.0];

/// A test of `elo1` against `elo0`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Sprt {
    pub elo0: f64,
    pub elo1: f64,
    pub model: EloModel,
    /// How often it may pass when `elo0` is true, and fail when `elo1` is.
    pub error_rates: [f64; 2],
}

impl Sprt {
    pub const USUAL_ERROR_RATE: f64 = 0.05;

    /// The generalised log-likelihood ratio (LLR): each hypothesis has the chances that fit the
    /// results best among all with its Elo.
    pub fn log_likelihood_ratio(self, tally: &Tally) -> f64 {
        // A result that has not come yet must stay possible.
        let counts = tally.pairs.map(|count| (count as f64).max(1e-3));
        let seen = counts.map(|count| count / counts.iter().sum::<f64>());
        let [low, high] = [self.elo0, self.elo1].map(|elo| self.best_fit(seen, elo));
        (0..5).map(|it| tally.pairs[it] as f64 * (high[it] / low[it]).ln()).sum()
    }

    /// `Some(true)` once `elo1` is accepted, `Some(false)` once `elo0` is.
    pub fn decision(self, tally: &Tally) -> Option<bool> {
        let ([lower, upper], ratio) = (self.bounds(), self.log_likelihood_ratio(tally));
        (ratio <= lower || ratio >= upper).then_some(ratio >= upper)
    }

    fn bounds(self) -> [f64; 2] {
        let [alpha, beta] = self.error_rates;
        [(beta / (1.0 - alpha)).ln(), ((1.0 - beta) / alpha).ln()]
    }

    fn best_fit(self, seen: Chances, elo: f64) -> Chances {
        if self.model == EloModel::Logistic || elo == 0.0 {
            return nearest_with_zero_mean(seen, SCORES.map(|score| score - expected_score(elo)));
        }
        // A pair's standard deviation is that of a game over the root of 2.
        let deviations = elo * LN_10 / 800.0 * SQRT_2;
        // So far from a half, a mean near 3/4 and a mean near 1 can each be a local best.
        let leads: &[f64] = if deviations.abs() > 1.0 { &[0.25, 0.49] } else { &[0.25] };
        let fits = leads.iter().map(|lead| nearest_so_far_off(seen, deviations, *lead));
        let likelihood = |fit: &Chances| (0..5).map(|it| seen[it] * fit[it].ln()).sum::<f64>();
        fits.max_by(|one, other| likelihood(one).total_cmp(&likelihood(other))).unwrap_or(seen)
    }
}

/// The chances that make `seen` likeliest, among those whose mean is so many standard deviations
/// from a half. That deviation depends on the chances, so it is replaced by its tangent again and
/// again, first at a mean of at most `lead` from a half.
fn nearest_so_far_off(seen: Chances, deviations: f64, lead: f64) -> Chances {
    let first = lead / deviations.abs().max(1.0);
    let (mut chances, mut mean, mut variance) = (seen, 0.5 + deviations * first, first * first);
    for _ in 0..30 {
        let tangent = |score: f64| (variance + (score - mean).powi(2)) / (2.0 * variance.sqrt());
        let values = SCORES.map(|score| score - 0.5 - deviations * tangent(score));
        let old = std::mem::replace(&mut chances, nearest_with_zero_mean(seen, values));
        (mean, variance) = moments(chances);
        if old.iter().zip(chances).all(|(old, new)| (old - new).abs() < 1e-7) {
            break;
        }
    }
    chances
}

/// The chances that make `seen` likeliest, among those that give the values a mean of zero. They
/// are `seen / (1 + x * value)`, and Newton's method finds x, with bisection as its guard.
fn nearest_with_zero_mean(seen: Chances, values: [f64; 5]) -> Chances {
    let extreme = |pick: fn(f64, f64) -> f64| values.into_iter().fold(0.0, pick);
    let (mut low, mut high) =
        (-1.0 / extreme(f64::max).max(1e-9), -1.0 / extreme(f64::min).min(-1e-9));
    let mut x = 0.0;
    for _ in 0..200 {
        let terms = values.map(|value| value / (1.0 + x * value));
        let moment = |power| (0..5).map(|it| seen[it] * terms[it].powi(power)).sum::<f64>();
        let mean = moment(1);
        if mean.abs() < 1e-10 {
            break;
        }
        *if mean > 0.0 { &mut low } else { &mut high } = x;
        x = Some(x + mean / moment(2))
            .filter(|x| low < *x && *x < high)
            .unwrap_or((low + high) / 2.0);
    }
    let chances: Chances = std::array::from_fn(|it| seen[it] / (1.0 + x * values[it]));
    chances.map(|chance| chance / chances.iter().sum::<f64>())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::arena::tally::tests::random_game;
    use crate::support::random::random_stream;

    const MODELS: [EloModel; 2] = [EloModel::Logistic, EloModel::Normalized];

    fn test(elo1: f64, model: EloModel) -> Sprt {
        Sprt { elo0: 0.0, elo1, model, error_rates: [Sprt::USUAL_ERROR_RATE; 2] }
    }

    #[test]
    fn the_ratio_matches_a_worked_example_in_both_models() {
        let tally = Tally { games: [0; 3], pairs: [20, 230, 480, 260, 30] };
        let ratios = MODELS.map(|model| test(15.0, model).log_likelihood_ratio(&tally));
        assert!((ratios[0] - 0.76).abs() < 0.01 && (ratios[1] - 1.82).abs() < 0.01, "{ratios:?}");
    }

    #[test]
    fn a_lopsided_match_is_decided_soon_and_later_with_smaller_error_rates() {
        let (tally, sprt) =
            (Tally { games: [0; 3], pairs: [0, 0, 3, 13, 144] }, test(5.0, EloModel::Normalized));
        assert_eq!(sprt.decision(&tally), Some(true), "{}", sprt.log_likelihood_ratio(&tally));
        assert_eq!(Sprt { error_rates: [0.01, 0.05], ..sprt }.decision(&tally), None);
    }

    #[test]
    fn the_ratio_is_a_number_of_the_right_sign_for_any_bounds_and_one_sided_results() {
        for (model, elo1) in
            MODELS.into_iter().flat_map(|it| [0.1, 30.0, 400.0, 1000.0].map(|elo| (it, elo)))
        {
            let ratio =
                |pairs| test(elo1, model).log_likelihood_ratio(&Tally { games: [0; 3], pairs });
            assert!(
                ratio([0, 0, 0, 0, 90]) > 0.0 && ratio([90, 0, 0, 0, 0]) < 0.0,
                "{model} {elo1}"
            );
            assert!(ratio([0; 5]) == 0.0 && ratio([0, 0, 90, 0, 0]).is_finite(), "{model} {elo1}");
        }
    }

    #[test]
    fn one_won_pair_decides_nothing() {
        let tally = Tally { games: [0, 0, 2], pairs: [0, 0, 0, 0, 1] };
        assert_eq!(MODELS.map(|model| test(200.0, model).decision(&tally)), [None; 2]);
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
                while let room @ 0.0.. = sprt.bounds()[1] - sprt.log_likelihood_ratio(&tally).abs()
                {
                    // No pair moves the ratio by a twentieth of the bound in Elo.
                    for _ in 0..=(20.0 * room / sprt.elo1) as u32 {
                        tally.add_pair([(); 2].map(|()| random_game(score, draws, &mut random)));
                    }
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
                let rates = error_rates(test(elo1, model), draws, trials);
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
