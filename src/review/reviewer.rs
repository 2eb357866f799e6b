//! Reviewing a stream of games. Each move is a job of its own, so even one game uses every core.

use std::ops::ControlFlow::{Break, Continue};
use std::sync::Arc;

use super::annotation;
use super::examiner::{Examiner, Judgement};
use crate::formats::pgn::{BadGame, Entry, PgnGame};
use crate::search::Limits;
use crate::uci::{EngineChoice, EngineFault, Fault};
use crate::{interrupt, parallel};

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
}

/// A job before it is done, and its result after.
enum Piece<Ply, E> {
    Ply(Ply),
    /// Follows the game's plies.
    End(Box<Entry>),
    Failure(E),
}

impl Reviewer {
    pub fn new(
        choice: &EngineChoice,
        limits: &Limits,
        threads: usize,
    ) -> Result<Self, EngineFault> {
        let examiner = |_| Ok(Examiner { engine: choice.start()?, limits: limits.clone() });
        Ok(Self { examiners: (0..threads).map(examiner).collect::<Result<_, _>>()? })
    }

    /// Hands on each game in order, with its text as it was written, until they end or a signal comes.
    pub fn review<E: From<EngineFault> + Send>(
        &mut self,
        entries: impl Iterator<Item = Result<Entry, E>> + Send,
        mut on_ply: impl FnMut(),
        mut on_game: impl FnMut(Result<Review, BadGame>, &[u8]) -> Result<(), E>,
    ) -> Result<(), E> {
        let examine = |examiner: &mut Examiner, job: Piece<(Arc<PgnGame>, usize), E>| match job {
            Piece::Ply((game, ply)) => {
                let judge = |mv| examiner.judge(&game.main_line.game_after(&game.start, ply), mv);
                Piece::Ply(game.main_line.plies[ply].mv.map(judge).transpose())
            }
            Piece::End(entry) => Piece::End(entry),
            Piece::Failure(error) => Piece::Failure(error),
        };
        let mut judgements = Vec::new();
        let ending =
            parallel::map_in_order(&mut self.examiners, entries.flat_map(jobs), examine, |piece| {
                let result = match piece {
                    Piece::Ply(Err(EngineFault { fault: Fault::Interrupted, .. })) => {
                        return Break(Ok(()));
                    }
                    Piece::Ply(judgement) => judgement
                        .map(|it| judgements.push(it))
                        .map_err(E::from)
                        .inspect(|()| on_ply()),
                    Piece::End(entry) => {
                        let Entry { number, game, source, .. } = *entry;
                        let judgements = std::mem::take(&mut judgements);
                        on_game(
                            game.map(|game| Review {
                                number,
                                game: annotation::without_review(game),
                                judgements,
                            }),
                            &source,
                        )
                    }
                    Piece::Failure(error) => Err(error),
                };
                if result.is_err() || interrupt::is_requested() {
                    Break(result)
                } else {
                    Continue(())
                }
            });
        ending.unwrap_or(Ok(()))
    }
}

