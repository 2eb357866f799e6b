//! Games in random encodings, line ends, containers and orders, with notes and prose between them.

use std::fs;

use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

use crate::reading::{packed, tarred, zipped};
use crate::run_in;

/// Each encoding with words that it has. Only those in Unicode must be read right without a flag.
const LANGUAGES: [(&str, [&str; 2]); 7] = [
    ("utf-8", ["Gideon Ståhlberg", "Таль ждал жертву"]),
    ("utf-16le", ["Réti 𝄞", "とても良い手"]),
    ("utf-16be", ["Grünfeld", "ход конём"]),
    ("windows-1250", ["Velimirović", "pěšec už nestačí"]),
    ("windows-1251", ["Кересь", "слон хуже коня"]),
    ("shift_jis", ["羽生", "マスターの表の手"]),
    ("cp437", ["Sämisch", "für Weiß ½"]),
];
const MOVES: [&[&str]; 3] =
    [&["1. e4", "e5", "2.Nf3"], &["1.d4", "Nf6"], &["1. f3", "e5", "2. g4", "Qh4#"]];

#[derive(Clone, Debug)]
struct Game {
    moves: usize,
    comments: Vec<u8>,
    has_prose_before: bool,
    /// As release 0.2 added games to files in older encodings.
    is_in_utf8: bool,
}

#[derive(Clone, Debug)]
struct File {
    language: usize,
    line_end: &'static str,
    games: Vec<Game>,
}

fn files() -> impl Strategy<Value = File> {
    let game = (
        0..MOVES.len(),
        prop::collection::vec(0..6_u8, 4),
        any::<bool>(),
        prop::bool::weighted(0.2),
    )
        .prop_map(|(moves, comments, has_prose_before, is_in_utf8)| Game {
            moves,
            comments,
            has_prose_before,
            is_in_utf8,
        });
    (
        0..LANGUAGES.len(),
        prop::sample::select(&["\n", "\r\n", "\r"][..]),
        prop::collection::vec(game, 1..4),
    )
        .prop_map(|(language, line_end, games)| File { language, line_end, games })
}

fn encoded(text: &str, encoding: &str) -> Vec<u8> {
    match encoding {
        "utf-16le" => text.encode_utf16().flat_map(u16::to_le_bytes).collect(),
        "utf-16be" => text.encode_utf16().flat_map(u16::to_be_bytes).collect(),
        "cp437" => {
            oem_cp::encode_string_checked(text, &oem_cp::code_table::ENCODING_TABLE_CP437).unwrap()
        }
        _ => encoding_rs::Encoding::for_label(encoding.as_bytes()).unwrap().encode(text).0.into(),
    }
}

impl File {
    /// The file's bytes in parts, each with whether a review must keep it.
    fn parts(&self) -> Vec<(Vec<u8>, bool)> {
        let (encoding, [name, words]) = LANGUAGES[self.language];
        let is_utf16 = encoding.starts_with("utf-16");
        let mut parts = Vec::from_iter(is_utf16.then(|| (encoded("\u{feff}", encoding), true)));
        for game in &self.games {
            let encoding = if game.is_in_utf8 && !is_utf16 { "utf-8" } else { encoding };
            let mut add = |text: &str, stays| {
                parts.push((encoded(&text.replace('\n', self.line_end), encoding), stays))
            };
            if game.has_prose_before {
                add(&format!("Lesson by {name}:  {words}\n\n"), true);
            }
            add(
                &format!("[White  \"{name}\"] [Black \"B \\\"b\\\"\"]\n[Annotator \"?\"]\n\n"),
                true,
            );
            for (mv, comment) in MOVES[game.moves].iter().zip(&game.comments) {
                add(&format!("{mv} "), false);
                match comment {
                    0 => add(&format!("{{{words}}}"), true),
                    1 => add(&format!("{{  {name},\n\t{}}}", "very ".repeat(20)), true),
                    2 => add(&format!("; {words} }}\n"), true),
                    _ => {}
                }
            }
            add("*", false);
            add("\n\n", true);
        }
        parts
    }

