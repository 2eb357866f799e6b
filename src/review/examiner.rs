//! Judging the moves of a game. Each position has one search, which serves both the move that
//! leads to it and the move from it. Only a verdict in doubt has it replaced by a deeper one.

use std::collections::BTreeMap;
use std::ops::Range;

use super::chances::{Mark, ScoredLine};
use super::engines::{Answers, Effort, Query};
use super::judgement::Judgement;
use super::reasons;
use crate::chess::{Game, Move};
use crate::formats::pgn::PgnGame;
use crate::player::EngineFault;

/// A first look that finds this much loss is repeated more deeply.
const SUSPICIOUS_LOSS: f64 = 3.0;
/// So is one whose score moves this far without any error, since one of its searches is wrong.
const SURPRISE: f64 = 7.0;
/// A loss just short of a mistake gets a third look: a blunder that is hard to see begins so.
const CLOSE_CALL: Range<f64> = 7.0..10.0;
/// Outside these chances the game is decided, and no move is the only one.
const UNDECIDED: Range<f64> = 25.0..99.0;
/// With more good moves than this, a position is no puzzle.
const MOST_SOLUTIONS: usize = 5;

/// For which errors the other good moves are looked for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum GoodMoves {
    Never,
    ForPuzzles,
    ForEveryError,
}

pub struct Examiner<'a> {
    pub record: &'a PgnGame,
    pub ask: &'a dyn Fn(&[Query]) -> Answers,
    pub has_multi_pv: bool,
    pub good_moves: GoodMoves,
}

/// The deepest search of each position, by ply.
type Searches = BTreeMap<usize, (Effort, ScoredLine)>;

/// A move of the game, other than a null move.
struct Played {
    ply: usize,
    mv: Move,
    draws: bool,
}

impl Played {
    /// The best line, and the played one.
    fn lines(&self, searches: &Searches) -> (ScoredLine, ScoredLine) {
        let reply = &searches[&(self.ply + 1)].1;
        let played =
            if self.draws { ScoredLine::drawn_by(self.mv) } else { reply.preceded_by(self.mv) };
        (searches[&self.ply].1.clone(), played)
    }

    /// What the positions before and after the move should be searched with.
    fn effort_needed(&self, searches: &Searches) -> Effort {
        let [Some((before, _)), Some((after, _))] = [0, 1].map(|it| searches.get(&(self.ply + it)))
        else {
            return Effort::Usual;
        };
        let (best, played) = self.lines(searches);
        let loss = best.lead_over(&played);
        let is_suspect = best.moves[0] != self.mv
            && (loss >= SUSPICIOUS_LOSS || Mark::of_error(&best, &played).is_some());
        match before.min(after) {
            Effort::Usual if is_suspect || loss.abs() >= SURPRISE => Effort::Deep,
            Effort::Deep if CLOSE_CALL.contains(&loss) => Effort::Deepest,
            &enough => enough,
        }
    }
}

