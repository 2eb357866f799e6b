//! Gathering results: who scored what against whom, with repeats and pairs recognised.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::hash::{DefaultHasher, Hash, Hasher};

use crate::arena::settings;
use crate::chess::{Color, Position, Verdict};
use crate::formats::pgn::{PgnGame, name_key};
use crate::support::text::{printable, quoted};

/// Shorter games that were broken off may be alike by chance, or be mere results.
const TELLING_PLIES: usize = 10;

#[derive(Clone, Copy, Debug)]
pub struct GameResult {
    pub verdict: Verdict,
    /// The same for identical games. `None` if the moves are too few to tell.
    pub(super) fingerprint: Option<u64>,
    /// The same for the two games of a pair: their start position, or else their round.
    pub(super) pair_key: Option<u64>,
}

impl GameResult {
    /// `None` for an unfinished game.
    pub fn of(record: &PgnGame) -> Option<Self> {
        let verdict = Verdict::from_result(record.result())?;
        let (start, line) = (&record.start, &record.main_line);
        let is_set_up = *start != Position::start();
        let is_telling = match line.plies.len() {
            TELLING_PLIES.. => true,
            plies => is_set_up || line.game_after(start, plies).outcome().is_some(),
        };
        let moves: Vec<_> = line.plies.iter().map(|ply| ply.mv).collect();
        let round = record.tag("Round").and_then(|round| round.split('.').next());
        let round = round.filter(|round| round.starts_with(|first: char| first.is_ascii_digit()));
        Some(Self {
            verdict,
            fingerprint: is_telling.then(|| hash((start.key(), moves, verdict.result()))),
            pair_key: if is_set_up { Some(start.key()) } else { round.map(hash) },
        })
    }

    /// People play the same game again on another day. A match of ours may run past midnight.
    fn on_occasion_of(self, record: &PgnGame) -> Self {
        let date = record.tag("Date").filter(|_| record.tag(settings::TAG).is_none());
        let with_occasion = |fingerprint| hash((fingerprint, record.tag("Event"), date));
        Self { fingerprint: self.fingerprint.map(with_occasion), ..self }
    }
}

fn hash(value: impl Hash) -> u64 {
    let mut hasher = DefaultHasher::new();
    value.hash(&mut hasher);
    hasher.finish()
}

/// The games between two players, counted by the first one's half points.
#[derive(Clone, Copy, Debug, Default)]
pub struct Pairing {
    pub players: [usize; 2],
    /// With the repeats.
    pub games: [u64; 3],
    /// The distinct games that have no partner, and those that have.
    pub singles: [u64; 3],
    pub pairs: [u64; 5],
}

impl Pairing {
    fn turn_round(&mut self) {
        self.players.reverse();
        [&mut self.games[..], &mut self.singles, &mut self.pairs]
            .into_iter()
            .for_each(<[_]>::reverse);
    }

    fn add(&mut self, other: &Self) {
        let sums = self.games.iter_mut().chain(&mut self.singles).chain(&mut self.pairs);
        let more = other.games.iter().chain(&other.singles).chain(&other.pairs);
        sums.zip(more).for_each(|(sum, more)| *sum += more);
    }

    /// Each kind of independent result: how many there are, and the games and points of one.
    pub fn samples(&self) -> impl Iterator<Item = (f64, f64, f64)> {
        [(&self.singles[..], 1.0), (&self.pairs[..], 2.0)].into_iter().flat_map(
            |(counts, games)| {
                counts
                    .iter()
                    .zip(0..)
                    .map(move |(&count, half)| (count as f64, games, f64::from(half) / 2.0))
            },
        )
    }

    /// Each player's, in the distinct games.
    pub fn points(&self) -> [f64; 2] {
        self.samples().fold([0.0; 2], |[first, second], (count, games, points)| {
            [first + count * points, second + count * (games - points)]
        })
    }
}

#[derive(Default)]
pub struct Results {
    pub games: u64,
    pub distinct_games: u64,
    names: Vec<String>,
    players: HashMap<String, usize>,
    /// The players of our own matches, whose names were meant to differ.
    engines: HashSet<usize>,
    /// By their players, the lower number first.
    pairings: BTreeMap<[usize; 2], Pairing>,
    /// White, Black and the fingerprint.
    seen: HashSet<([usize; 2], u64)>,
    /// The half points of each game that waits for its partner, by White, Black and the pair key.
    unpaired: HashMap<([usize; 2], u64), usize>,
}

impl Results {
    /// The players are numbered in this order.
    pub fn among(names: &[String]) -> Self {
        let players = names.iter().cloned().zip(0..).collect();
        Self { names: names.to_vec(), players, ..Self::default() }
    }

    pub fn names(&self) -> &[String] {
        &self.names
    }

    pub fn player(&self, name: &str) -> Option<usize> {
        let by_key = || self.names.iter().position(|known| name_key(known) == name_key(name));
        self.players.get(name).copied().or_else(by_key)
    }

