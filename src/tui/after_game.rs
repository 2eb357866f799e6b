//! Playing, and between games a review and practice, on either front end.

use std::path::PathBuf;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::thread;

use super::session::Wish;
use super::{PlaySession, Practice, TuiError};
use crate::formats::pgn::PgnGame;
use crate::player::{EngineFault, Fault, PlayerSpec};
use crate::practice::{Puzzle, Record};
use crate::review::{self, Brief, GoodMoves, Judge, Review, Reviewer, Source};
use crate::search::Limits;
use crate::support::{StopHandle, parallel};

/// The full screen, or lines.
pub trait FrontEnd {
    /// Until the person leaves or has a wish.
    fn play(&mut self, session: &mut PlaySession) -> Result<(), TuiError>;
    /// Until `progress`, a part of the whole, is `None`, or the person will not wait.
    fn wait(&mut self, progress: &dyn Fn() -> Option<f64>) -> Result<(), TuiError>;
    fn review(&mut self, review: &Review, session: &mut PlaySession) -> Result<(), TuiError>;
    fn practise(&mut self, practice: &mut Practice) -> Result<(), TuiError>;
}

/// Who reviews the games, whoever the opponent is.
pub struct Coach {
    pub engine: PlayerSpec,
    pub limits: Limits,
    pub record: Option<PathBuf>,
}

impl Coach {
    /// Until the person leaves.
    pub fn attend(
        &self,
        session: &mut PlaySession,
        front: &mut dyn FrontEnd,
    ) -> Result<(), TuiError> {
        let mut last: Option<Review> = None;
        loop {
            front.play(session)?;
            let Some(wish) = session.wish.take() else { return Ok(()) };
            let game = session.sheet.record.clone();
            last.take_if(|review| review.game != game);
            if wish == Wish::Practice {
                // A review's notes tell which moves are worth the search.
                let game = last.as_ref().map_or(game, review::annotated);
                self.practise(&game, session, front)?;
                continue;
            }
            if last.is_none() {
                last = self.review(&game, Brief::default(), front)?;
            }
            last.iter().try_for_each(|review| front.review(review, session))?;
        }
    }

    fn practise(
        &self,
        game: &PgnGame,
        session: &mut PlaySession,
        front: &mut dyn FrontEnd,
    ) -> Result<(), TuiError> {
        let record = match Record::open(self.record.clone()) {
            Ok(record) => record,
            Err(cause) => {
                session.say(cause);
                return Ok(());
            }
        };
        let player = session.pupil().map(|side| game.players()[side.index()].to_owned());
        let (good_moves, is_for_practice) = (GoodMoves::ForMistakes, true);
        let brief = Brief { player: player.clone(), good_moves, is_for_practice };
        let Some(review) = self.review(game, brief, front)? else { return Ok(()) };
        let puzzles = review::puzzles(&review, player.as_deref(), usize::MAX);
        let puzzles = Vec::from_iter((1..).zip(puzzles.into_iter().filter_map(Puzzle::of)));
        if puzzles.is_empty() {
            session.say("There is no mistake to practise");
            return Ok(());
        }
        let mut practice =
            Practice::new(puzzles, Judge::start(&self.engine, &self.limits)?, record, false);
        front.practise(&mut practice)?;
        session.say(practice.summary());
        practice.unsaved.into_iter().for_each(|cause| session.say(cause));
        Ok(())
    }

    /// `None` if the person would not wait.
    fn review(
        &self,
        game: &PgnGame,
        brief: Brief,
        front: &mut dyn FrontEnd,
    ) -> Result<Option<Review>, TuiError> {
        let (stop, done) = (StopHandle::new(), AtomicU64::new(0));
        let reviewer =
            Reviewer::new(&self.engine, &self.limits, parallel::core_count(), brief, &stop)?;
        let source = Source { file: None, game: 1 };
        let work = || reviewer.review_game(source, game, |plies| done.store(plies, Relaxed));
        thread::scope(|scope| {
            let worker = thread::Builder::new().spawn_scoped(scope, work)?;
            let part = || done.load(Relaxed) as f64 / game.main_line.plies.len().max(1) as f64;
            let waited = front.wait(&|| (!worker.is_finished()).then(part));
            stop.stop();
            match (worker.join().expect("a review does not panic"), waited?) {
                (Err(EngineFault { fault: Fault::Interrupted, .. }), ()) => Ok(None),
                (review, ()) => Ok(Some(review?)),
            }
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::chess::Game;
    use crate::formats::pgn::{Dialect, Slot};
    use crate::tui::Scoresheet;

    /// Types its words, and keeps what it is shown.
    struct Script(std::str::Split<'static, char>, Vec<String>);

    impl FrontEnd for Script {
        fn play(&mut self, session: &mut PlaySession) -> Result<(), TuiError> {
            while let Some(word) = session.wish.is_none().then(|| self.0.next()).flatten() {
                session.enter(word);
            }
            self.1.extend(session.take_news());
            Ok(())
        }

        fn wait(&mut self, progress: &dyn Fn() -> Option<f64>) -> Result<(), TuiError> {
            while progress().is_some() {
                thread::yield_now();
            }
            Ok(())
        }

        fn review(&mut self, review: &Review, _: &mut PlaySession) -> Result<(), TuiError> {
            self.1.extend(review::error_list(review, None));
            Ok(())
        }

        fn practise(&mut self, practice: &mut Practice) -> Result<(), TuiError> {
            Ok(practice.enter("skip")?)
        }
    }

    #[test]
    fn a_game_leads_to_its_review_to_practice_and_to_a_rematch_in_the_same_file() {
        let folder = tempfile::tempdir().unwrap();
        let [games, record] = ["games.pgn", "record"].map(|name| folder.path().join(name));
        let mut game = PgnGame::from_game(&Game::parse("startpos", "e4 e5 Bc4 Nc6 Qh5 Nf6"));
        [("White", "Ann"), ("Black", "Bo")].into_iter().for_each(|(tag, it)| game.set_tag(tag, it));
        let slot = Slot::at_end(&games, Dialect::default()).ok();
        let mut session = PlaySession::new(Scoresheet::new(game), None, slot);
        let (engine, limits) = (PlayerSpec::frozen(), Limits::new().nodes(1000));
        let mut script = Script("Qxf7 review practise rematch d4".split(' '), Vec::new());
        Coach { engine, limits, record: Some(record.clone()) }
            .attend(&mut session, &mut script)
            .unwrap();
        let shown = script.1.join("\n");
        for words in ["allows mate in 1", "Solved 0 of 1", "White: Bo. Black: Ann"] {
            assert!(shown.contains(words), "{words} in {shown}");
        }
        let saved = std::fs::read_to_string(games).unwrap();
        assert!(saved.contains("Qxf7#") && saved.ends_with("1. d4 *\n\n"), "{saved}");
        assert!(!Record::open(Some(record)).unwrap().puzzles().is_empty());
    }
}
