//! Fitting the chances of a win, a draw and a loss to recorded games.

use std::collections::BTreeMap;
use std::path::PathBuf;

use super::{TrainError, games};
use crate::search::wdl::WinModel;
use crate::support::progress::Progress;

/// Values are counted in steps of this, and only up to the limit, where games get adjudicated.
const VALUE_STEP: i32 = 8;
const VALUE_LIMIT: i32 = 1200;
const PHASE_STEPS: f64 = 16.0;

/// By value and phase: how many such positions were won, drawn and lost.
type Counts = BTreeMap<(i32, u8), [f64; 3]>;

pub fn fit_win_model(files: &[PathBuf], progress: &dyn Progress) -> Result<WinModel, TrainError> {
    let mut counts = Counts::new();
    for path in files {
        games::read(path, progress, |game| {
            for (position, &(_, value)) in game.positions().iter().zip(&game.moves) {
                if i32::from(value).abs() > VALUE_LIMIT {
                    continue;
                }
                let phase = (WinModel::phase(position) * PHASE_STEPS).round() as u8;
                let value = (f64::from(value) / f64::from(VALUE_STEP)).round() as i32 * VALUE_STEP;
                counts.entry((value, phase)).or_default()
                    [usize::from(game.verdict.half_points(!position.side_to_move()))] += 1.0;
            }
            Ok(())
        })?;
    }
    if counts.is_empty() { Err(TrainError::NoPositions) } else { Ok(likeliest(&counts)) }
}

/// With four numbers, trying each up and down in ever smaller steps is quick enough.
fn likeliest(counts: &Counts) -> WinModel {
    let model = |[a, b, c, d]: [f64; 4]| WinModel { midpoint: [a, b], spread: [c, d] };
    let mut best = [256.0_f64; 4];
    for step in [64.0, 16.0, 4.0, 1.0] {
        loop {
            let neighbours = (0..8).map(|choice| {
                let mut numbers = best;
                numbers[choice / 2] =
                    (numbers[choice / 2] + [step, -step][choice % 2]).clamp(1.0, 5000.0);
                numbers
            });
            let to_beat = log_likelihood(&model(best), counts);
            let Some(better) =
                neighbours.into_iter().find(|&it| log_likelihood(&model(it), counts) > to_beat)
            else {
                break;
            };
            best = better;
        }
    }
    model(best)
}

fn log_likelihood(model: &WinModel, counts: &Counts) -> f64 {
    let of_cell = |(&(value, phase), results): (&(i32, u8), &[f64; 3])| -> f64 {
        let chances = model.chances(value, f64::from(phase) / PHASE_STEPS);
        results.iter().zip(chances).map(|(count, chance)| count * chance.max(1e-9).ln()).sum()
    };
    counts.iter().map(of_cell).sum()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_model_that_made_the_results_is_found_again() {
        let truth = WinModel { midpoint: [300.0, 180.0], spread: [70.0, 130.0] };
        let cells = (-20..=20).flat_map(|step| [0, 8, 16].map(|phase| (step * 40, phase)));
        let found = likeliest(
            &cells
                .map(|(value, phase)| {
                    ((value, phase), truth.chances(value, f64::from(phase) / 16.0))
                })
                .collect(),
        );
        let errors = [found.midpoint, found.spread]
            .concat()
            .into_iter()
            .zip([truth.midpoint, truth.spread].concat());
        assert!(errors.into_iter().all(|(found, truth)| (found - truth).abs() <= 2.0), "{found:?}");
    }
}
