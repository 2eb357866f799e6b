//! Simultaneous perturbation stochastic approximation (SPSA), with OpenBench's schedule, so that
//! a parameter's line means the same here as there.

use std::collections::VecDeque;

use rand::RngExt;

use super::parameters::{Parameter, Parameters};
use crate::support::random::{Random, random_stream};

/// The powers at which the steps and the nudges shrink.
const ALPHA: f64 = 0.602;
const GAMMA: f64 = 0.101;
/// The steps shrink as if this share of the run had been played before it.
const STABILITY_SHARE: f64 = 0.1;
const CHANGES_SHOWN: usize = 12;

/// The options for one pair of games.
#[derive(Clone)]
pub struct Trial {
    pub number: u64,
    /// With the nudges added, and with them taken away.
    pub options: [Vec<(String, String)>; 2],
    /// How far each parameter moves for each game that the first side wins more than it loses.
    steps: Vec<f64>,
}

pub struct Spsa {
    start: Parameters,
    values: Vec<f64>,
    pairs: u64,
    seed: u64,
    pairs_done: u64,
    planned: VecDeque<Trial>,
}

impl Spsa {
    /// A trial is planned this many pairs before its turn, however many are played at once. So
    /// neither the cores nor a break change the run.
    pub const LEAD: u64 = 64;

    pub fn new(start: Parameters, pairs: u64, seed: u64) -> Self {
        let values = start.0.iter().map(|parameter| parameter.value).collect();
        let mut spsa = Self { start, values, pairs, seed, pairs_done: 0, planned: VecDeque::new() };
        (0..Self::LEAD).for_each(|number| spsa.plan(number));
        spsa
    }

    pub fn pairs_done(&self) -> u64 {
        self.pairs_done
    }

    /// The trials whose results are due, in order.
    pub fn planned(&self) -> impl Iterator<Item = &Trial> {
        self.planned.iter()
    }

    /// Takes the first side's half points in the first planned trial.
    pub fn learn(&mut self, half_points: u8) {
        let Some(trial) = self.planned.pop_front() else { return };
        let lead = f64::from(half_points) - 2.0;
        for ((value, step), it) in self.values.iter_mut().zip(trial.steps).zip(&self.start.0) {
            *value = (*value + lead * step).clamp(it.min, it.max);
        }
        self.pairs_done += 1;
        self.plan(trial.number + Self::LEAD);
    }

    /// With their present values.
    pub fn parameters(&self) -> Parameters {
        let moved = |(start, &value): (&Parameter, _)| Parameter { value, ..start.clone() };
        Parameters(self.start.0.iter().zip(&self.values).map(moved).collect())
    }

    /// A line for each of the parameters that have moved by the most nudges.
    pub fn largest_changes(&self) -> String {
        let mut changes = Vec::from_iter(self.start.0.iter().zip(&self.values));
        let nudges =
            |&(start, value): &(&Parameter, &f64)| (value - start.value).abs() / start.nudge;
        changes.sort_by(|one, other| nudges(other).total_cmp(&nudges(one)));
        let line = |&(start, &value): &(&Parameter, &f64)| {
            format!("{}: {} to {}", start.name, start.spelt(start.value), start.spelt(value))
        };
        Vec::from_iter(changes.iter().take(CHANGES_SHOWN).map(line)).join("\n")
    }

    fn plan(&mut self, number: u64) {
        if number >= self.pairs {
            return;
        }
        let (now, end) = ((number + 1) as f64, self.pairs as f64);
        let nudge_factor = (end / now).powf(GAMMA);
        let step_factor =
            ((STABILITY_SHARE * end + end) / (STABILITY_SHARE * end + now)).powf(ALPHA);
        // The openings use the seed itself.
        let mut random = random_stream(!self.seed, number);
        let mut trial = Trial { number, options: Default::default(), steps: Vec::new() };
        for (parameter, &value) in self.start.0.iter().zip(&self.values) {
            let nudge = nudge(parameter, nudge_factor, &mut random);
            // Rounding at random lets a fraction count, as a share of the games.
            let dither = if parameter.is_integer { random.random_range(-0.5..0.5) } else { 0.0 };
            for (options, nudged) in trial.options.iter_mut().zip([value + nudge, value - nudge]) {
                let nudged = (nudged + dither).clamp(parameter.min, parameter.max);
                options.push((parameter.name.clone(), parameter.spelt(nudged)));
            }
            trial.steps.push(parameter.rate * parameter.nudge.powi(2) * step_factor / nudge);
        }
        self.planned.push_back(trial);
    }
}

/// Up or down at random. An integer's two sides always differ.
fn nudge(parameter: &Parameter, factor: f64, random: &mut Random) -> f64 {
    let size = (parameter.nudge * factor).max(if parameter.is_integer { 0.5 } else { 0.0 });
    if random.random() { size } else { -size }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::arena::tally::expected_score;
    use crate::arena::tally::tests::random_game;

    fn values(trial: &Trial, side: usize) -> Vec<f64> {
        trial.options[side].iter().map(|(_, value)| value.parse().unwrap()).collect()
    }

    #[test]
    fn the_last_pair_has_the_lines_nudge_and_rate() {
        let mut spsa = Spsa::new("x, float, 10, 0, 20, 2, 0.01".parse().unwrap(), 1000, 1);
        let first = spsa.planned[0].clone();
        assert!(((values(&first, 0)[0] - 10.0).abs() - 2.0 * 1000_f64.powf(0.101)).abs() < 1e-4);
        (0..999).for_each(|_| spsa.learn(2));
        let winner = values(&spsa.planned[0], 0)[0];
        spsa.learn(4);
        assert!(winner == 8.0 || winner == 12.0);
        assert!((spsa.values[0] - (10.0 + 2.0 * 0.01 * (winner - 10.0))).abs() < 1e-9);
        assert_eq!((spsa.pairs_done(), spsa.planned().count()), (1000, 0));
    }

    #[test]
    fn wrong_values_come_back_and_no_trial_leaves_its_range() {
        let lines = "far, int, 90, 0, 100, 8, 0.01\nsmall, int, 0, 0, 5, 0.3, 0.01\n\
                     right, float, 0.5, 0, 1, 0.1, 0.01";
        let elo = |it: Vec<f64>| {
            assert!(it.iter().zip([100.0, 5.0, 1.0]).all(|(it, max)| (0.0..=max).contains(it)));
            -0.05 * (it[0] - 30.0).powi(2)
                - 20.0 * (it[1] - 3.0).powi(2)
                - 500.0 * (it[2] - 0.5).powi(2)
        };
        let (mut spsa, mut random) =
            (Spsa::new(lines.parse().unwrap(), 4000, 3), random_stream(4, 0));
        while let Some(trial) = spsa.planned.front() {
            let score = expected_score(elo(values(trial, 0)) - elo(values(trial, 1)));
            spsa.learn(random_game(score, 0.3, &mut random) + random_game(score, 0.3, &mut random));
        }
        let [far, small, right] = spsa.values[..] else { unreachable!() };
        assert!((far - 30.0).abs() < 8.0 && (small - 3.0).abs() < 0.7 && (right - 0.5).abs() < 0.1);
        assert!(spsa.largest_changes().lines().last().unwrap().starts_with("right: 0.5 to 0."));
    }
}