    /// Tells whether the game can be rated: it needs a result, and two players with names.
    pub fn add_record(&mut self, record: &PgnGame) -> bool {
        let names = record.players().map(|name| printable(name.trim()));
        let has_players =
            names[0] != names[1] && !names.iter().any(|it| ["", "?"].contains(&it.as_str()));
        let Some(result) = GameResult::of(record).filter(|_| has_players) else { return false };
        let seating = names.map(|name| {
            *self.players.entry(name).or_insert_with_key(|name| {
                self.names.push(name.clone());
                self.names.len() - 1
            })
        });
        self.engines.extend(record.tag(settings::TAG).iter().flat_map(|_| seating));
        self.add(seating, result.on_occasion_of(record));
        true
    }

    /// Once all games are in, makes one player of all the spellings of a name. Returns a sentence
    /// for each such player.
    pub fn merge_spellings(&mut self) -> Vec<String> {
        let (mut firsts, mut notes) = (Vec::from_iter(0..self.names.len()), Vec::new());
        for group in self.spellings() {
            group.iter().for_each(|&player| firsts[player] = group[0]);
            let names = Vec::from_iter(group.iter().map(|&player| quoted(&self.names[player])));
            notes.push(format!("counted as one player: {}", names.join(", ")));
        }
        let (mut numbers, old_names) = (Vec::new(), std::mem::take(&mut self.names));
        for (player, name) in old_names.into_iter().enumerate() {
            numbers.push(numbers.get(firsts[player]).copied().unwrap_or(self.names.len()));
            self.names.extend((firsts[player] == player).then_some(name));
        }
        self.players.values_mut().for_each(|player| *player = numbers[*player]);
        for old in std::mem::take(&mut self.pairings).into_values() {
            let mut old = Pairing { players: old.players.map(|player| numbers[player]), ..old };
            if !old.players.is_sorted() {
                old.turn_round();
            }
            self.pairings.entry(old.players).and_modify(|it| it.add(&old)).or_insert(old);
        }
        notes
    }

    /// The groups of players who are one. Those who have met, or are engines of our matches, are not.
    fn spellings(&self) -> Vec<Vec<usize>> {
        let keys = Vec::from_iter(self.names.iter().map(|name| name_key(name)));
        let mut groups: BTreeMap<&str, Vec<usize>> = BTreeMap::new();
        keys.iter().zip(0..).for_each(|(key, player)| groups.entry(key).or_default().push(player));
        for &[a, _] in self.pairings.keys().filter(|&&[a, b]| keys[a] == keys[b]) {
            groups.remove(&*keys[a]);
        }
        let engines = |group: &[usize]| group.iter().filter(|it| self.engines.contains(it)).count();
        groups.into_values().filter(|group| group.len() > 1 && engines(group) < 2).collect()
    }

    /// Tells whether the game is new, and no repeat.
    pub fn add(&mut self, [white, black]: [usize; 2], result: GameResult) -> bool {
        let (players, first_has) = if white < black {
            ([white, black], Color::White)
        } else {
            ([black, white], Color::Black)
        };
        let half_points = usize::from(result.verdict.half_points(first_has));
        let pairing =
            self.pairings.entry(players).or_insert(Pairing { players, ..Pairing::default() });
        pairing.games[half_points] += 1;
        self.games += 1;
        if result.fingerprint.is_some_and(|it| !self.seen.insert(([white, black], it))) {
            return false;
        }
        self.distinct_games += 1;
        match result.pair_key.and_then(|key| self.unpaired.remove(&([black, white], key))) {
            Some(partners) => {
                pairing.singles[partners] -= 1;
                pairing.pairs[partners + half_points] += 1;
            }
            None => {
                pairing.singles[half_points] += 1;
                self.unpaired
                    .extend(result.pair_key.map(|key| (([white, black], key), half_points)));
            }
        }
        true
    }

    pub(super) fn pairings(&self) -> impl Iterator<Item = &Pairing> + Clone {
        self.pairings.values()
    }

    /// A player's losses, draws and wins against another, if they have met.
    pub(super) fn between(&self, player: usize, other: usize) -> Option<[u64; 3]> {
        let [losses, draws, wins] =
            self.pairings.get(&[player.min(other), player.max(other)])?.games;
        Some(if player < other { [losses, draws, wins] } else { [wins, draws, losses] })
    }

    pub fn game_count_text(&self) -> String {
        match self.distinct_games {
            distinct if distinct < self.games => {
                format!("{} games ({distinct} distinct)", self.games)
            }
            _ => format!("{} games", self.games),
        }
    }

    pub fn repeat_warning(&self) -> Option<String> {
        let Self { games, distinct_games, .. } = self;
        (distinct_games < games).then(|| {
            format!(
                "only {distinct_games} of the {games} games are distinct; \
                 identical games count once in the statistics"
            )
        })
    }
}
