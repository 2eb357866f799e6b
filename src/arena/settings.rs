//! A match's settings, as a tag on each of its games. docs/formats.md describes it.

use std::collections::BTreeMap;
use std::fmt;
use std::fs::File;
use std::io::{self, BufRead, BufReader};
use std::path::{Path, PathBuf};

use super::{Entrant, Match, Openings, Order, Rules, Sprt};

pub const TAG: &str = "SpielmannMatch";
const VERSION: &str = "2";
/// A longer value is replaced by its checksum, since PGN limits a tag to 255 characters.
const LONGEST_VALUE: usize = 22;

/// All that must stay the same for games to belong to one match. The number of games need not.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Settings(Vec<(String, String)>);

impl Settings {
    pub fn of(series: &Match, names: &[String]) -> Self {
        let each = |describe: fn(&Entrant) -> String| {
            let mut values: Vec<String> = series.entrants.iter().map(describe).collect();
            if values.iter().all(|value| *value == values[0]) {
                values.truncate(1);
            }
            values.join(",")
        };
        let scores = series.adjudication.by_scores.map_or("none".to_owned(), |rules| {
            let Rules { win_score, win_plies, draw_score, draw_plies, draw_from_ply, .. } = rules;
            format!("{win_score}/{win_plies},{draw_score}/{draw_plies}/{draw_from_ply}")
        });
        let tables =
            series.adjudication.tables.as_ref().map(|it| format!(",{}-men", it.max_pieces()));
        let most_moves = series.adjudication.max_moves.map(|moves| format!(",{moves}-moves"));
        let sprt = series.sprt.map(|Sprt { elo0, elo1, model, error_rates }| {
            let is_usual = error_rates == [Sprt::USUAL_ERROR_RATE; 2];
            format!(
                "{elo0},{elo1},{model}{}",
                if is_usual { String::new() } else { format!("{error_rates:?}") }
            )
        });
        let settings = [
            ("version", VERSION.to_owned()),
            ("engines", checksum(&names.join("\n"))),
            ("builds", checksum(&builds(&series.entrants))),
            ("options", checksum(&each(options))),
            ("limits", each(limits)),
            ("pairing", if series.schedule.is_gauntlet { "gauntlet" } else { "all" }.to_owned()),
            ("openings", openings(&series.openings)),
            ("seed", series.openings.seed.to_string()),
            (
                "adjudication",
                scores + &tables.unwrap_or_default() + &most_moves.unwrap_or_default(),
            ),
            ("sprt", sprt.unwrap_or("none".to_owned())),
            (
                "twosided",
                series.adjudication.by_scores.is_none_or(|it| it.is_two_sided).to_string(),
            ),
        ];
        Self(settings.map(|(key, value)| (key.to_owned(), shortened(value))).into())
    }

    /// With one more setting, which is no part of a match.
    pub fn with(mut self, key: &str, value: String) -> Self {
        self.0.push((key.to_owned(), shortened(value)));
        self
    }

    pub fn from_tag(text: &str) -> Self {
        let settings = text.split(';').filter_map(|setting| setting.trim().split_once(':'));
        Self(settings.map(|(key, value)| (key.to_owned(), value.to_owned())).collect())
    }

    /// Whether games with the `old` settings belong to this match.
    pub fn continues(&self, old: &Self) -> bool {
        self.changes(old).next().is_none()
    }

    /// Whether the same games would be played. A sequential test only decides how many.
    pub fn repeats(&self, old: &Self) -> bool {
        self.changes(old).all(|(key, _)| key == "sprt")
    }

    fn changes(&self, old: &Self) -> impl Iterator<Item = &(String, String)> {
        // Version 1 did not say how games were resigned.
        let is_excused =
            |key: &str| old.get("version") == "1" && ["version", "twosided"].contains(&key);
        self.0.iter().filter(move |(key, value)| old.get(key) != value && !is_excused(key))
    }

