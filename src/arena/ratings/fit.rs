//! The Bradley-Terry model, with a draw as half a win, fitted by Newton's method.

use std::f64::consts::LN_10;

use super::results::Pairing;
use crate::arena::tally::CONFIDENCE_95;

/// Strengths are natural logarithms of the odds.
const ELO_PER_UNIT: f64 = 400.0 / LN_10;
/// Error bars take time and memory that grow with the square of a group's size.
pub const MOST_WITH_MARGINS: usize = 2000;

pub struct Fit<'a> {
    pairings: &'a [Pairing],
    strengths: Vec<f64>,
}

impl<'a> Fit<'a> {
    /// The players must form one group, or there is no maximum.
    pub fn new(players: usize, pairings: &'a [Pairing]) -> Self {
        let mut fit = Self { pairings, strengths: vec![0.0; players] };
        for _ in 0..200 {
            let step = fit.information().solve(fit.gradient());
            let change = |pairing: &Pairing| difference(&step, pairing.players).abs();
            let largest = pairings.iter().map(change).fold(0.0, f64::max);
            if largest < 1e-8 {
                break;
            }
            // A long step is shortened, since it could overshoot.
            add_scaled(&mut fit.strengths, largest.ln_1p() / largest, &step);
        }
        centre(&mut fit.strengths);
        fit
    }

    /// Against the average.
    pub fn elo(&self, player: usize) -> f64 {
        ELO_PER_UNIT * self.strengths[player]
    }

    /// Half of each 95% interval, against the anchor or else the average. This is the sandwich
    /// estimator: it takes the variance from the results, since draws and paired openings make
    /// that smaller than the model's.
    pub fn margins(&self, anchor: Option<usize>) -> Option<Vec<f64>> {
        let count = Some(self.strengths.len()).filter(|&count| count <= MOST_WITH_MARGINS)?;
        let information = self.information();
        let unit = |player| (0..count).map(|it| f64::from(it == player)).collect();
        let inverse: Vec<Vec<f64>> =
            (0..count).map(|player| information.solve(unit(player))).collect();
        // How far a point in this pairing moves a player's strength.
        let influence = |player: usize, it: &Pairing| difference(&inverse[player], it.players);
        let variance = |pairing: &Pairing| {
            let (expected, [a, b]) = (self.expected_score(pairing), pairing.players);
            let leverage = influence(a, pairing) - influence(b, pairing);
            // The fit absorbs a share of each residual, for which the model's variance stands in.
            // That keeps a few equal results from looking like certainty.
            let share = |(count, games, points): (f64, f64, f64)| {
                let modelled = games * expected * (1.0 - expected);
                count * ((points - games * expected).powi(2) + leverage * modelled.powi(2))
            };
            pairing.samples().map(share).sum()
        };
        let variances: Vec<f64> = self.pairings.iter().map(variance).collect();
        let margin = |player| {
            let share = |(pairing, variance): (&Pairing, &f64)| {
                let anchors = anchor.map_or(0.0, |anchor| influence(anchor, pairing));
                variance * (influence(player, pairing) - anchors).powi(2)
            };
            let total: f64 = self.pairings.iter().zip(&variances).map(share).sum();
            CONFIDENCE_95 * ELO_PER_UNIT * total.abs().sqrt()
        };
        Some((0..count).map(margin).collect())
    }

    /// Of the pairing's first player.
    fn expected_score(&self, pairing: &Pairing) -> f64 {
        1.0 / (1.0 + (-difference(&self.strengths, pairing.players)).exp())
    }

    /// Each player's points, less those expected.
    fn gradient(&self) -> Vec<f64> {
        let mut gradient = vec![0.0; self.strengths.len()];
        for pairing in self.pairings {
            let [points, conceded] = pairing.points();
            let surplus = points - (points + conceded) * self.expected_score(pairing);
            gradient[pairing.players[0]] += surplus;
            gradient[pairing.players[1]] -= surplus;
        }
        gradient
    }

    fn information(&self) -> Information {
        let (mut weights, mut diagonal) = (Vec::new(), vec![0.0; self.strengths.len()]);
        for pairing in self.pairings {
            let expected = self.expected_score(pairing);
            let weight = pairing.points().iter().sum::<f64>() * expected * (1.0 - expected);
            pairing.players.iter().for_each(|&player| diagonal[player] += weight);
            weights.push((pairing.players, weight));
        }
        Information { weights, diagonal }
    }
}

/// The Fisher information. It is kept as a weight for each pairing, since most players of a large
/// file have never met.
struct Information {
    weights: Vec<([usize; 2], f64)>,
    diagonal: Vec<f64>,
}

impl Information {
    fn times(&self, vector: &[f64]) -> Vec<f64> {
        let mut product = vec![0.0; vector.len()];
        for &([a, b], weight) in &self.weights {
            let flow = weight * (vector[a] - vector[b]);
            product[a] += flow;
            product[b] -= flow;
        }
        product
    }

    /// By conjugate gradients, scaled by the diagonal. Only differences are determined.
    fn solve(&self, mut residual: Vec<f64>) -> Vec<f64> {
        let count = residual.len();
        let (mut solution, mut direction) = (vec![0.0; count], vec![0.0; count]);
        let (mut first_size, mut last_size) = (None, f64::INFINITY);
        for _ in 0..10 * (count - 1) {
            centre(&mut residual);
            let mut scaled: Vec<f64> =
                residual.iter().zip(&self.diagonal).map(|(a, b)| a / b).collect();
            let size = dot(&residual, &scaled);
            if size <= 1e-16 * *first_size.get_or_insert(size) {
                break;
            }
            add_scaled(&mut scaled, size / last_size, &direction);
            (direction, last_size) = (scaled, size);
            let change = self.times(&direction);
            let length = size / dot(&direction, &change);
            if !length.is_finite() {
                break;
            }
            add_scaled(&mut solution, length, &direction);
            add_scaled(&mut residual, -length, &change);
        }
        solution
    }
}

fn difference(values: &[f64], [a, b]: [usize; 2]) -> f64 {
    values[a] - values[b]
}

fn dot(first: &[f64], second: &[f64]) -> f64 {
    first.iter().zip(second).map(|(a, b)| a * b).sum()
}

fn add_scaled(sum: &mut [f64], factor: f64, added: &[f64]) {
    sum.iter_mut().zip(added).for_each(|(sum, added)| *sum += factor * added);
}

fn centre(values: &mut [f64]) {
    let mean = values.iter().sum::<f64>() / values.len() as f64;
    values.iter_mut().for_each(|value| *value -= mean);
}
