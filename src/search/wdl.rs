//! The WDL model: from the search's values to the chances of a win, a draw and a loss, and to
//! centipawns that mean the same all game.

use super::value;
use crate::chess::{Color, Position};

/// The material of both sides, in pawns, between which the model's numbers move in a line.
const MATERIAL: [i32; 2] = [10, 78];
/// What a won position without a known mate is reported as, less its distance in plies.
const PROVEN_WIN_CENTIPAWNS: i32 = 20_000;

/// Up to here centipawns grow with the value. A larger lead is mostly one that the search has
/// watched grow, so beyond it they grow with its logarithm, in units of `BEND`.
const KNEE: f64 = 300.0;
const BEND: f64 = 400.0;

/// The chance of a win is a logistic function of the value. Each pair of numbers is for the
/// least and the most material.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct WinModel {
    /// The value at which half the games are won.
    pub midpoint: [f64; 2],
    /// The step in value that multiplies the odds of a win by e.
    pub spread: [f64; 2],
}

impl WinModel {
    /// From `spielmann train wdl`; docs/training.md names the games.
    pub const FITTED: Self = Self { midpoint: [396.0, 142.0], spread: [79.0, 60.0] };

    /// From 0 with little material to 1 with all of it.
    pub fn phase(position: &Position) -> f64 {
        let ([least, most], material) =
            (MATERIAL, Color::ALL.map(|color| position.material(color)));
        f64::from((material[0] + material[1]).clamp(least, most) - least) / f64::from(most - least)
    }

    /// The chances of a win, a draw and a loss.
    pub fn chances(&self, value: i32, phase: f64) -> [f64; 3] {
        let (midpoint, spread) = (between(self.midpoint, phase), between(self.spread, phase));
        let win = |value: i32| 1.0 / (1.0 + ((midpoint - f64::from(value)) / spread).exp());
        [win(value), 1.0 - win(value) - win(-value), win(-value)]
    }
}

/// Scaled so that 100 is an even chance of winning.
pub fn centipawns(value: i32, position: &Position) -> i32 {
    if value::is_decisive(value) {
        return value.signum() * (PROVEN_WIN_CENTIPAWNS - (value::TABLEBASE_WIN - value.abs()));
    }
    let midpoint = between(WinModel::FITTED.midpoint, WinModel::phase(position));
    bent(100.0 * f64::from(value) / midpoint, f64::ln_1p).round() as i32
}

/// The value that `centipawns` reports as so many pawns.
pub fn value_of(pawns: f64, position: &Position) -> i32 {
    let midpoint = between(WinModel::FITTED.midpoint, WinModel::phase(position));
    (bent(100.0 * pawns, f64::exp_m1) / 100.0 * midpoint).round() as i32
}

/// Puts what lies beyond the knee through a curve.
fn bent(centipawns: f64, curve: fn(f64) -> f64) -> f64 {
    let excess = (centipawns.abs() - KNEE).max(0.0);
    centipawns + (BEND * curve(excess / BEND) - excess) * centipawns.signum()
}

/// Wins, draws and losses in a thousand games.
pub fn permille(value: i32, position: &Position) -> [u16; 3] {
    let chances = WinModel::FITTED.chances(value, WinModel::phase(position));
    let [wins, _, losses] = chances.map(|chance| (1000.0 * chance).round() as u16);
    [wins, 1000_u16.saturating_sub(wins + losses), losses]
}

pub fn between([low, high]: [f64; 2], phase: f64) -> f64 {
    low + (high - low) * phase
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_clear_lead_is_shown_as_no_more_than_its_pieces_are_worth_and_can_be_read_back() {
        let (start, pawn) = (Position::start(), value_of(1.0, &Position::start()));
        assert!((700..900).contains(&centipawns(14 * pawn, &start)));
        for shown in [-1200, -301, 0, 250, 830] {
            assert_eq!(centipawns(value_of(f64::from(shown) / 100.0, &start), &start), shown);
        }
    }

    #[test]
    fn one_pawn_is_an_even_chance_of_winning_at_any_material() {
        for position in [Position::start(), "4k3/pp6/8/8/8/8/PP6/4K3 w".parse().unwrap()] {
            let value = (0..).find(|&value| centipawns(value, &position) == 100).unwrap();
            let [wins, draws, losses] = permille(value, &position);
            assert!((490..=510).contains(&wins) && wins + draws + losses == 1000);
        }
    }
}