    /// What has changed, in words for the user.
    pub fn differences(&self, old: &Self) -> String {
        if self.changes(old).any(|(key, _)| key == "version") {
            return "it was played by a newer Spielmann".to_owned();
        }
        let describe = |(key, new): &(String, String)| match (key.as_str(), old.get(key)) {
            ("engines", _) => "the engines' names or order".to_owned(),
            ("builds", _) => "an engine's program or EvalFile".to_owned(),
            ("options", _) => {
                "the engines' options, arguments, folders, pondering or restarts".to_owned()
            }
            ("twosided", _) => "whether resigning is two-sided".to_owned(),
            (_, old) if old.starts_with('#') || new.starts_with('#') => format!("the {key}"),
            (_, old) => format!("the {key} ({old} then, {new} now)"),
        };
        let changed = self.changes(old);
        format!("it differs in {}", changed.map(describe).collect::<Vec<_>>().join(", and in "))
    }

    fn get(&self, key: &str) -> &str {
        self.0.iter().find(|(known, _)| known == key).map_or("", |(_, value)| value)
    }
}

impl fmt::Display for Settings {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let settings: Vec<String> =
            self.0.iter().map(|(key, value)| format!("{key}:{value}")).collect();
        f.write_str(&settings.join(";"))
    }
}

fn shortened(value: String) -> String {
    if value.len() > LONGEST_VALUE { checksum(&value) } else { value }
}

fn checksum(text: &str) -> String {
    format!("#{:08x}", crc32fast::hash(text.as_bytes()))
}

fn limits(entrant: &Entrant) -> String {
    let margin = entrant.player.timeouts.margin.map(|it| format!(" timemargin={}", it.as_millis()));
    entrant.pace.to_string() + &margin.unwrap_or_default()
}

/// The order in which options were given is no difference.
fn options(entrant: &Entrant) -> String {
    let player = &entrant.player;
    let options: BTreeMap<String, &String> =
        player.options.iter().map(|(name, value)| (name.to_lowercase(), value)).collect();
    let words = (options.iter().map(|(name, value)| format!("option.{name}={value}\n")))
        .chain(player.arguments.iter().map(|argument| format!("arg={argument}\n")))
        .chain(player.folder.iter().map(|folder| format!("dir={}\n", folder.display())))
        .chain(entrant.ponders.then(|| "ponder\n".to_owned()))
        .chain(entrant.restarts.then(|| "restart\n".to_owned()));
    words.collect()
}

/// The content of each program and network, so that a file may move but not change.
fn builds(entrants: &[Entrant]) -> String {
    let (mut text, mut known) = (String::new(), BTreeMap::<PathBuf, String>::new());
    for Entrant { player, .. } in entrants {
        let network =
            player.options.iter().rfind(|(name, _)| name.eq_ignore_ascii_case("EvalFile"));
        let folder = player.folder.clone().unwrap_or_default();
        let network = network.map(|(_, path)| folder.join(path)).filter(|path| path.is_file());
        for file in player.program_file().into_iter().chain(network) {
            // A program may be allowed to run, and not to be read.
            let read =
                |path: &PathBuf| file_checksum(path).map_or("?".to_owned(), |it| it.to_string());
            text += known.entry(file).or_insert_with_key(read);
            text += " ";
        }
    }
    text
}

fn file_checksum(path: &Path) -> io::Result<u32> {
    let mut file = BufReader::with_capacity(1 << 16, File::open(path)?);
    let mut hasher = crc32fast::Hasher::new();
    while let bytes @ [_, ..] = file.fill_buf()? {
        hasher.update(bytes);
        let count = bytes.len();
        file.consume(count);
    }
    Ok(hasher.finalize())
}

fn openings(openings: &Openings) -> String {
    if openings.book.is_empty() {
        return if openings.generates_chess960 { "chess960" } else { "random" }.to_owned();
    }
    // A sum does not depend on the order of the shuffled book.
    let checksums = openings.book.iter().map(|opening| {
        crc32fast::hash(
            format!("{} {}", opening.start, opening.start.san_line(&opening.moves)).as_bytes(),
        )
    });
    let book = format!("#{:08x}", checksums.fold(0, u32::wrapping_add));
    match openings.order {
        order if order == Order::default() => book,
        Order { is_sequential, skipped } => checksum(&format!("{book} {is_sequential} {skipped}")),
    }
}
