//! A policy that goes on learning from a run's self-play, and so keeps up with the neurons.

use rand::seq::SliceRandom;

use super::learner::{Example, Learner};
use crate::nnue::Network;
use crate::nnue::policy::Policy;
use crate::support::random::{Random, random_stream};

/// So many examples are shuffled together, since those of one game are much alike.
const ROUND: usize = 1 << 15;
/// The share of the full learning rate that is left in the end.
const LEAST_RATE: f32 = 0.1;
/// The rate has halved after this many rounds.
const HALVING_ROUNDS: f32 = 40.0;

pub struct OngoingPolicy {
    learner: Learner,
    examples: Vec<Example>,
    rounds: f32,
    random: Random,
}

impl OngoingPolicy {
    /// The head of a network that `is_settled` only needs small steps, if it has one.
    pub fn new(network: &Network, seed: u64, is_settled: bool) -> Self {
        let rounds = if is_settled && network.policy().has_head() { f32::INFINITY } else { 0.0 };
        let (learner, random) = (Learner::new(network, seed), random_stream(seed, 0));
        Self { learner, examples: Vec::new(), rounds, random }
    }

    pub fn add(&mut self, examples: Vec<Example>) {
        self.examples.extend(examples);
        if self.examples.len() >= ROUND {
            self.examples.shuffle(&mut self.random);
            let rate = (HALVING_ROUNDS / (HALVING_ROUNDS + self.rounds)).max(LEAST_RATE);
            self.learner.learn(&std::mem::take(&mut self.examples), [1.0 - rate; 2]);
            self.rounds += 1.0;
        }
    }

    pub fn learned(&self) -> Policy {
        self.learner.policy()
    }
}
