//! Where one player's errors come, and what to work on.

use std::collections::{BTreeMap, BTreeSet};
use std::time::Duration;

use serde::Serialize;

use super::figures::{Figures, Table, Totals, tenths};
use crate::chess::{Color, Position};
use crate::player::time_left;
use crate::review::game::{Review, Source};
use crate::review::judgement::Judgement;
use crate::review::reasons::Motif;

const LESSONS: usize = 3;
const EXAMPLES: usize = 3;
/// Fewer games than this say nothing about an opening.
const FEWEST_GAMES: u32 = 5;
const LAST_OPENING_MOVE: u32 = 12;
/// The most knights, bishops, rooks and queens that an endgame has, on both sides together.
const ENDGAME_PIECES: usize = 6;
/// Each band of time left, with the seconds at which it ends.
const CLOCK_BANDS: [(u64, &str); 5] = [
    (10, "Under 10 s"),
    (30, "10 to 30 s"),
    (120, "30 s to 2 min"),
    (600, "2 to 10 min"),
    (u64::MAX, "Over 10 min"),
];
const TIME_TROUBLE: Duration = Duration::from_secs(30);

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Phase {
    Opening,
    Middlegame,
    Endgame,
}

impl Phase {
    fn of(position: &Position) -> Self {
        let pieces =
            position.non_pawn_pieces(Color::White) | position.non_pawn_pieces(Color::Black);
        match position.fullmove_number() {
            _ if pieces.len() <= ENDGAME_PIECES => Self::Endgame,
            ..=LAST_OPENING_MOVE => Self::Opening,
            _ => Self::Middlegame,
        }
    }
}

/// Something that a player could work on.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Topic {
    Motif(Motif),
    TimeTrouble,
    Endgames,
    /// The first moves of the games with this opening.
    Opening(&'static str),
}

impl Topic {
    /// A heading, and what a player can do about it.
    fn lesson(self) -> (&'static str, &'static str) {
        match self {
            Self::Motif(motif) => motif.lesson(),
            Self::TimeTrouble => {
                ("Time trouble", "Play the quiet moves faster, to keep time for the end.")
            }
            Self::Endgames => {
                ("Endgames", "Play these endings out against the engine until they hold.")
            }
            Self::Opening(name) => {
                (name, "Learn the moves and the plans up to where these games went wrong.")
            }
        }
    }
}

#[derive(Clone, Serialize)]
pub struct Example {
    #[serde(flatten)]
    pub source: Source,
    pub ply: usize,
    #[serde(rename = "move")]
    pub numbered_move: String,
    loss: f64,
    pub note: String,
}

/// The errors among some moves.
#[derive(Default)]
struct Cost {
    moves: u32,
    errors: u32,
    points: f64,
    /// The costliest first.
    examples: Vec<Example>,
}

impl Cost {
    fn add(&mut self, error: Option<&Example>) {
        self.moves += 1;
        let Some(error) = error else { return };
        self.errors += 1;
        self.points += error.loss;
        self.examples
            .insert(self.examples.partition_point(|it| it.loss >= error.loss), error.clone());
        self.examples.truncate(LESSONS * EXAMPLES);
    }
}

/// A player's moves so far, sorted in every way that a profile shows.
#[derive(Default)]
pub struct Habits {
    openings: BTreeMap<&'static str, Totals>,
    colours: BTreeMap<usize, Totals>,
    phases: BTreeMap<Phase, Totals>,
    clock_bands: BTreeMap<usize, Totals>,
    topics: BTreeMap<Topic, Cost>,
    all: Cost,
}

#[derive(Serialize)]
pub struct Profile {
    by_opening: Vec<Figures>,
    by_colour: Vec<Figures>,
    by_phase: Vec<Figures>,
    by_clock: Vec<Figures>,
    by_motif: Vec<MotifCost>,
    pub work_on: Vec<Lesson>,
}

#[derive(Serialize)]
struct MotifCost {
    motif: Motif,
    errors: u32,
    loss: f64,
}

#[derive(Serialize)]
pub struct Lesson {
    pub title: String,
    pub advice: &'static str,
    pub examples: Vec<Example>,
}

impl Habits {
    /// One side's moves of a game.
    pub fn add(&mut self, review: &Review, color: Color) {
        let clocks = time_left(&review.game);
        let opening = review.opening.map_or("No named opening", |it| it.family());
        let band = |ply: usize| {
            let seconds = clocks[ply - 1]?.as_secs();
            CLOCK_BANDS.iter().position(|band| seconds < band.0)
        };
        let moves = Vec::from_iter(review.moves_by(color));
        sort_into(&mut self.openings, &moves, |_, _| Some(opening));
        sort_into(&mut self.colours, &moves, |_, _| Some(color.index()));
        sort_into(&mut self.phases, &moves, |_, it| Some(Phase::of(&it.position)));
        sort_into(&mut self.clock_bands, &moves, |ply, _| band(ply));
        for (ply, judgement) in moves {
            self.add_to_topics(review, ply, judgement, clocks[ply - 1]);
        }
    }

