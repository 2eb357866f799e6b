//! The options: one line each for name, place and range.

use std::ffi::{OsStr, OsString};
use std::ops::RangeInclusive;
use std::time::Duration;

use super::levels;
use crate::support::text::quoted;

const IS_WASM: bool = cfg!(target_family = "wasm");
pub const HAS_FILES: bool = !IS_WASM;
const MAX_THREADS: u64 = if IS_WASM { 1 } else { 1024 };
const MAX_HASH_MEGABYTES: u64 = if IS_WASM { 1024 } else { 1 << 25 };
const FULL_SKILL: u64 = 20;
const MOST_CONTEMPT: i64 = 100;
const RATING_GAP_PER_CENTIPAWN: i64 = 6;

/// The value of every option.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Settings {
    pub hash_megabytes: u64,
    pub hash_file: OsString,
    pub threads: u64,
    pub multi_pv: u64,
    /// Only tells the GUI that the engine can ponder; `go ponder` works either way.
    pub ponder: bool,
    pub overhead_milliseconds: u64,
    pub chess960: bool,
    pub shows_wdl: bool,
    pub limits_strength: bool,
    pub limited_elo: u64,
    pub skill_level: u64,
    pub contempt: i64,
    pub own_rating: u64,
    pub opponent: String,
    pub is_analysing: bool,
    pub syzygy_path: OsString,
    pub syzygy_probe_limit: u64,
    pub syzygy_probe_depth: u64,
    pub syzygy_fifty_moves: bool,
    pub own_book: bool,
    pub book_file: OsString,
    pub eval_file: OsString,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            hash_megabytes: 16,
            hash_file: OsString::new(),
            threads: 1,
            multi_pv: 1,
            ponder: false,
            overhead_milliseconds: 20,
            chess960: false,
            shows_wdl: false,
            limits_strength: false,
            limited_elo: 1500,
            skill_level: FULL_SKILL,
            contempt: 0,
            own_rating: 0,
            opponent: String::new(),
            is_analysing: false,
            syzygy_path: OsString::new(),
            syzygy_probe_limit: 7,
            syzygy_probe_depth: 1,
            syzygy_fifty_moves: true,
            own_book: false,
            book_file: OsString::new(),
            eval_file: OsString::new(),
        }
    }
}

#[derive(Clone, Copy)]
pub enum HashAction {
    Clear,
    Save,
    Load,
}

