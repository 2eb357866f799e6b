//! Accuracy by the formulas that Lichess publishes, so that players can compare the two.

/// Of one move.
#[derive(Clone, Copy, Debug, Default)]
pub struct Accuracy {
    percent: f64,
    /// A move counts for more where the game swings.
    weight: f64,
}

/// `chances` are White's, at the start and after each move. `by_white` says who made each move.
pub fn of_moves(chances: &[f64], by_white: impl Iterator<Item = bool>) -> Vec<Accuracy> {
    let width = (chances.len().saturating_sub(1) / 10).clamp(2, 8);
    let of_move = |(index, is_white): (usize, bool)| {
        let gain = chances[index + 1] - chances[index];
        let loss = if is_white { -gain } else { gain };
        let window = &chances[(index + 2).saturating_sub(width)..][..width];
        Accuracy {
            percent: (103.1668 * (-0.04354 * loss).exp() - 2.1669).clamp(0.0, 100.0),
            weight: standard_deviation(window).clamp(0.5, 12.0),
        }
    };
    by_white.enumerate().map(of_move).collect()
}

/// Of one side's moves in one game, in percent. There must be a move.
pub fn of_game(moves: &[Accuracy]) -> f64 {
    let sum = |term: fn(&Accuracy) -> f64| moves.iter().map(term).sum::<f64>();
    let weighted_mean = sum(|it| it.percent * it.weight) / sum(|it| it.weight);
    let harmonic_mean = moves.len() as f64 / sum(|it| it.percent.max(1.0).recip());
    (weighted_mean + harmonic_mean) / 2.0
}

fn standard_deviation(numbers: &[f64]) -> f64 {
    let count = numbers.len() as f64;
    let mean = numbers.iter().sum::<f64>() / count;
    (numbers.iter().map(|it| (it - mean).powi(2)).sum::<f64>() / count).sqrt()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn one_blunder_among_good_moves_counts_as_the_formulas_say() {
        let moves = of_moves(&[50.0, 50.0, 52.0, 22.0, 22.0], (0..4).map(|ply| ply % 2 == 0));
        // White has 100 at weight 0.5, and 25.78 at 12. Black has 92.40 at 1, and 100 at 0.5.
        let [white, black] = [0, 1].map(|side| of_game(&[moves[side], moves[side + 2]]));
        assert!((white - 34.87).abs() < 0.01 && (black - 95.49).abs() < 0.01, "{white} {black}");
    }
}