    fn add_to_topics(
        &mut self,
        review: &Review,
        ply: usize,
        judgement: &Judgement,
        clock: Option<Duration>,
    ) {
        let (phase, opening) =
            (Phase::of(&judgement.position), review.opening.map(|it| it.family()));
        let error = judgement.verdict().filter(|_| judgement.is_error()).map(|note| Example {
            source: review.source.clone(),
            ply,
            numbered_move: judgement.numbered_move(),
            loss: tenths(judgement.loss()),
            note,
        });
        let topics = [
            judgement.reason.as_ref().map(|it| Topic::Motif(it.motif())),
            clock.is_some_and(|it| it < TIME_TROUBLE).then_some(Topic::TimeTrouble),
            (phase == Phase::Endgame).then_some(Topic::Endgames),
            opening.filter(|_| phase == Phase::Opening).map(Topic::Opening),
        ];
        for topic in topics.into_iter().flatten() {
            self.topics.entry(topic).or_default().add(error.as_ref());
        }
        self.all.add(error.as_ref());
    }

    pub fn profile(&self) -> Profile {
        let mut openings: Vec<_> = self.openings.iter().collect();
        openings.sort_by_key(|(_, totals)| std::cmp::Reverse(totals.moves));
        let motif_cost = |(topic, cost, _): (Topic, &Cost, f64)| match topic {
            Topic::Motif(motif) => {
                Some(MotifCost { motif, errors: cost.errors, loss: tenths(cost.points) })
            }
            _ => None,
        };
        Profile {
            by_opening: openings.iter().map(|(name, totals)| totals.figures(name)).collect(),
            by_colour: rows(&self.colours, |index| Color::ALL[index].to_string()),
            by_phase: rows(&self.phases, |phase| format!("{phase:?}")),
            by_clock: rows(&self.clock_bands, |band| CLOCK_BANDS[band].1.to_owned()),
            by_motif: self.costliest_topics().into_iter().filter_map(motif_cost).collect(),
            work_on: self.lessons(),
        }
    }

    /// The topics that cost anything, each with its points. A motif costs all that its errors lost.
    /// A situation costs only what was lost beyond the player's usual rate, or the one with the most
    /// moves would always win.
    fn costliest_topics(&self) -> Vec<(Topic, &Cost, f64)> {
        let usual_rate = self.all.points / f64::from(self.all.moves.max(1));
        let points = |topic, cost: &Cost| match topic {
            Topic::Motif(_) => Some(cost.points),
            Topic::Opening(name) if self.openings[name].games < FEWEST_GAMES => None,
            _ if cost.errors < 2 => None,
            _ => Some(cost.points - usual_rate * f64::from(cost.moves)).filter(|&it| it >= 1.0),
        };
        let topics =
            self.topics.iter().filter_map(|(&it, cost)| Some((it, cost, points(it, cost)?)));
        let mut topics = Vec::from_iter(topics);
        topics.sort_by(|a, b| b.2.total_cmp(&a.2));
        topics
    }

    /// No example is shown twice, so a topic that has none of its own is left out.
    fn lessons(&self) -> Vec<Lesson> {
        let mut lessons: Vec<Lesson> = Vec::new();
        for (topic, cost, points) in self.costliest_topics() {
            let is_new = |example: &&Example| {
                let mut shown = lessons.iter().flat_map(|lesson| &lesson.examples);
                shown.all(|it| (&it.source, it.ply) != (&example.source, example.ply))
            };
            let examples =
                Vec::from_iter(cost.examples.iter().filter(is_new).take(EXAMPLES).cloned());
            let ((name, advice), errors) = (topic.lesson(), cost.errors);
            let title = format!(
                "{name}: {errors} error{}, {} points of winning chances{}",
                if errors == 1 { "" } else { "s" },
                points.round(),
                if matches!(topic, Topic::Motif(_)) { "" } else { " more than usual" }
            );
            if !examples.is_empty() && lessons.len() < LESSONS {
                lessons.push(Lesson { title, advice, examples });
            }
        }
        lessons
    }
}

/// Adds the moves of one game to the groups that their keys name.
fn sort_into<Key: Copy + Ord>(
    groups: &mut BTreeMap<Key, Totals>,
    moves: &[(usize, &Judgement)],
    key: impl Fn(usize, &Judgement) -> Option<Key>,
) {
    for group in BTreeSet::from_iter(moves.iter().filter_map(|&(ply, it)| key(ply, it))) {
        let members = moves.iter().filter(|&&(ply, it)| key(ply, it) == Some(group));
        groups.entry(group).or_default().add_game(members.map(|&(_, it)| it));
    }
}

fn rows<Key: Copy>(groups: &BTreeMap<Key, Totals>, name: impl Fn(Key) -> String) -> Vec<Figures> {
    groups.iter().map(|(&key, totals)| totals.figures(&name(key))).collect()
}

impl Profile {
    /// Those that have any rows.
    pub fn tables(&self) -> Vec<Table> {
        let cells = |it: &MotifCost| {
            vec![it.motif.lesson().0.to_owned(), it.errors.to_string(), it.loss.round().to_string()]
        };
        let tables = [
            Table::of_figures(
                "Opening",
                self.by_opening.iter().filter(|it| it.games >= FEWEST_GAMES),
            ),
            Table::of_figures("Colour", &self.by_colour),
            Table::of_figures("Phase", &self.by_phase),
            Table::of_figures("Time left", &self.by_clock),
            Table {
                head: vec!["Motif", "Errors", "Points lost"],
                rows: self.by_motif.iter().map(cells).collect(),
            },
        ];
        tables.into_iter().filter(|table| !table.rows.is_empty()).collect()
    }
}
