//! One generation: every thread plays games, and between two games takes a turn at learning.

use std::ops::ControlFlow::{Break, Continue};
use std::sync::{Arc, Mutex};

use rand::RngExt;

use super::learner::Learner;
use crate::engine::Engine;
use crate::nnue::Network;
use crate::support::random::random_stream;
use crate::support::{locked, parallel};
use crate::train::TrainError;
use crate::train::data::{DataWriter, GameRecord};
use crate::train::policy::{Example, OngoingPolicy, teaching_search};
use crate::train::selfplay::{new_game, play_game};

/// The share of the searches that teach the policy.
const TEACHING_SHARE: f64 = 1.0 / 16.0;

/// All that learns.
pub struct Pupils {
    pub learner: Learner,
    pub policy: OngoingPolicy,
}

impl Pupils {
    fn take(&mut self, finished: &Mutex<Vec<(GameRecord, Vec<Example>)>>) {
        let games = std::mem::take(&mut *locked(finished));
        for (game, examples) in games {
            self.learner.add(&game);
            self.policy.add(examples);
        }
    }
}

pub struct Generation<'a> {
    pub network: &'a Arc<Network>,
    pub soft_nodes: u32,
    pub seed: u64,
    pub threads: usize,
}

impl Generation<'_> {
    /// Goes on while `wants_more`, which is told the positions so far, says so.
    pub fn play(
        &self,
        writer: DataWriter,
        pupils: &mut Pupils,
        mut wants_more: impl FnMut(u64) -> Result<bool, TrainError>,
    ) -> Result<(), TrainError> {
        let players = (0..self.threads).map(|_| Engine::for_self_play(Arc::clone(self.network)));
        let mut players = players.collect::<Result<Vec<_>, _>>()?;
        let (writer, pupils, finished) =
            (Mutex::new(writer), Mutex::new(pupils), Mutex::new(Vec::new()));
        let work = |player: &mut Engine, number| {
            let (game, examples) = self.game(player, number);
            // At once, and not in order, so that a kill loses no finished game.
            locked(&writer).append(&game)?;
            let positions = game.instructive_count(&game.positions());
            locked(&finished).push((game, examples));
            if let Ok(mut pupils) = pupils.try_lock() {
                pupils.take(&finished);
                let due = pupils.learner.experience.played * self.samples_per_position();
                pupils.learner.catch_up(due);
            }
            Ok::<_, TrainError>(positions)
        };
        let mut total = 0;
        let ending = parallel::map_in_order(&mut players, 0.., work, |positions| {
            match positions.inspect(|more| total += more).and_then(|_| wants_more(total)) {
                Ok(true) => Continue(()),
                ending => Break(ending),
            }
        });
        locked(&pupils).take(&finished);
        ending?.transpose().map(drop)
    }

    /// More would memorise the games, or take more time than it is worth.
    fn samples_per_position(&self) -> u64 {
        (u64::from(self.soft_nodes) / 20).clamp(12, 40)
    }

    fn game(&self, player: &mut Engine, number: u64) -> (GameRecord, Vec<Example>) {
        let (mut random, mut examples) = (random_stream(self.seed, number), Vec::new());
        let ((start, rules), nodes) = (new_game(player, &mut random), self.soft_nodes.into());
        let record = play_game(&start, rules, |game| match random.random_bool(TEACHING_SHARE) {
            true => teaching_search(player, game, nodes, &mut random, &mut examples),
            false => player.search_briefly(game, nodes),
        });
        (record, examples)
    }
}
