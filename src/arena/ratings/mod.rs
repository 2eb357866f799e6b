//! Maximum-likelihood Elo ratings from the results of any games.
//!
//! `results` gathers the games, `groups` finds the players that can be compared, `fit` rates
//! each group, and `tables` prints them.

mod fit;
mod groups;
mod information;
mod results;
mod tables;

use std::cmp::Reverse;

use serde::Serialize;

pub use self::fit::Anchor;
use self::fit::Fit;
use self::results::Pairing;
pub use self::results::{GameResult, Results};

#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct Standing {
    pub name: String,
    pub games: u64,
    pub wins: u64,
    pub draws: u64,
    pub losses: u64,
    /// The share of the points, from 0 to 1.
    pub score: f64,
    /// `None` where the results put no bound on it, as with a perfect score.
    pub elo: Option<f64>,
    /// Half the width of the 95% interval, against the anchor or else the group's average.
    pub elo_margin: Option<f64>,
    /// From 1. Only the ratings within a group can be compared.
    pub group: Option<usize>,
    #[serde(skip)]
    player: usize,
}

pub struct Ratings<'a> {
    results: &'a Results,
    anchors: Vec<Anchor>,
    /// Best first. A group comes before those that it has beaten.
    pub standings: Vec<Standing>,
}

#[derive(Serialize)]
pub struct RatingsJson<'a> {
    games: u64,
    distinct_games: u64,
    standings: &'a [Standing],
}

impl Results {
    pub fn ratings(&self, anchors: &[Anchor]) -> Ratings<'_> {
        // Worst first, and whatever the order in which the players appeared.
        let mut unrated = self.unrated_standings();
        unrated.sort_by(|a, b| a.score.total_cmp(&b.score).then_with(|| b.name.cmp(&a.name)));
        let order: Vec<usize> = unrated.iter().map(|standing| standing.player).collect();
        let anchored = Vec::from_iter(anchors.iter().map(|anchor| anchor.player));
        let groups = groups::split(&order, &anchored, self.pairings());
        unrated.sort_by_key(|standing| standing.player);

        let (mut standings, mut rated_groups) = (Vec::new(), 0);
        for group in groups {
            let mut members: Vec<Standing> =
                group.players.iter().map(|&it| unrated[it].clone()).collect();
            let fixed = Vec::from_iter(anchors.iter().filter_map(|anchor| {
                Some(Anchor {
                    player: group.players.iter().position(|&it| it == anchor.player)?,
                    ..*anchor
                })
            }));
            if members.len() > 1 || !fixed.is_empty() {
                rated_groups += 1;
                rate(&mut members, &group.pairings, &fixed, rated_groups);
            }
            standings.extend(members);
        }
        Ratings { results: self, anchors: anchors.to_vec(), standings }
    }

    fn unrated_standings(&self) -> Vec<Standing> {
        let mut counts = vec![[0; 3]; self.names().len()];
        for pairing in self.pairings() {
            for (half_points, count) in pairing.games.into_iter().enumerate() {
                counts[pairing.players[0]][half_points] += count;
                counts[pairing.players[1]][2 - half_points] += count;
            }
        }
        let standing = |(player, [losses, draws, wins]): (usize, [u64; 3])| {
            let games = losses + draws + wins;
            let score =
                if games == 0 { 0.5 } else { (2 * wins + draws) as f64 / (2 * games) as f64 };
            let name = self.names()[player].clone();
            Standing { name, games, wins, draws, losses, score, player, ..Standing::default() }
        };
        counts.into_iter().enumerate().map(standing).collect()
    }
}

/// Rates and sorts one group. Its anchors are numbered by their place in it.
fn rate(members: &mut [Standing], pairings: &[Pairing], anchors: &[Anchor], group: usize) {
    let fit = Fit::new(members.len(), pairings, anchors);
    let margins = fit.margins();
    // In hundredths, so that rounding errors do not decide a tie.
    let hundredths = |elo: f64| (elo * 100.0).round() as i64;
    for (place, member) in members.iter_mut().enumerate() {
        member.elo = Some(hundredths(fit.elo(place)) as f64 / 100.0);
        member.elo_margin = margins.as_ref().map(|it| hundredths(it[place]) as f64 / 100.0);
        member.group = Some(group);
    }
    members.sort_by_cached_key(|it| (Reverse(it.elo.map(hundredths)), it.name.clone()));
}

impl Ratings<'_> {
    pub fn json(&self) -> RatingsJson<'_> {
        let Results { games, distinct_games, .. } = *self.results;
        RatingsJson { games, distinct_games, standings: &self.standings }
    }

    /// A sentence for the user, if some ratings are not tied to the anchor.
    pub fn anchor_warning(&self) -> Option<String> {
        let words =
            "only the anchored group has its ratings fixed; those in each other group average 0";
        (!self.anchors.is_empty() && self.group_count() > 1).then(|| words.to_owned())
    }

    fn group_count(&self) -> usize {
        self.standings.iter().filter_map(|standing| standing.group).max().unwrap_or(0)
    }
}

#[cfg(test)]
mod tests;
