//! Judging the moves of a game. Each position has one search, which serves both the move that
//! leads to it and the move from it. Only a verdict in doubt has it replaced by a deeper one.

use std::collections::BTreeMap;
use std::ops::Range;

use super::accuracy::{self, Accuracy};
use super::brief::{GoodMoves, MOST_ANSWERS};
use super::chances::{self, Mark, ScoredLine};
use super::engines::{Ask, Effort, Query};
use super::explainer;
use super::judgement::Judgement;
use super::trial::{self, Trial};
use crate::chess::{Color, Game, Move};
use crate::formats::pgn::PgnGame;
use crate::player::EngineFault;

/// A score that moves this far without any error is looked at again, since one search is wrong.
const SURPRISE: f64 = 7.0;
/// A loss in this range could still turn out to be a blunder, or none.
const CLOSE_CALL: Range<f64> = 6.0..20.0;
/// A close call gets a third look if the second has moved its loss by this much.
const UNREST: f64 = 3.0;
/// A first look that finds this much loss needs no second.
const PLAIN_BLUNDER: f64 = 30.0;
/// Outside these chances the game is decided, and no move is the only one.
const UNDECIDED: Range<f64> = 25.0..99.0;

pub struct Examiner<'a> {
    pub record: &'a PgnGame,
    pub ask: Ask<'a>,
    /// Whether to judge the move of a ply, from 0.
    pub is_wanted: &'a dyn Fn(usize) -> bool,
    pub has_multi_pv: bool,
    pub marks_only_moves: bool,
    pub good_moves: GoodMoves,
    /// Whose good moves are looked for.
    pub pupils: &'a [Color],
}

/// The searches of each position, by ply and then by effort.
type Searches = BTreeMap<usize, BTreeMap<Effort, ScoredLine>>;
type Judgements = BTreeMap<usize, Judgement>;

fn deepest(searches: &Searches, ply: usize) -> Option<(Effort, &ScoredLine)> {
    searches.get(&ply)?.last_key_value().map(|(&effort, line)| (effort, line))
}

