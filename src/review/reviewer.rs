//! Reviewing a stream of games on all cores.

use std::ops::ControlFlow::{Break, Continue};
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use super::brief::Brief;
use super::engines::Engines;
use super::examiner::Examiner;
use super::game::{Review, Source, sides_of};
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
    brief: Brief,
    stop: StopHandle,
}

impl Reviewer {
    pub fn new(
        spec: &PlayerSpec,
        limits: &Limits,
        threads: usize,
        brief: Brief,
        stop: &StopHandle,
    ) -> Result<Self, EngineFault> {
        Ok(Self {
            engines: Engines::start(spec, limits, threads, stop)?,
            brief,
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
        let advance = counting_halves(on_progress);
        let work = |(): &mut (), job: Result<(Source, Entry), E>| {
            let (source, entry) = job?;
            let review = match &entry.game {
                Ok(game) => self.examine(source.clone(), game, &advance).map(Ok),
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

    /// As `review`, for one game.
    pub fn review_game(
        &self,
        source: Source,
        game: &PgnGame,
        on_progress: impl Fn(u64) + Sync,
    ) -> Result<Review, EngineFault> {
        self.examine(source, game, &counting_halves(on_progress))
    }

    fn examine(
        &self,
        source: Source,
        game: &PgnGame,
        advance: &(impl Fn(u64) + Sync),
    ) -> Result<Review, EngineFault> {
        // The first searches are one for each position.
        let first_looks = AtomicU64::new(game.main_line.plies.len() as u64);
        let on_done = || {
            advance(first_looks.try_update(Relaxed, Relaxed, |it| it.checked_sub(1)).is_ok().into())
        };
        let Brief { player, good_moves, is_for_practice } = &self.brief;
        let (pupils, positions) = (sides_of(game, player.as_deref()), game.positions());
        let suspects = notes::possible_mistakes(game);
        let is_worth_practice =
            |ply: usize| suspects[ply] && pupils.contains(&positions[ply].side_to_move());
        let examiner = Examiner {
            record: game,
            ask: &|queries| self.engines.answer(queries, on_done),
            is_wanted: &|ply| !is_for_practice || is_worth_practice(ply),
            has_multi_pv: self.engines.has_multi_pv,
            marks_only_moves: !is_for_practice,
            good_moves: *good_moves,
            pupils: &pupils,
        };
        let judgements = examiner.judge()?;
        advance(judgements.len() as u64 + first_looks.load(Relaxed));
        let opening = Opening::of(&positions);
        Ok(Review { source, game: notes::without_notes(game.clone()), opening, judgements })
    }
}

/// Half of a ply counts at its first search, and half when its game is finished.
fn counting_halves(on_progress: impl Fn(u64) + Sync) -> impl Fn(u64) + Sync {
    let halves = AtomicU64::new(0);
    move |more| on_progress((halves.fetch_add(more, Relaxed) + more) / 2)
}