/// Where an option keeps its value.
pub enum Field<'a> {
    Button(HashAction),
    Check(&'a mut bool),
    Spin(&'a mut u64, RangeInclusive<u64>),
    SignedSpin(&'a mut i64, RangeInclusive<i64>),
    Text(&'a mut String),
    Path(&'a mut OsString),
}

/// What setting an option asks of the engine.
pub enum Change {
    Button(HashAction),
    Value,
}

impl Settings {
    /// Every option by its UCI name, in the order that `uci` lists them.
    pub fn fields(&mut self) -> Vec<(&'static str, Field<'_>)> {
        let all = [
            ("Hash", Field::Spin(&mut self.hash_megabytes, 1..=MAX_HASH_MEGABYTES)),
            ("Clear Hash", Field::Button(HashAction::Clear)),
            ("Threads", Field::Spin(&mut self.threads, 1..=MAX_THREADS)),
            ("MultiPV", Field::Spin(&mut self.multi_pv, 1..=256)),
            ("Ponder", Field::Check(&mut self.ponder)),
            ("Move Overhead", Field::Spin(&mut self.overhead_milliseconds, 0..=10_000)),
            ("UCI_Chess960", Field::Check(&mut self.chess960)),
            ("UCI_ShowWDL", Field::Check(&mut self.shows_wdl)),
            ("UCI_LimitStrength", Field::Check(&mut self.limits_strength)),
            ("UCI_Elo", Field::Spin(&mut self.limited_elo, levels::ELO_RANGE)),
            ("Skill Level", Field::Spin(&mut self.skill_level, 0..=FULL_SKILL)),
            ("Contempt", Field::SignedSpin(&mut self.contempt, -MOST_CONTEMPT..=MOST_CONTEMPT)),
            ("Own Rating", Field::Spin(&mut self.own_rating, 0..=4000)),
            ("UCI_Opponent", Field::Text(&mut self.opponent)),
            ("UCI_AnalyseMode", Field::Check(&mut self.is_analysing)),
            ("SyzygyPath", Field::Path(&mut self.syzygy_path)),
            ("SyzygyProbeLimit", Field::Spin(&mut self.syzygy_probe_limit, 0..=7)),
            ("SyzygyProbeDepth", Field::Spin(&mut self.syzygy_probe_depth, 1..=100)),
            ("Syzygy50MoveRule", Field::Check(&mut self.syzygy_fifty_moves)),
            ("OwnBook", Field::Check(&mut self.own_book)),
            ("BookFile", Field::Path(&mut self.book_file)),
            ("EvalFile", Field::Path(&mut self.eval_file)),
            ("Hash File", Field::Path(&mut self.hash_file)),
            ("Save Hash", Field::Button(HashAction::Save)),
            ("Load Hash", Field::Button(HashAction::Load)),
        ];
        all.into_iter().filter(|(name, _)| is_in_this_build(name)).collect()
    }

    /// The error is a sentence for the user.
    pub(super) fn set(&mut self, name: &str, value: &OsStr) -> Result<Change, String> {
        let text = value.to_string_lossy();
        #[cfg(feature = "tune")]
        if let Some(tunable) = crate::search::tunables::find(name) {
            tunable.set(number(name, &text, tunable.min..=tunable.max)?);
            return Ok(Change::Value);
        }
        let found = self.fields().into_iter().find(|(known, _)| known.eq_ignore_ascii_case(name));
        let (name, field) = found.ok_or_else(|| format!("there is no option {}", quoted(name)))?;
        match field {
            Field::Button(button) => return Ok(Change::Button(button)),
            Field::Check(is_on) => {
                let refusal = |_| format!("{name} takes true or false, not {}", quoted(&text));
                *is_on = text.trim().to_ascii_lowercase().parse().map_err(refusal)?;
            }
            Field::Spin(count, range) => *count = number(name, &text, range)?,
            Field::SignedSpin(count, range) => *count = number(name, &text, range)?,
            Field::Text(words) => *words = text.into_owned(),
            Field::Path(path) => *path = unless_unset(value).unwrap_or_default().to_owned(),
        }
        Ok(Change::Value)
    }

    /// `None` at full strength.
    pub fn elo(&self) -> Option<u64> {
        // About as strong as the skill levels that pages and scripts know from Stockfish.
        let by_skill = (self.skill_level < FULL_SKILL).then(|| 1350 + 80 * self.skill_level);
        self.limits_strength.then_some(self.limited_elo).or(by_skill)
    }

    /// In centipawns, with what the gap in ratings adds. An opponent is `TITLE RATING KIND NAME`.
    pub(super) fn whole_contempt(&self) -> i64 {
        let rating = self.opponent.split_whitespace().nth(1).and_then(|it| it.parse::<u16>().ok());
        let rating = rating.filter(|&rating| rating > 0 && self.own_rating > 0);
        let gap = rating.map_or(0, |rating| self.own_rating as i64 - i64::from(rating));
        (self.contempt + gap / RATING_GAP_PER_CENTIPAWN).clamp(-MOST_CONTEMPT, MOST_CONTEMPT)
    }

    pub fn move_overhead(&self) -> Duration {
        Duration::from_millis(self.overhead_milliseconds)
    }

    /// Whether hash entries made under `other` still hold.
    pub(super) fn values_positions_like(&self, other: &Self) -> bool {
        self.elo() == other.elo()
            && self.eval_file == other.eval_file
            && self.syzygy_path == other.syzygy_path
            && self.syzygy_fifty_moves == other.syzygy_fifty_moves
    }
}

fn is_in_this_build(option: &str) -> bool {
    match option {
        _ if option.starts_with("Syzygy") => HAS_FILES,
        "OwnBook" | "BookFile" | "EvalFile" | "Hash File" | "Save Hash" | "Load Hash" => HAS_FILES,
        _ => true,
    }
}

/// UCI has no way to send an empty value but `<empty>`.
pub fn unless_unset(value: &OsStr) -> Option<&OsStr> {
    Some(value).filter(|&value| !value.is_empty() && value != "<empty>")
}

fn number<T>(name: &str, text: &str, range: RangeInclusive<T>) -> Result<T, String>
where
    T: std::str::FromStr + PartialOrd + std::fmt::Display,
{
    text.trim().parse().ok().filter(|number| range.contains(number)).ok_or_else(|| {
        let (least, most) = (range.start(), range.end());
        format!("{name} takes a whole number from {least} to {most}, not {}", quoted(text))
    })
}
