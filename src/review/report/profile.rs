//! Where one player's errors come, and what to work on.

use std::collections::BTreeMap;
use std::time::Duration;

use serde::Serialize;

use super::figures::{Figures, Table, Totals, tenths};
use crate::chess::{Color, Position};
use crate::review::game::{Review, Source};
use crate::review::judgement::Judgement;
use crate::review::reasons::Motif;

const LESSONS: usize = 3;
const EXAMPLES: usize = 3;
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
    ply: usize,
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
    pub fn add(&mut self, review: &Review, ply: usize, judgement: &Judgement) {
        let (phase, clock) =
            (Phase::of(&judgement.position), review.game.main_line.plies[ply - 1].clock());
        let opening = review.opening.map(|it| it.family());
        self.openings.entry(opening.unwrap_or("No named opening")).or_default().add(judgement);
        self.colours.entry(judgement.mover().index()).or_default().add(judgement);
        self.phases.entry(phase).or_default().add(judgement);
        if let Some(band) =
            clock.and_then(|it| CLOCK_BANDS.iter().position(|band| it.as_secs() < band.0))
        {
            self.clock_bands.entry(band).or_default().add(judgement);
        }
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
        let motif_cost = |(topic, cost): (Topic, &Cost)| match topic {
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

    /// A motif costs all that its errors lost. A situation costs only what was lost beyond the
    /// player's usual rate, or the one with the most moves would always win.
    fn costliest_topics(&self) -> Vec<(Topic, &Cost)> {
        let usual_rate = self.all.points / f64::from(self.all.moves.max(1));
        let weight = |&(topic, cost): &(Topic, &Cost)| match topic {
            Topic::Motif(_) => cost.points,
            _ if cost.errors < 2 => 0.0,
            _ => cost.points - usual_rate * f64::from(cost.moves),
        };
        let mut topics: Vec<_> = self.topics.iter().map(|(&topic, cost)| (topic, cost)).collect();
        topics.retain(|it| matches!(it.0, Topic::Motif(_)) || weight(it) > 0.0);
        topics.sort_by(|a, b| weight(b).total_cmp(&weight(a)));
        topics
    }

    /// Examples that no earlier lesson has are preferred.
    fn lessons(&self) -> Vec<Lesson> {
        let mut lessons: Vec<Lesson> = Vec::new();
        for (topic, cost) in self.costliest_topics().into_iter().take(LESSONS) {
            let ((name, advice), mut examples) = (topic.lesson(), cost.examples.clone());
            examples.sort_by_key(|example| {
                let mut shown = lessons.iter().flat_map(|lesson| &lesson.examples);
                shown.any(|it| (&it.source, it.ply) == (&example.source, example.ply))
            });
            examples.truncate(EXAMPLES);
            let errors =
                format!("{} error{}", cost.errors, if cost.errors == 1 { "" } else { "s" });
            let title =
                format!("{name}: {errors}, {} points of winning chances", cost.points.round());
            lessons.push(Lesson { title, advice, examples });
        }
        lessons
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
            Table::of_figures("Opening", &self.by_opening),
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
