//! Playing games against itself, as fast as possible.

use std::ops::ControlFlow::{Break, Continue};
use std::path::Path;
use std::sync::Arc;

use rand::RngExt;

use super::TrainError;
use super::data::{DataReader, DataWriter, GameRecord, Provenance};
use super::endings::random_ending;
use crate::arena::{Adjudicator, Rules, Stage};
use crate::chess::{Game, Position, Verdict};
use crate::engine::Engine;
use crate::engine::openings::{self, Balance};
use crate::nnue::Network;
use crate::support::parallel;
use crate::support::random::{Random, random_stream};

/// On the network's scale, where 1,500 is an expected result of 98%.
pub const ADJUDICATION: Rules = Rules {
    win_score: 1500,
    win_plies: 6,
    is_two_sided: true,
    draw_score: 12,
    draw_plies: 12,
    draw_from_ply: 70,
};
/// The amount of data limits the network more than its depth does.
pub const USUAL_SOFT_NODES: u32 = 200;
/// Some games are played out, so that the network also sees how won positions are won.
const PLAYED_OUT_SHARE: f64 = 0.1;
const CHESS960_SHARE: f64 = 0.15;
/// Of the starts that are drawn. About half of these are too lopsided, and are drawn again.
const ENDING_SHARE: f64 = 0.25;

pub struct SelfPlay {
    pub network: Arc<Network>,
    /// `None` goes on with a file's own limit, and begins a new file with the usual one.
    pub soft_nodes: Option<u32>,
    pub seed: u64,
    pub threads: usize,
}

/// What a data file holds.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct DataStats {
    pub games: u64,
    /// Only those that training keeps.
    pub positions: u64,
}

impl DataStats {
    fn add(&mut self, game: &GameRecord) {
        self.games += 1;
        self.positions += game.instructive_count(&game.positions());
    }
}

impl SelfPlay {
    /// Adds games to the file for as long as `wants_more` says so. A game depends only on the seed
    /// and its number, so neither the threads nor an interruption change the file.
    pub fn extend(
        &self,
        path: &Path,
        mut wants_more: impl FnMut(DataStats) -> bool,
    ) -> Result<DataStats, TrainError> {
        let soft_nodes = self.soft_nodes.or_else(|| begun_with(path)).unwrap_or(USUAL_SOFT_NODES);
        let provenance =
            Provenance { seed: self.seed, soft_nodes, network_checksum: self.network.checksum() };
        let mut total = DataStats::default();
        let mut writer = DataWriter::open(path, provenance, |game| total.add(game))?;
        if !wants_more(total) {
            return Ok(total);
        }
        let players = (0..self.threads).map(|_| Engine::for_self_play(Arc::clone(&self.network)));
        let mut players = players.collect::<Result<Vec<_>, _>>()?;
        let play = |player: &mut Engine, number| {
            training_game(player, &mut random_stream(self.seed, number), soft_nodes.into())
        };
        let ending = parallel::map_in_order(&mut players, total.games.., play, |game| {
            if let Err(error) = writer.append(&game) {
                return Break(Err(error));
            }
            total.add(&game);
            if wants_more(total) { Continue(()) } else { Break(Ok(())) }
        });
        ending?.transpose()?;
        Ok(total)
    }
}

pub fn training_game(player: &mut Engine, random: &mut Random, soft_nodes: u64) -> GameRecord {
    let (start, rules) = new_game(player, random);
    play_game(&start, rules, |game| player.search_briefly(game, soft_nodes))
}

/// Prepares the player for a game to learn from, and chooses its start and how it may end.
pub fn new_game(player: &mut Engine, random: &mut Random) -> (Position, Rules) {
    player.new_game();
    let start = random_start(random, player);
    let win_plies =
        if random.random_bool(PLAYED_OUT_SHARE) { u32::MAX } else { ADJUDICATION.win_plies };
    (start, Rules { win_plies, ..ADJUDICATION })
}

/// The node limit of a file that already exists. What is wrong with one is for its writer to say.
pub fn begun_with(path: &Path) -> Option<u32> {
    Some(path.is_file().then(|| DataReader::open(path))?.ok()?.soft_nodes())
}

pub fn random_start(random: &mut Random, judge: &mut Engine) -> Position {
    let balance = Balance::FOR_TRAINING;
    while random.random_bool(ENDING_SHARE) {
        let game = Game::from_position(random_ending(random));
        if judge
            .search_briefly(&game, balance.soft_nodes)
            .is_some_and(|it| it.value.abs() <= balance.max_value)
        {
            return *game.position();
        }
    }
    let is_chess960 = random.random_bool(CHESS960_SHARE);
    let array = if is_chess960 { openings::random_chess960(random) } else { Position::start() };
    *openings::random_opening(&array, random, judge, balance).position()
}

/// Plays from `start` to a result, with `choose` moving for both sides.
pub fn play_game(
    start: &Position,
    rules: Rules,
    mut choose: impl FnMut(&Game) -> Option<crate::search::SearchResult>,
) -> GameRecord {
    let (mut game, mut moves) = (Game::from_position(*start), Vec::new());
    let mut adjudicator = Adjudicator::new(rules);
    let verdict = loop {
        if let Some(outcome) = game.outcome() {
            break Verdict::from_winner(outcome.winner());
        }
        let Some(chosen) = choose(&game).filter(|_| moves.len() < GameRecord::MAX_MOVES) else {
            break Verdict::Draw;
        };
        moves.push((chosen.best_move, chosen.value as i16));
        let stage = Stage { plies: moves.len() as u32, is_progress: false };
        if let Some(verdict) =
            adjudicator.record(game.position().side_to_move(), Some(chosen.value), stage)
        {
            break verdict;
        }
        game.push(chosen.best_move);
    };
    GameRecord { start: *start, moves, verdict }
}