fn jobs<E>(entry: Result<Entry, E>) -> Vec<Piece<(Arc<PgnGame>, usize), E>> {
    let mut jobs = Vec::new();
    if let Ok(Entry { game: Ok(game), .. }) = &entry {
        let game = Arc::new(game.clone());
        jobs.extend(
            (0..game.main_line.plies.len()).map(|ply| Piece::Ply((Arc::clone(&game), ply))),
        );
    }
    jobs.push(entry.map(Box::new).map_or_else(Piece::Failure, Piece::End));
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

#[cfg(test)]
mod tests {
    use super::*;
    use crate::chess::tests::oracle;
    use crate::formats::pgn::Reader;
    use crate::review::annotated;
    use crate::review::reasons::Reason;

    fn reviews(text: &[u8], games: usize, threads: usize) -> Vec<Review> {
        let mut reviewer =
            Reviewer::new(&EngineChoice::default(), &Limits::new().nodes(4000), threads).unwrap();
        let (entries, mut reviews) =
            (Reader::new(text).unwrap().take(games).map(|entry| Ok(entry.unwrap())), Vec::new());
        reviewer
            .review::<EngineFault>(
                entries,
                || {},
                |review, _| {
                    reviews.push(review.unwrap());
                    Ok(())
                },
            )
            .unwrap();
        reviews
    }

    fn last_note(text: &str) -> String {
        reviews(text.as_bytes(), 1, 1)[0]
            .judgements
            .last()
            .unwrap()
            .as_ref()
            .unwrap()
            .note()
            .unwrap()
    }

    /// Replays the line behind each reason with shakmaty, and returns how many there were.
    fn check_proofs(reviews: &[Review]) -> usize {
        use shakmaty::{Chess, Position as _, uci::UciMove};
        let with_reason = reviews
            .iter()
            .flat_map(Review::by_player)
            .filter_map(|(_, it)| Some((it, it.reason.as_ref()?)));
        let check = |&(judgement, reason): &(&Judgement, &Reason)| {
            let start = oracle(&judgement.position);
            let line = if reason.rests_on_refutation() {
                &judgement.played.line
            } else {
                &judgement.best.line
            };
            let end = line.iter().fold(start.clone(), |position, mv| {
                let mv = format!("{mv:?}").parse::<UciMove>().unwrap().to_move(&position).unwrap();
                position.play(mv).unwrap()
            });
            let worth = |role: shakmaty::Role| [1, 3, 3, 5, 9, 0][role as usize - 1];
            let lead =
                |position: &Chess| -> i32 {
                    position
                        .board()
                        .iter()
                        .map(|(_, man)| {
                            if man.color == start.turn() {
                                worth(man.role)
                            } else {
                                -worth(man.role)
                            }
                        })
                        .sum()
                };
            let sum =
                |roles: &[crate::chess::Role]| roles.iter().map(|role| role.pawns()).sum::<i32>();
            let (gain, plies) = (lead(&end) - lead(&start), line.len() as i32);
            let is_proved = match reason {
                Reason::AllowsMate(moves) => end.is_checkmate() && plies == 2 * moves,
                Reason::MissesMate(moves) => end.is_checkmate() && plies == 2 * moves - 1,
                Reason::AllowsDraw(outcome) => {
                    end.is_stalemate() == (*outcome == crate::Outcome::Stalemate)
                        && !end.is_checkmate()
                }
                Reason::Loses { trade, .. } => {
                    gain < 0 && gain == sum(&trade.taken) - sum(&trade.given)
                }
                Reason::MissesGain(trade) => {
                    gain > 0 && gain == sum(&trade.given) - sum(&trade.taken)
                }
                Reason::MissesRecapture(square) => gain > 0 && line[0].to() == *square,
            };
            assert!(is_proved, "{reason} in {} by {line:?}", judgement.position);
        };
        with_reason.inspect(check).count()
    }

    #[test]
    fn errors_are_explained_in_words() {
        for (game, expected) in [
            ("1. f3 e5 2. g4", "Blunder: allows mate in 1."),
            ("1. e4 e5 2. Bc4 Nc6 3. Qh5 Nf6 4. Qe2", "Blunder: misses mate in 1. Qxf7# was best."),
            ("1. e4 e5 2. Nf3 Qh4 3. Nc3", "Blunder: misses a chance to win the queen"),
            ("1. e4 d5 2. Qg4", "Blunder: loses the queen on g4."),
            ("1. d4 d5 2. Nf3 Bg4 3. h3 Bxf3 4. a3", "Blunder: does not take back on f3."),
            (
                "[FEN \"r3k3/5ppp/3b4/3N4/8/8/5PPP/5RK1 b\"] 1... Bf8",
                "Blunder: loses the rook on a8 to a fork.",
            ),
            ("[FEN \"7k/8/5K2/8/8/8/P7/6Q1 w\"] 1. Qg6", "Blunder: misses mate in 1."),
            ("[FEN \"7k/8/8/8/8/8/P7/K5Q1 w\"] 1. Qg6", "Blunder: allows a draw by stalemate."),
        ] {
            let note = last_note(game);
            assert!(note.starts_with(expected), "{game}: {note}");
        }
    }

    #[test]
    fn every_reason_in_careless_games_is_proved_by_its_line() {
        let careless = |seed| {
            let (mut game, mut random) =
                (crate::Game::new(), crate::engine::openings::random_stream(seed, 0));
            while game.moves().len() < 50 && game.outcome().is_none() {
                game.push(
                    *rand::seq::IndexedRandom::choose(
                        &game.position().legal_moves()[..],
                        &mut random,
                    )
                    .unwrap(),
                );
            }
            PgnGame::from_game(&game).to_string()
        };
        assert!(
            check_proofs(&reviews((0..4).map(careless).collect::<String>().as_bytes(), 4, 2)) >= 15
        );
    }

    #[test]
    #[ignore = "needs SPIELMANN_TEST_DATA"]
    fn every_reason_in_tournament_games_is_proved_by_its_line() {
        let text = std::fs::read(crate::test_data("pgn/twic-1000.pgn")).unwrap();
        assert!(check_proofs(&reviews(&text, 20, 2)) >= 10);
    }

    #[test]
    fn a_second_review_on_more_threads_changes_nothing_and_the_users_notes_stay() {
        let original = "1. e4 {[%eval 0.2] mine} e5 2. Qh5! (2. Nf3 {solid}) Nc6 3. Bc4 -- 4. Nc3?! {[%clk 0:01:00]} Nf6 *";
        let once = annotated(&reviews(original.as_bytes(), 1, 1)[0]).to_string();
        let again = reviews(once.as_bytes(), 1, 3).remove(0);
        assert_eq!(annotated(&again).to_string(), once);
        assert_eq!(
            again.game.main_line,
            Reader::new(original.as_bytes())
                .unwrap()
                .next()
                .unwrap()
                .unwrap()
                .game
                .unwrap()
                .main_line
        );
        assert!(once.contains("misses mate in 1") && once.contains("Qxf7#"), "{once}");
    }
}
