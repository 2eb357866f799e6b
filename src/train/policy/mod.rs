//! Teaching a network its policy. In each round it plays games, and the `learner` goes once through
//! what their searches found. The next round already orders its moves by the result.

mod learner;
mod ongoing;

use std::ops::ControlFlow::Continue;
use std::sync::Arc;

use rand::RngExt;
use rand::seq::SliceRandom;

pub use self::learner::Example;
use self::learner::Learner;
pub use self::ongoing::OngoingPolicy;
use super::TrainError;
use super::selfplay::{ADJUDICATION, play_game, random_start};
use crate::chess::Game;
use crate::engine::Engine;
use crate::nnue::{Accumulators, Network, Simd};
use crate::search::{Lesson, SearchResult};
use crate::support::parallel;
use crate::support::progress::Progress;
use crate::support::random::{Random, random_stream};

/// The nodes of one game are much alike, and the head would memorise them. So most moves are
/// played quickly and teach nothing, which buys more games.
const TEACHING_SHARE: f64 = 0.125;
const QUICK_NODES: u64 = 100;
/// A search gives at most so many examples, which bounds a round's memory.
const MOST_EXAMPLES: usize = 200;
/// Most nodes have no move that beats alpha. One of this many is kept, and counts for them all.
const FAILURES_PER_EXAMPLE: u32 = 4;
const GAMES_PER_ROUND: u64 = 250;
const FEWEST_ROUNDS: u64 = 8;

pub struct PolicyTraining {
    pub games: u64,
    pub soft_nodes: u64,
    pub seed: u64,
    pub threads: usize,
}

impl PolicyTraining {
    /// The network with a new policy, begun from the one that it has. The threads change nothing.
    pub fn teach(&self, network: &Network, progress: &dyn Progress) -> Result<Network, TrainError> {
        let mut learner = Learner::new(network, self.seed);
        let mut network = Arc::new(network.clone());
        let rounds = self.games.div_ceil(GAMES_PER_ROUND).max(FEWEST_ROUNDS).min(self.games);
        progress.begin("games", self.games);
        for round in 0..rounds {
            let games = self.games * round / rounds..self.games * (round + 1) / rounds;
            let mut examples = self.examples(&network, games.clone(), progress)?;
            examples.shuffle(&mut random_stream(!self.seed, round));
            let parts = [round, round + 1].map(|round| round as f32 / rounds as f32);
            let [without_head, with_head] = learner.learn(&examples, parts);
            network = Arc::new(network.with_policy(&learner.policy()));
            if (round + 1) * FEWEST_ROUNDS / rounds > round * FEWEST_ROUNDS / rounds {
                progress.note(&format!(
                    "{} games: loss {with_head:.5}, or {without_head:.5} without the head",
                    games.end
                ));
            }
        }
        Ok(Arc::unwrap_or_clone(network))
    }

    fn examples(
        &self,
        network: &Arc<Network>,
        games: std::ops::Range<u64>,
        progress: &dyn Progress,
    ) -> Result<Vec<Example>, TrainError> {
        let players = (0..self.threads).map(|_| Engine::for_self_play(Arc::clone(network)));
        let (mut players, mut examples) = (players.collect::<Result<Vec<_>, _>>()?, Vec::new());
        let play = |player: &mut Engine, number| (number, self.play(player, number));
        parallel::map_in_order::<_, _, _, ()>(&mut players, games, play, |(number, new)| {
            examples.extend(new);
            progress.advance(number + 1);
            Continue(())
        })?;
        Ok(examples)
    }

    fn play(&self, player: &mut Engine, number: u64) -> Vec<Example> {
        let (mut random, mut examples) = (random_stream(self.seed, number), Vec::new());
        player.new_game();
        play_game(&random_start(&mut random, player), ADJUDICATION, |game| {
            match random.random_bool(TEACHING_SHARE) {
                true => teaching_search(player, game, self.soft_nodes, &mut random, &mut examples),
                false => player.search_briefly(game, QUICK_NODES),
            }
        });
        examples
    }
}

/// Searches, and adds what that teaches to `examples`.
pub fn teaching_search(
    player: &mut Engine,
    game: &Game,
    soft_nodes: u64,
    random: &mut Random,
    examples: &mut Vec<Example>,
) -> Option<SearchResult> {
    let (mut lessons, mut accumulators) = (Vec::new(), Accumulators::new(Simd::fastest()));
    let result = player.search_for_lessons(game, soft_nodes, &mut lessons);
    examples.extend(chosen(lessons, random).map(|(lesson, weight)| {
        let activations = accumulators.head_activations(player.network(), &lesson.position);
        Example { lesson, activations, weight }
    }));
    result
}

/// The lessons to learn from, each with its weight. Of a long search, the deepest are kept.
fn chosen(
    lessons: Vec<Lesson>,
    random: &mut Random,
) -> impl Iterator<Item = (Lesson, f32)> + use<> {
    let mut weighed = |lesson: Lesson| match lesson.labels.iter().any(|label| label.beats_alpha) {
        true => Some((lesson, 1.0)),
        false => (!lesson.labels.is_empty() && random.random_ratio(1, FAILURES_PER_EXAMPLE))
            .then_some((lesson, FAILURES_PER_EXAMPLE as f32)),
    };
    let mut chosen = Vec::from_iter(lessons.into_iter().filter_map(&mut weighed));
    chosen.shuffle(random);
    chosen.sort_by_key(|(lesson, _)| -lesson.depth);
    chosen.into_iter().take(MOST_EXAMPLES)
}