impl Examiner<'_> {
    /// A judgement for each ply of the main line; `None` for a null move, or one not wanted.
    pub fn judge(&self) -> Result<Vec<Option<Judgement>>, EngineFault> {
        let plies = &self.record.main_line.plies;
        let wanted = (0..plies.len()).filter(|&ply| (self.is_wanted)(ply));
        let moves = Vec::from_iter(wanted.filter_map(|ply| Some((ply, plies[ply].mv?))));
        let searches = self.search_until_sure(&moves)?;
        let judged = |&(ply, mv)| Some((ply, self.judgement(ply, mv, &searches)?));
        let mut judgements: Judgements = moves.iter().filter_map(judged).collect();
        add_accuracies(&mut judgements);
        let errors = judgements.iter_mut().filter(|(_, it)| it.is_error());
        let errors = errors.map(|(&ply, it)| explainer::Error::new(self.game_at(ply), it));
        explainer::explain(&mut Vec::from_iter(errors), self.has_multi_pv, self.ask)?;
        if self.marks_only_moves && self.has_multi_pv {
            self.mark_only_moves(&mut judgements)?;
        }
        self.find_good_moves(&mut judgements, &searches)?;
        Ok((0..plies.len()).map(|ply| judgements.remove(&ply)).collect())
    }

    /// Where the players went on past the fifty-move rule, the count begins again.
    fn game_at(&self, ply: usize) -> Game {
        let played = self.record.main_line.game_after(&self.record.start, ply);
        let unless_claimed = |game: Game| {
            let position = game.position();
            if position.is_fifty_move_draw() {
                Game::from_position(position.with_count_restarted())
            } else {
                game
            }
        };
        let start = unless_claimed(Game::from_position(*played.start()));
        played.moves().iter().fold(start, |mut game, &mv| {
            game.push(mv);
            unless_claimed(game)
        })
    }

    /// The best line and the played one, and the lesser effort of their searches.
    fn lines(
        &self,
        ply: usize,
        mv: Move,
        searches: &Searches,
    ) -> Option<(Effort, [ScoredLine; 2])> {
        let ((before, best), (after, reply)) =
            (deepest(searches, ply)?, deepest(searches, ply + 1)?);
        Some((before.min(after), [best.clone(), trial::line_of(&self.game_at(ply), mv, reply)]))
    }

    /// What the positions before and after a move should be searched with.
    fn effort_needed(&self, ply: usize, mv: Move, searches: &Searches) -> Effort {
        let Some((effort, [best, played])) = self.lines(ply, mv, searches) else {
            return Effort::Usual;
        };
        let loss = best.lead_over(&played);
        let first_loss = || {
            let [best, reply] = [ply, ply + 1].map(|ply| &searches[&ply][&Effort::Usual]);
            best.lead_over(&trial::line_of(&self.game_at(ply), mv, reply))
        };
        let is_doubtful = trial::is_suspect(&best, &played) || loss.abs() >= SURPRISE;
        match effort {
            Effort::Usual if is_doubtful && loss < PLAIN_BLUNDER => Effort::Deep,
            Effort::Deep if CLOSE_CALL.contains(&loss) && (loss - first_loss()).abs() >= UNREST => {
                Effort::Deepest
            }
            enough => enough,
        }
    }

    /// A deeper search may cast doubt on the neighbouring move, so this goes round until none does.
    fn search_until_sure(&self, moves: &[(usize, Move)]) -> Result<Searches, EngineFault> {
        let mut searches = Searches::new();
        loop {
            let mut wanted = BTreeMap::new();
            for &(ply, mv) in moves {
                let effort = self.effort_needed(ply, mv, &searches);
                for ply in [ply, ply + 1] {
                    if deepest(&searches, ply).is_none_or(|(done, _)| done < effort) {
                        let most = wanted.entry(ply).or_insert(effort);
                        *most = effort.max(*most);
                    }
                }
            }
            if wanted.is_empty() {
                return Ok(searches);
            }
            let query = |(&ply, &effort)| Query::new(self.game_at(ply), effort);
            let answers = (self.ask)(&Vec::from_iter(wanted.iter().map(query)))?;
            for ((ply, effort), mut lines) in wanted.into_iter().zip(answers) {
                searches.entry(ply).or_default().insert(effort, lines.swap_remove(0));
            }
        }
    }

    fn judgement(&self, ply: usize, mv: Move, searches: &Searches) -> Option<Judgement> {
        let (game, (_, [mut best, played])) = (self.game_at(ply), self.lines(ply, mv, searches)?);
        if best.moves[0] == mv {
            best = played.clone();
        }
        let mark = Mark::of_error(&best, &played);
        let (position, accuracy) = (*game.position(), Accuracy::default());
        Some(Judgement { position, best, played, mark, reason: None, accuracy, good_moves: None })
    }

    /// A quick search with two lines finds the candidates, and a deep one must agree.
    fn mark_only_moves(&self, judgements: &mut Judgements) -> Result<(), EngineFault> {
        let is_candidate = |ply: &usize| {
            let Judgement { best, played, .. } = &judgements[ply];
            best.moves[0] == played.moves[0]
                && UNDECIDED.contains(&best.chances())
                && !is_obvious(&self.game_at(*ply), played.moves[0])
        };
        let mut plies: Vec<usize> = judgements.keys().copied().filter(is_candidate).collect();
        for effort in [Effort::Quick, Effort::Deep] {
            let query = |&ply: &usize| Query { game: self.game_at(ply), effort, lines: 2 };
            let mut answers = (self.ask)(&Vec::from_iter(plies.iter().map(query)))?.into_iter();
            plies.retain(|ply| match answers.next().as_deref() {
                Some([first, second, ..]) => {
                    first.moves.first() == judgements[ply].played.moves.first()
                        && first.lead_over(second) >= Mark::OnlyMove.threshold()
                }
                _ => false,
            });
        }
        for ply in plies {
            judgements.entry(ply).and_modify(|it| it.mark = Some(Mark::OnlyMove));
        }
        Ok(())
    }

    /// Puts every other move on trial in an error's place.
    fn find_good_moves(
        &self,
        judgements: &mut Judgements,
        searches: &Searches,
    ) -> Result<(), EngineFault> {
        let is_wanted =
            |it: &Judgement| self.pupils.contains(&it.mover()) && self.good_moves.are_for(it);
        let errors = Vec::from_iter(judgements.iter_mut().filter(|(_, it)| is_wanted(it)));
        let trial = |(ply, it): &(&usize, &mut Judgement)| {
            let (game, known) = (self.game_at(**ply), [it.best.moves[0], it.played.moves[0]]);
            let shows_error = |reply: &ScoredLine| {
                Mark::of_error(&it.best, &trial::line_of(&game, known[1], reply)).is_some()
            };
            let is_plain = searches[&(**ply + 1)].get(&Effort::Usual).is_some_and(shows_error);
            let mut others = it.position.legal_moves();
            others.retain(|mv| !known.contains(mv));
            Trial::new(
                game,
                it.best.clone(),
                if is_plain { Effort::Usual } else { Effort::Deep },
                &others,
            )
        };
        let mut trials = Vec::from_iter(errors.iter().map(trial));
        let most =
            if self.good_moves == GoodMoves::ForPuzzles { MOST_ANSWERS - 1 } else { usize::MAX };
        Trial::hold_all(&mut trials, most, self.ask)?;
        for ((_, it), trial) in errors.into_iter().zip(trials) {
            let (best, others) = (&it.best, trial.good_lines());
            let moves = [best].into_iter().chain(others.iter().copied()).map(|line| line.moves[0]);
            it.good_moves = (others.len() <= most).then(|| moves.collect());
        }
        Ok(())
    }
}

fn add_accuracies(judgements: &mut Judgements) {
    let for_white = |it: &Judgement, line: &ScoredLine| {
        chances::chances(it.mover().pick(1, -1) * line.capped_centipawns())
    };
    let start = judgements.values().next().map(|it| for_white(it, &it.best));
    let later = judgements.values().map(|it| for_white(it, &it.played));
    let by_white = judgements.values().map(|it| it.mover() == Color::White);
    let accuracies = accuracy::of_moves(&Vec::from_iter(start.into_iter().chain(later)), by_white);
    judgements.values_mut().zip(accuracies).for_each(|(it, accuracy)| it.accuracy = accuracy);
}

/// Nobody deserves praise for taking back, or for taking what was left hanging.
fn is_obvious(game: &Game, mv: Move) -> bool {
    let position = game.position();
    let takes_last_mover = game.moves().last().is_some_and(|last| last.to() == mv.to());
    let takes_up = position
        .victim(mv)
        .is_some_and(|victim| victim.role().pawns() > position.mover(mv).role().pawns());
    let is_free = position.victim(mv).is_some() && !position.threats().contains(mv.to());
    takes_last_mover || takes_up || is_free || position.count_legal_moves() <= 2
}
