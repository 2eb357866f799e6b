use std::sync::Arc;

use super::*;
use crate::nnue::policy::LOGIT_ONE;
use crate::nnue::tests::{VERSION_3, frozen};
use crate::support::progress::Silent;
use crate::train::PolicyTraining;

fn training(games: u64, threads: usize) -> PolicyTraining {
    PolicyTraining { games, soft_nodes: 1000, seed: 3, threads }
}

fn examples(network: &Network, games: u64) -> Vec<Example> {
    let unseen = PolicyTraining { seed: 4, ..training(games, 2) };
    unseen.examples(&Arc::new(network.clone()), 0..games, &Silent).unwrap()
}

/// Adds to the gradient too.
fn losses(learner: &mut Learner, examples: &[Example]) -> Losses {
    let mut losses = Losses::default();
    examples.iter().for_each(|example| learner.add_gradient(example, &mut losses));
    losses
}

#[test]
fn the_gradient_is_the_slope_of_the_loss() {
    fn weights(learner: &mut Learner, part: usize) -> &mut Weights {
        learner.tensors.get_mut(part).unwrap_or(&mut learner.context)
    }
    const STEP: f32 = 0.01;
    let network = Network::from_bytes(VERSION_3).unwrap();
    let (mut learner, examples) = (Learner::new(&network, 1), examples(&network, 1));
    losses(&mut learner, &examples);
    let gradients = [0, 1, 2, 3, 4].map(|part| weights(&mut learner, part).gradient.clone());
    for (part, gradient) in gradients.into_iter().enumerate() {
        let mut places = Vec::from_iter(0..gradient.len());
        places.sort_by(|&one, &other| gradient[other].abs().total_cmp(&gradient[one].abs()));
        for place in [places[0], places[3], places[9]] {
            let [above, below, _] = [STEP, -2.0 * STEP, STEP].map(|step| {
                weights(&mut learner, part).values[place] += step;
                losses(&mut learner, &examples)[..2].iter().sum::<f64>()
            });
            let slope = (above - below) as f32 / (2.0 * STEP);
            assert!((slope / gradient[place] - 1.0).abs() < 0.02, "{part} {place}: {slope}");
        }
    }
}

#[test]
fn the_trainer_and_the_engine_give_a_move_the_same_logit() {
    let network = Network::from_bytes(VERSION_3).unwrap();
    let (learner, simd, mut largest_by_head) = (Learner::new(&network, 1), Simd::fastest(), 0.0);
    assert!(network.with_policy(&learner.policy()) == network);
    for example in examples(&network, 2) {
        let Lesson { position, lead, labels, .. } = &example.lesson;
        for label in labels {
            let (cells, vectors) =
                inputs(simd, &Tactics::new(simd, position, *lead), &example.lesson, label);
            let [by_tables, by_head] = learner.logits(cells, vectors, &learner.project(&example));
            let engines =
                f32::from(network.rate(simd, position, *lead, label.mv)) / LOGIT_ONE as f32;
            assert!((by_tables + by_head - engines).abs() < 0.015, "{position} {:?}", label.mv);
            largest_by_head = by_head.abs().max(largest_by_head);
        }
    }
    assert!(largest_by_head > 0.3, "{largest_by_head}");
}

#[test]
fn threads_change_nothing_and_neither_does_the_evaluation_change() {
    let [alone, shared] =
        [1, 3].map(|threads| training(9, threads).teach(&frozen(), &Silent).unwrap());
    assert!(alone == shared && alone.policy().has_head());
    assert!(alone == frozen().with_policy(alone.policy()));
}

#[test]
fn a_taught_network_rates_higher_the_moves_that_beat_alpha_in_unseen_games() {
    let examples = examples(&frozen(), 12);
    let share_of_pairs_in_order = |network: &Network| {
        let (mut right, mut all) = (0.0, 0.0);
        for Lesson { position, lead, labels, .. } in examples.iter().map(|it| &it.lesson) {
            let [earlier @ .., Label { mv, beats_alpha: true, .. }] = &labels[..] else { continue };
            let rate = |mv| network.rate(Simd::fastest(), position, *lead, mv);
            for failure in earlier {
                right += f64::from((rate(*mv) - rate(failure.mv)).signum() + 1) / 2.0;
                all += 1.0;
            }
        }
        right / all
    };
    let taught = training(160, 2).teach(&frozen(), &Silent).unwrap();
    let [before, after] = [&frozen(), &taught].map(share_of_pairs_in_order);
    assert!(after > before + 0.08, "{before} {after}");
}