    fn bytes(&self) -> Vec<u8> {
        self.parts().into_iter().flat_map(|(bytes, _)| bytes).collect()
    }

    /// The plies of each game, and White's name if it is certain.
    fn games(&self) -> impl Iterator<Item = (usize, Option<&str>)> {
        let (encoding, [name, _]) = LANGUAGES[self.language];
        let is_certain = |game: &Game| game.is_in_utf8 || encoding.starts_with("utf");
        self.games
            .iter()
            .map(move |game| (MOVES[game.moves].len(), is_certain(game).then_some(name)))
    }
}

/// Tells whether each game is listed whole. If not, that must have been reported.
fn is_read_whole(folder: &std::path::Path, files: &[File]) -> bool {
    let run = run_in(folder, "replay games --list --json", "");
    let rows =
        run.stdout.lines().map(|line| serde_json::from_str::<serde_json::Value>(line).unwrap());
    let (rows, games) = (Vec::from_iter(rows), Vec::from_iter(files.iter().flat_map(File::games)));
    let is_whole = rows.len() == games.len()
        && rows.iter().zip(games).all(|(row, (plies, name))| {
            row["plies"] == plies && name.is_none_or(|name| row["white"] == name)
        });
    // Only in Shift JIS can a wrong guess turn half a letter into a brace.
    let may_fail = files.iter().any(|file| LANGUAGES[file.language].0 == "shift_jis");
    assert!(
        is_whole || may_fail && run.code == Some(3) && run.stderr.contains("games: game"),
        "{run:?}"
    );
    let has_prose = files.iter().flat_map(|file| &file.games).any(|game| game.has_prose_before);
    assert!(!is_whole || run.stderr.contains("skipped text") == has_prose, "{run:?}");
    is_whole
}

proptest! {
    #![proptest_config(Config { cases: 60, rng_seed: RngSeed::Fixed(1), failure_persistence: None, max_shrink_iters: 200, ..Config::default() })]

    #[test]
    fn each_game_is_read_whole_or_reported(files in prop::collection::vec(files(), 1..4), container in 0..6_usize) {
        let folder = tempfile::tempdir().unwrap();
        let members = Vec::from_iter(files.iter().zip(["a.pgn", "b.PGN", "c/d.pgn"]).map(|(file, name)| (name, file.bytes())));
        let (bytes, count) = match container {
            0..3 => (packed("", &members[0].1)[container].1.clone(), 1),
            3 => (zipped(&members), files.len()),
            4 => (tarred(&members), files.len()),
            _ => (packed("", &tarred(&members))[1].1.clone(), files.len()),
        };
        fs::write(folder.path().join("games"), bytes).unwrap();
        is_read_whole(folder.path(), &files[..count]);
    }

    #[test]
    fn a_review_in_place_keeps_every_byte_but_the_moves(file in files()) {
        let folder = tempfile::tempdir().unwrap();
        let (path, files) = (folder.path().join("games"), [file]);
        fs::write(&path, files[0].bytes()).unwrap();
        let was_whole = is_read_whole(folder.path(), &files);
        let run = run_in(folder.path(), "review games -o games --force --nodes 1 --threads 1", "");
        let reviewed = fs::read(&path).unwrap();
        prop_assert!(!was_whole || run.code == Some(0) && reviewed != files[0].bytes(), "{run:?}");
        prop_assert!(is_read_whole(folder.path(), &files) || !was_whole);
        let mut rest = &reviewed[..];
        for (part, _) in files[0].parts().into_iter().filter(|&(_, stays)| stays) {
            let place = rest.windows(part.len()).position(|it| it == part);
            prop_assert!(place.is_some(), "{} in {}", part.escape_ascii(), reviewed.escape_ascii());
            rest = &rest[place.unwrap() + part.len()..];
        }
    }
}