impl Examiner<'_> {
    /// A judgement for each ply of the main line; `None` for a null move.
    pub fn judge(&self) -> Result<Vec<Option<Judgement>>, EngineFault> {
        let plies = &self.record.main_line.plies;
        let played = |ply: usize| {
            let draws = self.game_at(ply + 1).outcome().is_some_and(|it| it.winner().is_none());
            Some(Played { ply, mv: plies[ply].mv?, draws })
        };
        let moves: Vec<Played> = (0..plies.len()).filter_map(played).collect();
        let searches = self.search_until_sure(&moves)?;
        let mut judgements: BTreeMap<usize, Judgement> =
            moves.iter().map(|it| (it.ply, self.judgement(it, &searches))).collect();
        if self.has_multi_pv {
            self.mark_only_moves(&mut judgements)?;
            self.find_good_moves(&mut judgements)?;
        }
        Ok((0..plies.len()).map(|ply| judgements.remove(&ply)).collect())
    }

    fn game_at(&self, ply: usize) -> Game {
        self.record.main_line.game_after(&self.record.start, ply)
    }

    /// A deeper search may cast doubt on the neighbouring move, so this goes round until none does.
    fn search_until_sure(&self, moves: &[Played]) -> Result<Searches, EngineFault> {
        let mut searches = Searches::new();
        loop {
            let mut wanted = BTreeMap::new();
            for played in moves {
                let effort = played.effort_needed(&searches);
                for ply in [played.ply, played.ply + 1] {
                    if searches.get(&ply).is_none_or(|(done, _)| *done < effort) {
                        let most = wanted.entry(ply).or_insert(effort);
                        *most = effort.max(*most);
                    }
                }
            }
            if wanted.is_empty() {
                return Ok(searches);
            }
            let queries: Vec<Query> =
                wanted.into_iter().map(|(ply, effort)| Query { ply, effort, lines: 1 }).collect();
            for (query, mut lines) in queries.iter().zip((self.ask)(&queries)?) {
                searches.insert(query.ply, (query.effort, lines.swap_remove(0)));
            }
        }
    }

    fn judgement(&self, played: &Played, searches: &Searches) -> Judgement {
        let (game, (mut best, mut played)) = (self.game_at(played.ply), played.lines(searches));
        if best.moves[0] == played.moves[0] {
            best = played.clone();
        }
        let mark = Mark::of_error(&best, &played);
        let reason = mark.and_then(|_| reasons::explain(&game, &mut best, &mut played));
        let good_moves = mark.map(|_| best.moves[0]).into_iter().collect();
        let position = *game.position();
        Judgement { position, best, played, mark, reason, good_moves, is_puzzle: false }
    }

    /// A quick search with two lines finds the candidates, and a deep one must agree.
    fn mark_only_moves(
        &self,
        judgements: &mut BTreeMap<usize, Judgement>,
    ) -> Result<(), EngineFault> {
        let is_candidate = |ply: &usize| {
            let Judgement { best, played, .. } = &judgements[ply];
            best.moves[0] == played.moves[0]
                && UNDECIDED.contains(&best.chances())
                && !is_obvious(&self.game_at(*ply), played.moves[0])
        };
        let mut plies: Vec<usize> = judgements.keys().copied().filter(is_candidate).collect();
        for effort in [Effort::Quick, Effort::Deep] {
            let queries: Vec<Query> =
                plies.iter().map(|&ply| Query { ply, effort, lines: 2 }).collect();
            let mut answers = (self.ask)(&queries)?.into_iter();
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

    /// Asks for one line more than a puzzle may have solutions. Where even that one is good, and
    /// every good move is wanted, asks for all moves.
    fn find_good_moves(
        &self,
        judgements: &mut BTreeMap<usize, Judgement>,
    ) -> Result<(), EngineFault> {
        let (least, widths): (_, &[usize]) = match self.good_moves {
            GoodMoves::Never => return Ok(()),
            GoodMoves::ForPuzzles => (Mark::Mistake, &[MOST_SOLUTIONS + 1]),
            GoodMoves::ForEveryError => (Mark::Inaccuracy, &[MOST_SOLUTIONS + 1, usize::MAX]),
        };
        let mut open: Vec<_> =
            judgements.iter_mut().filter(|(_, it)| it.mark >= Some(least)).collect();
        for (round, &width) in widths.iter().enumerate() {
            let query = |(ply, it): &(&usize, &mut Judgement)| Query {
                ply: **ply,
                effort: Effort::Deep,
                lines: width.min(it.position.count_legal_moves()),
            };
            let mut answers = (self.ask)(&open.iter().map(query).collect::<Vec<_>>())?.into_iter();
            open.retain_mut(|(_, it)| {
                let lines = answers.next().unwrap_or_default();
                let good = good_moves_among(&lines);
                it.is_puzzle = round == 0 && is_puzzle(it, &good, lines.len());
                let is_cut_short = good.len() == width;
                for mv in good {
                    if mv != it.played.moves[0] && !it.good_moves.contains(&mv) {
                        it.good_moves.push(mv);
                    }
                }
                is_cut_short
            });
        }
        Ok(())
    }
}

fn good_moves_among(lines: &[ScoredLine]) -> Vec<Move> {
    let good = lines.iter().filter(|line| Mark::of_error(&lines[0], line).is_none());
    good.filter_map(|line| line.moves.first().copied()).collect()
}

/// The search for other moves must have found a bad one, and must agree that the played one is.
fn is_puzzle(judgement: &Judgement, good: &[Move], searched: usize) -> bool {
    judgement.mark >= Some(Mark::Mistake)
        && good.len() < searched
        && !good.contains(&judgement.played.moves[0])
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
