//! Reviewing a stream of games on all cores.

use std::ops::ControlFlow::{Break, Continue};
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use super::engines::{Effort, Engines, Query};
use super::examiner::{Examiner, GoodMoves};
use super::game::{Review, Source};
use super::notes;
use super::opening::Opening;
use crate::formats::pgn::{BadGame, Entry, PgnGame};
use crate::player::{EngineFault, Fault, PlayerSpec};
use crate::search::Limits;
use crate::support::{StopHandle, parallel};

/// A game's deepest searches are too few to fill the cores, so some games overlap.
const MOST_GAMES_AT_ONCE: usize = 8;

pub struct Reviewer {
    engines: Engines,
    good_moves: GoodMoves,
    stop: StopHandle,
}

impl Reviewer {
    pub fn new(
        spec: &PlayerSpec,
        limits: &Limits,
        threads: usize,
        good_moves: GoodMoves,
        stop: &StopHandle,
    ) -> Result<Self, EngineFault> {
        Ok(Self {
            engines: Engines::start(spec, limits, threads, stop)?,
            good_moves,
            stop: stop.clone(),
        })
    }

    /// Hands on each game in order, with its entry, until they end or the review is stopped.
    /// `on_progress` is told how many plies' worth of work is done.
    pub fn review<E: From<EngineFault> + Send>(
        self,
        entries: impl Iterator<Item = Result<(Source, Entry), E>> + Send,
        on_progress: impl Fn(u64) + Sync,
        mut on_game: impl FnMut(Result<Review, BadGame>, &Source, &Entry) -> Result<(), E>,
    ) -> Result<(), E> {
        // Half of a ply counts at its first search, and half when its game is finished.
        let halves = AtomicU64::new(0);
        let advance = |more: u64| on_progress((halves.fetch_add(more, Relaxed) + more) / 2);
        let work = |(): &mut (), job: Result<(Source, Entry), E>| {
            let (source, entry) = job?;
            let review = match &entry.game {
                Ok(game) => self.review_game(source.clone(), game, &advance).map(Ok),
                Err(bad) => Ok(Err(bad.clone())),
            };
            Ok((review, source, entry))
        };
        let mut slots = vec![(); self.engines.count.min(MOST_GAMES_AT_ONCE)];
        let ending = parallel::map_in_order(&mut slots, entries, work, |done: Result<_, E>| {
            let ending = match done {
                Ok((Ok(review), source, entry)) => match on_game(review, &source, &entry) {
                    Ok(()) if !self.stop.is_stopped() => return Continue(()),
                    ending => ending,
                },
                Ok((Err(EngineFault { fault: Fault::Interrupted, .. }), ..)) => Ok(()),
                Ok((Err(fault), ..)) => Err(fault.into()),
                Err(error) => Err(error),
            };
            self.engines.cancel();
            Break(ending)
        });
        ending.map_err(EngineFault::from)?.unwrap_or(Ok(()))
    }

    fn review_game(
        &self,
        source: Source,
        game: &PgnGame,
        advance: &(impl Fn(u64) + Sync),
    ) -> Result<Review, EngineFault> {
        let on_done =
            |query: Query| advance((query.effort == Effort::Usual && query.ply > 0).into());
        let examiner = Examiner {
            record: game,
            ask: &|queries| self.engines.answer(game, queries, on_done),
            has_multi_pv: self.engines.has_multi_pv,
            good_moves: self.good_moves,
        };
        let judgements = examiner.judge()?;
        advance(judgements.len() as u64);
        let opening = Opening::of(&game.positions());
        Ok(Review { source, game: notes::without_notes(game.clone()), opening, judgements })
    }
}
