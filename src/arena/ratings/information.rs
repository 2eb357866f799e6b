//! The Fisher information of the ratings, and solving with it.
//!
//! It is kept as a weight for each pairing, since most players of a large file have never met.
//! Conjugate gradients need few steps where all are near each other, but one for each link of a
//! chain, as on a ladder. So the pairings along chains are solved exactly, as the preconditioner.

/// Pairings count as links of a chain if their players are at most this far apart in `order`.
const BAND: usize = 8;

pub struct Information<'a> {
    weights: Vec<([usize; 2], f64)>,
    anchors: &'a [usize],
    /// The players, breadth first.
    order: Vec<usize>,
    /// The Cholesky factor of the links: for each row, the diagonal and then the cells to its left.
    factor: Vec<[f64; BAND + 1]>,
}

impl<'a> Information<'a> {
    pub fn new(players: usize, weights: Vec<([usize; 2], f64)>, anchors: &'a [usize]) -> Self {
        let (order, mut rows) = (breadth_first(players, &weights), vec![0; players]);
        order.iter().enumerate().for_each(|(row, &player)| rows[player] = row);
        let mut factor = vec![[0.0; BAND + 1]; players];
        for &(pair, weight) in &weights {
            let [a, b] = pair.map(|player| rows[player]);
            factor[a][0] += weight;
            factor[b][0] += weight;
            if a.abs_diff(b) <= BAND && !pair.iter().any(|player| anchors.contains(player)) {
                factor[a.max(b)][a.abs_diff(b)] = -weight;
            }
        }
        // Only differences are determined, unless somebody is held in place.
        for &held in if anchors.is_empty() { &order[..1] } else { anchors } {
            factor[rows[held]][0] += 1.0;
        }
        for row in 0..players {
            for left in (0..=BAND.min(row)).rev() {
                let (own, above) = (factor[row], factor[row - left]);
                let rest = own[left] - dot(&own[left + 1..], &above[1..]);
                factor[row][left] = if left == 0 { rest.sqrt() } else { rest / above[0] };
            }
        }
        Self { weights, anchors, order, factor }
    }

    /// The anchors' part of the solution is zero. Without any, only differences mean anything.
    pub fn solve(&self, mut residual: Vec<f64>) -> Vec<f64> {
        let count = residual.len();
        let (mut solution, mut direction) = (vec![0.0; count], vec![0.0; count]);
        let (mut first_size, mut last_size) = (None, f64::INFINITY);
        for _ in 0..10 * count {
            self.anchors.iter().for_each(|&anchor| residual[anchor] = 0.0);
            if self.anchors.is_empty() {
                centre(&mut residual);
            }
            let mut guess = self.solve_links(&residual);
            let size = dot(&residual, &guess);
            if size <= 1e-16 * *first_size.get_or_insert(size) {
                break;
            }
            add_scaled(&mut guess, size / last_size, &direction);
            (direction, last_size) = (guess, size);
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

    fn times(&self, vector: &[f64]) -> Vec<f64> {
        let mut product = vec![0.0; vector.len()];
        for &([a, b], weight) in &self.weights {
            let flow = weight * (vector[a] - vector[b]);
            product[a] += flow;
            product[b] -= flow;
        }
        product
    }

    fn solve_links(&self, residual: &[f64]) -> Vec<f64> {
        // Zeros in front spare the first rows a special case.
        let mut values = vec![0.0; BAND];
        for (cells, &player) in self.factor.iter().zip(&self.order) {
            let known: f64 = (1..=BAND).rev().map(|it| cells[it] * values[values.len() - it]).sum();
            values.push((residual[player] - known) / cells[0]);
        }
        let mut solution = vec![0.0; residual.len()];
        for (row, cells) in self.factor.iter().enumerate().rev() {
            let value = values[BAND + row] / cells[0];
            (1..=BAND).for_each(|left| values[BAND + row - left] -= cells[left] * value);
            solution[self.order[row]] = value;
        }
        solution
    }
}

/// Players who have met come near each other, as far as the pairings allow.
fn breadth_first(players: usize, weights: &[([usize; 2], f64)]) -> Vec<usize> {
    let mut opponents = vec![Vec::new(); players];
    for &([a, b], _) in weights {
        opponents[a].push(b);
        opponents[b].push(a);
    }
    let (mut order, mut is_listed, mut done) = (Vec::new(), vec![false; players], 0);
    let mut is_new = |player: &usize| !std::mem::replace(&mut is_listed[*player], true);
    for start in 0..players {
        order.extend(Some(start).filter(&mut is_new));
        while let Some(&player) = order.get(done) {
            order.extend(opponents[player].iter().copied().filter(&mut is_new));
            done += 1;
        }
    }
    order
}

fn dot(first: &[f64], second: &[f64]) -> f64 {
    first.iter().zip(second).map(|(a, b)| a * b).sum()
}

pub fn add_scaled(sum: &mut [f64], factor: f64, added: &[f64]) {
    sum.iter_mut().zip(added).for_each(|(sum, added)| *sum += factor * added);
}

pub fn centre(values: &mut [f64]) {
    let mean = values.iter().sum::<f64>() / values.len() as f64;
    values.iter_mut().for_each(|value| *value -= mean);
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_chain_or_a_ring_in_any_order_is_solved_in_one_step() {
        let player = |place: usize| place * 37 % 1000;
        for links in [999, 1000] {
            let weights =
                (0..links).map(|it| ([player(it), player(it + 1)], 0.5 + (it % 3) as f64));
            let information = Information::new(1000, weights.collect(), &[]);
            let mut residual = vec![0.0; 1000];
            (residual[5], residual[800]) = (1.0, -1.0);
            let back = information.times(&information.solve_links(&residual));
            assert!(back.iter().zip(residual).all(|(a, b)| (a - b).abs() < 1e-8));
        }
    }
}
