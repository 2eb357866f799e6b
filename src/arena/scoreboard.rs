//! A match's results so far, as text and as JSON.

use std::fmt;

use serde::Serialize;

use super::ratings::{Results, Standing};
use super::record::GameSummary;
use super::schedule::Pair;
use super::{EloModel, Sprt, Tally};
use crate::chess::Color;

/// Lists hold a figure for each entrant.
pub struct Scoreboard {
    pub results: Results,
    sprt: Option<Sprt>,
    /// For the first player of each pair, so it means something only for two engines.
    all: Tally,
    /// The same, without the pairs that repeat a game.
    distinct: Tally,
    pub(super) repeats_in_a_row: u64,
    /// Games ended by a crash, a hang, an illegal move or the clock.
    forfeits: Vec<u64>,
    illegal_lines: Vec<u64>,
}

#[derive(Serialize)]
pub struct MatchJson<'a> {
    engines: &'a [String],
    games: u64,
    distinct_games: u64,
    #[serde(flatten)]
    head_to_head: Option<HeadToHeadJson>,
    forfeits: &'a [u64],
    illegal_lines: &'a [u64],
    sprt: Option<SprtJson>,
    standings: Vec<Standing>,
}

#[derive(Serialize)]
struct HeadToHeadJson {
    wins: u64,
    draws: u64,
    losses: u64,
    pairs: [u64; 5],
    score: Option<f64>,
    elo: Option<f64>,
    elo_margin: Option<f64>,
}

#[derive(Serialize)]
struct SprtJson {
    llr: f64,
    decision: &'static str,
    model: EloModel,
}

impl Scoreboard {
    pub(super) fn new(names: Vec<String>, sprt: Option<Sprt>) -> Self {
        Self {
            sprt,
            all: Tally::default(),
            distinct: Tally::default(),
            repeats_in_a_row: 0,
            forfeits: vec![0; names.len()],
            illegal_lines: vec![0; names.len()],
            results: Results::among(&names),
        }
    }

    pub(super) fn count(&mut self, pair: Pair, games: [GameSummary; 2]) {
        let mut is_new = true;
        for (game, seating) in games.iter().zip(pair.seatings()) {
            is_new &= self.results.add(seating, game.result);
            for (color, player) in Color::ALL.into_iter().zip(seating) {
                self.forfeits[player] += u64::from(game.culprit == Some(color));
                self.illegal_lines[player] += u64::from(game.illegal_lines[color.index()]);
            }
        }
        let half_points =
            Color::ALL.map(|color| games[color.index()].result.verdict.half_points(color));
        self.all.add_pair(half_points);
        if is_new {
            self.distinct.add_pair(half_points);
        }
        self.repeats_in_a_row = if is_new { 0 } else { self.repeats_in_a_row + 1 };
    }

    pub fn names(&self) -> &[String] {
        self.results.names()
    }

    pub fn pair_count(&self) -> u64 {
        self.all.pair_count()
    }

    pub fn is_head_to_head(&self) -> bool {
        self.names().len() == 2
    }

    pub(super) fn is_decided(&self) -> bool {
        self.sprt.is_some_and(|sprt| sprt.decision(&self.distinct).is_some())
    }

    /// One line, for a progress bar.
    pub fn headline(&self) -> String {
        let mut text = self.results.game_count_text();
        if self.is_head_to_head() && self.pair_count() > 0 {
            text += &format!(", {}{}", self.all.score_text(), self.distinct.elo_text());
        }
        text.extend(self.test().map(|test| format!(", LLR {:+.2}", test.llr)));
        text
    }

    fn test(&self) -> Option<SprtJson> {
        self.sprt.map(|sprt| SprtJson {
            llr: sprt.log_likelihood_ratio(&self.distinct),
            decision: match sprt.decision(&self.distinct) {
                Some(true) => "passed",
                Some(false) => "failed",
                None => "undecided",
            },
            model: sprt.model,
        })
    }

    pub fn json(&self) -> MatchJson<'_> {
        let [losses, draws, wins] = self.all.games;
        let head_to_head = HeadToHeadJson {
            wins,
            draws,
            losses,
            pairs: self.all.pairs,
            score: (self.pair_count() > 0).then(|| self.all.score()),
            elo: self.distinct.elo().filter(|_| self.pair_count() > 0),
            elo_margin: self.distinct.elo_margin(),
        };
        MatchJson {
            engines: self.names(),
            games: self.results.games,
            distinct_games: self.results.distinct_games,
            head_to_head: self.is_head_to_head().then_some(head_to_head),
            forfeits: &self.forfeits,
            illegal_lines: &self.illegal_lines,
            sprt: self.test(),
            standings: match self.pair_count() {
                0 => Vec::new(),
                _ => self.results.ratings(&[]).standings,
            },
        }
    }

    /// Only the engines that have any.
    fn named_counts(&self, counts: &[u64]) -> String {
        let named = self.names().iter().zip(counts).filter(|&(_, &count)| count > 0);
        let list: Vec<String> = named.map(|(name, count)| format!("{count} by {name}")).collect();
        if list.is_empty() { "none".to_owned() } else { list.join(", ") }
    }
}

impl fmt::Display for Scoreboard {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { forfeits, illegal_lines, .. } = self;
        if self.pair_count() == 0 {
            return f.write_str("0 games: no pair was finished");
        }
        let [a, b] = self.names() else {
            let [forfeits, lines] = [forfeits, illegal_lines].map(|it| self.named_counts(it));
            return write!(
                f,
                "{}\nforfeits: {forfeits}; illegal lines: {lines}",
                self.results.ratings(&[])
            );
        };
        writeln!(f, "{a} against {b}: {}", self.headline())?;
        writeln!(f, "pairs worth 0 to 2 points: {:?}", self.all.pairs)?;
        write!(f, "forfeits: {} and {}; ", forfeits[0], forfeits[1])?;
        write!(f, "illegal lines: {} and {}", illegal_lines[0], illegal_lines[1])?;
        if let Some((Sprt { elo0, elo1, model, .. }, test)) = self.sprt.zip(self.test()) {
            write!(f, "\nSPRT [{elo0}, {elo1}]: {} ({model} Elo)", test.decision)?;
        }
        Ok(())
    }
}
