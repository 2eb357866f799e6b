//! The Bradley-Terry model, with a draw as half a win, fitted by Newton's method.

use std::f64::consts::LN_10;

use super::information::{Information, add_scaled, centre};
use super::results::Pairing;
use crate::arena::tally::CONFIDENCE_95;

/// Strengths are natural logarithms of the odds.
const ELO_PER_UNIT: f64 = 400.0 / LN_10;
/// Error bars take time and memory that grow with the square of a group's size.
pub const MOST_WITH_MARGINS: usize = 2000;

/// A player whose rating is given.
#[derive(Clone, Copy, Debug)]
pub struct Anchor {
    pub player: usize,
    pub elo: f64,
}

pub struct Fit<'a> {
    pairings: &'a [Pairing],
    anchors: Vec<usize>,
    strengths: Vec<f64>,
}

impl<'a> Fit<'a> {
    /// The players must form one group, or there is no maximum.
    pub fn new(players: usize, pairings: &'a [Pairing], anchors: &[Anchor]) -> Self {
        let mut strengths = vec![anchors.first().map_or(0.0, |it| it.elo / ELO_PER_UNIT); players];
        anchors.iter().for_each(|anchor| strengths[anchor.player] = anchor.elo / ELO_PER_UNIT);
        let mut fit =
            Self { pairings, anchors: anchors.iter().map(|it| it.player).collect(), strengths };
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
        if anchors.is_empty() {
            centre(&mut fit.strengths);
        }
        fit
    }

    pub fn elo(&self, player: usize) -> f64 {
        ELO_PER_UNIT * self.strengths[player]
    }

    /// Half of each 95% interval, against the anchors or else the average. This is the sandwich
    /// estimator: it takes the variance from the results, since draws and paired openings make
    /// that smaller than the model's.
    pub fn margins(&self) -> Option<Vec<f64>> {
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
                variance * influence(player, pairing).powi(2)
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

    fn information(&self) -> Information<'_> {
        let weigh = |pairing: &Pairing| {
            // Anchors that are far apart must not leave a weight of zero.
            let expected = self.expected_score(pairing).clamp(1e-9, 1.0 - 1e-9);
            (pairing.players, pairing.points().iter().sum::<f64>() * expected * (1.0 - expected))
        };
        Information::new(
            self.strengths.len(),
            self.pairings.iter().map(weigh).collect(),
            &self.anchors,
        )
    }
}

fn difference(values: &[f64], [a, b]: [usize; 2]) -> f64 {
    values[a] - values[b]
}
