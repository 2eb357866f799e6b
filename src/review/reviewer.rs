//! Reviewing a stream of games. Each move is a job of its own, so even one game uses every core.

use std::ops::ControlFlow::{Break, Continue};
use std::sync::Arc;

use super::annotation;
use super::examiner::{Examiner, Judgement};
use crate::formats::pgn::{BadGame, Entry, PgnGame};
use crate::player::{EngineFault, Fault, PlayerSpec};
use crate::search::Limits;
use crate::support::StopHandle;
use crate::support::parallel;

pub struct Review {
    /// The game's place in its file, from 1.
    pub number: usize,
    /// Without the notes of any earlier review.
    pub game: PgnGame,
    /// One for each ply of the main line; `None` for a null move.
    pub judgements: Vec<Option<Judgement>>,
}

pub struct Reviewer {
    examiners: Vec<Examiner>,
    stop: StopHandle,
}

/// A job before it is done, and its result after.
enum WorkItem<Ply, E> {
    Ply(Ply),
    /// Follows the game's plies.
    End(Box<Entry>),
    Failure(E),
}

impl Reviewer {
    pub fn new(
        choice: &PlayerSpec,
        limits: &Limits,
        threads: usize,
        stop: &StopHandle,
    ) -> Result<Self, EngineFault> {
        let examiner = |_| {
            Ok(Examiner { engine: choice.start()?, limits: limits.clone(), stop: stop.clone() })
        };
        Ok(Self {
            examiners: (0..threads).map(examiner).collect::<Result<_, EngineFault>>()?,
            stop: stop.clone(),
        })
    }

    /// Hands on each game in order, with its entry, until they end or the review is stopped.
    pub fn review<E: From<EngineFault> + Send>(
        &mut self,
        entries: impl Iterator<Item = Result<Entry, E>> + Send,
        mut on_ply: impl FnMut(),
        mut on_game: impl FnMut(Result<Review, BadGame>, &Entry) -> Result<(), E>,
    ) -> Result<(), E> {
        let examine = |examiner: &mut Examiner, job: WorkItem<(Arc<PgnGame>, usize), E>| match job {
            WorkItem::Ply((game, ply)) => {
                let judge = |mv| examiner.judge(&game.main_line.game_after(&game.start, ply), mv);
                WorkItem::Ply(game.main_line.plies[ply].mv.map(judge).transpose())
            }
            WorkItem::End(entry) => WorkItem::End(entry),
            WorkItem::Failure(error) => WorkItem::Failure(error),
        };
        let mut judgements = Vec::new();
        let ending =
            parallel::map_in_order(&mut self.examiners, entries.flat_map(jobs), examine, |item| {
                let result = match item {
                    WorkItem::Ply(Err(EngineFault { fault: Fault::Interrupted, .. })) => {
                        return Break(Ok(()));
                    }
                    WorkItem::Ply(judgement) => judgement
                        .map(|it| judgements.push(it))
                        .map_err(E::from)
                        .inspect(|()| on_ply()),
                    WorkItem::End(entry) => {
                        let (number, judgements) = (entry.number, std::mem::take(&mut judgements));
                        let game = entry.game.clone().map(annotation::without_review);
                        on_game(game.map(|game| Review { number, game, judgements }), &entry)
                    }
                    WorkItem::Failure(error) => Err(error),
                };
                if result.is_err() || self.stop.is_stopped() { Break(result) } else { Continue(()) }
            });
        ending.map_err(EngineFault::from)?.unwrap_or(Ok(()))
    }
}

fn jobs<E>(entry: Result<Entry, E>) -> Vec<WorkItem<(Arc<PgnGame>, usize), E>> {
    let mut jobs = Vec::new();
    if let Ok(Entry { game: Ok(game), .. }) = &entry {
        let game = Arc::new(game.clone());
        jobs.extend(
            (0..game.main_line.plies.len()).map(|ply| WorkItem::Ply((Arc::clone(&game), ply))),
        );
    }
    jobs.push(entry.map(Box::new).map_or_else(WorkItem::Failure, WorkItem::End));
    jobs
}

impl Review {
    /// Each judged move, with the name of its player.
    pub(super) fn by_player(&self) -> impl Iterator<Item = (&str, &Judgement)> {
        let players = self.game.players();
        self.judgements
            .iter()
            .flatten()
            .map(move |it| (players[it.position.side_to_move().index()], it))
    }
}

/// Whether a name is the one asked for, or has all its words: `carlsen` fits `Carlsen, Magnus`.
pub fn is_wanted(name: &str, wanted: Option<&str>) -> bool {
    let words = |text: &str| -> Vec<String> {
        text.split([' ', ',']).filter(|word| !word.is_empty()).map(str::to_lowercase).collect()
    };
    wanted.is_none_or(|wanted| words(wanted).iter().all(|word| words(name).contains(word)))
}
