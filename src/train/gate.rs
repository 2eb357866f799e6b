//! A quick match between two networks in the same search.

use std::ops::ControlFlow::Continue;
use std::sync::Arc;

use super::TrainError;
use super::selfplay::{ADJUDICATION, play_game};
use crate::arena::{Openings, Pair, Schedule, Tally};
use crate::chess::Color;
use crate::engine::Engine;
use crate::nnue::Network;
use crate::support::parallel;
use crate::support::progress::Progress;

const SOFT_NODES: u64 = 1000;

pub struct Gate {
    pub pairs: u64,
    pub seed: u64,
    pub threads: usize,
}

impl Gate {
    /// The challenger's results.
    pub fn play(
        &self,
        challenger: &Arc<Network>,
        holder: &Arc<Network>,
        progress: &dyn Progress,
    ) -> Result<Tally, TrainError> {
        let (mut boards, player) = (Vec::new(), |it| Engine::for_self_play(Arc::clone(it)));
        for _ in 0..self.threads {
            boards.push([player(challenger)?, player(holder)?]);
        }
        let mut tally = Tally::default();
        progress.begin("match", self.pairs);
        let (schedule, openings) =
            (Schedule::round_robin(2, self.pairs), Openings::generated(false, self.seed));
        let play_pair = |players: &mut [Engine; 2], pair| play_pair(players, pair, &openings);
        parallel::map_in_order::<_, _, _, ()>(
            &mut boards,
            schedule.pairs_from(0),
            play_pair,
            |half_points| {
                tally.add_pair(half_points);
                progress.advance(tally.pair_count());
                Continue(())
            },
        )?;
        Ok(tally)
    }
}

/// The challenger's half points. The holder judges the opening.
fn play_pair(players: &mut [Engine; 2], pair: Pair, openings: &Openings) -> [u8; 2] {
    let opening = openings.for_round(pair.round, &mut players[1]);
    pair.seatings().map(|seating| {
        players.iter_mut().for_each(Engine::new_game);
        let record = play_game(opening.position(), ADJUDICATION, |game| {
            players[seating[game.position().side_to_move().index()]]
                .search_briefly(game, SOFT_NODES)
        });
        record.verdict.half_points(if seating[0] == 0 { Color::White } else { Color::Black })
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::nnue::Architecture;
    use crate::nnue::tests::frozen;
    use crate::support::progress::Silent;
    use crate::train::Model;

    #[test]
    fn the_results_are_the_challengers() {
        let blind = Arc::new(Model::zeroed(Architecture::plain(32, 1)).quantised());
        let tally =
            Gate { pairs: 3, seed: 1, threads: 2 }.play(&blind, &frozen(), &Silent).unwrap();
        assert!(tally.score() < 0.2, "{tally}");
    }
}
