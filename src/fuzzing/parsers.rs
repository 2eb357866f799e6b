//! Each check reads its bytes, and then uses whatever was accepted.

use std::cell::RefCell;
use std::fmt::Display;
use std::path::PathBuf;
use std::time::Duration;

use tempfile::NamedTempFile;

use crate::arena::tuning::Parameters;
use crate::chess::{Color, Epd, Game, Position};
use crate::engine::Engine;
use crate::formats::pgn::{Dialect, PgnGame, Ply, Reader};
use crate::formats::{Book, EpdReader};
use crate::nnue::Network;
use crate::player::{Clocks, TimeControl, parse_info, parse_option};
use crate::practice::{Grade, Record};
use crate::review::without_notes;
use crate::search::{Limits, static_evaluation};
use crate::support::StopHandle;
use crate::support::progress::Silent;
use crate::train::{Blend, Source};
use crate::uci::{Command, parse_position, play_moves};

pub fn commands(bytes: &[u8]) {
    let mut game = Game::new();
    for line in bytes.split(|&byte| byte == b'\n') {
        match Command::parse(line) {
            Command::Position(arguments) => {
                let is_chess960 = line.len() % 2 == 0;
                game = accepted(parse_position(&arguments, is_chess960))
                    .map_or(game, |(game, _)| game);
                assert_sound(game.position());
            }
            Command::Move(moves) => game = accepted(play_moves(&game, &moves)).unwrap_or(game),
            Command::Go(mut go) => {
                let limits = go.limits(game.position());
                assert!(go.waits_for_stop() || limits.is_bounded());
                assert!(limits.moves.iter().all(|&mv| game.position().is_legal(mv)));
            }
            _ => {}
        }
    }
}

pub fn fen(bytes: &[u8]) {
    thread_local!(static PLAYER: RefCell<Engine> = Engine::for_self_play(Network::embedded()).unwrap().into());
    let Some(position) = accepted(String::from_utf8_lossy(bytes).parse()) else { return };
    assert_sound(&position);
    let chosen =
        PLAYER.with_borrow_mut(|player| player.search_briefly(&Game::from_position(position), 30));
    let moves = position.legal_moves();
    assert!(chosen.map_or(moves.is_empty(), |chosen| moves.contains(&chosen.best_move)));
    for mv in moves {
        assert_sound(&position.after(mv));
        assert_eq!(position.parse_move(&position.legal_san(mv)), Ok(mv));
    }
}

pub fn epd_file(bytes: &[u8]) {
    let file = file_of(bytes);
    for epd in
        accepted(EpdReader::open(file.path(), None)).into_iter().flatten().filter_map(accepted)
    {
        assert_sound(&epd.position);
        // Only what the standard calls an opcode is ever written.
        let is_opcode = |word: &str| word.chars().all(|letter| letter.is_ascii_alphabetic());
        if epd.operations.iter().all(|it| !it.opcode.is_empty() && is_opcode(&it.opcode)) {
            assert_eq!(epd.to_string().parse::<Epd>(), Ok(epd));
        }
    }
}

pub fn moves(bytes: &[u8]) {
    let mut position: Position = "r3k2r/1P6/8/3pP3/8/8/8/R3K2R w KQq d6".parse().unwrap();
    for text in String::from_utf8_lossy(bytes).split(' ') {
        if let Some(mv) = accepted(position.parse_move(text)) {
            assert!(position.legal_moves().contains(&mv));
            position = position.after(mv);
        }
    }
}

pub fn pgn(bytes: &[u8]) {
    let games = |bytes: &[u8]| -> Vec<_> {
        let reader = Reader::new(std::io::Cursor::new(bytes.to_vec()), Dialect::default());
        let entries = accepted(reader).into_iter().flatten().filter_map(accepted);
        entries.map(|entry| accepted(entry.game)).collect()
    };
    let read: Vec<_> = games(bytes).into_iter().flatten().collect();
    let written: Vec<_> = read.iter().map(ToString::to_string).collect();
    for (game, text) in read.iter().zip(&written) {
        let again = games(text.as_bytes());
        assert!(matches!(&again[..], [Some(it)] if it.positions() == game.positions()), "{text}");
    }
}

/// Each line is read as a move's comment, and as a time control.
pub fn notes(bytes: &[u8]) {
    for text in String::from_utf8_lossy(bytes).lines() {
        let ply = Ply { comments: vec![text.to_owned()], ..Ply::default() };
        for control in [TimeControl::from_tag(text), accepted(text.parse())].into_iter().flatten() {
            let mut clocks = Clocks::new(control);
            clocks.sides[0].remaining = ply.time("clk").unwrap_or_default().0;
            assert!(!(0..9).any(|_| clocks.charge(Color::White, Duration::ZERO)));
        }
        let mut record = PgnGame::undated(&Game::new());
        record.main_line.plies.push(ply);
        let kept = without_notes(record).main_line.plies[0].comments.concat();
        let mut letters = text.chars();
        assert!(kept.chars().all(|letter| letters.any(|it| it == letter)), "{kept}");
        let may_be_ours = ["[Spielmann:", "[%review", "best."].iter().any(|it| text.contains(it));
        assert!(may_be_ours || kept == text, "{kept}");
    }
}

pub fn book(bytes: &[u8]) {
    let Some(book) = accepted(Book::open(file_of(bytes).path())) else { return };
    for (mv, weight) in book.moves(&Game::new()).unwrap() {
        assert!(weight > 0 && Position::start().legal_moves().contains(&mv));
    }
}

/// No mangling gets past a checksum, so the bytes also replace both ends of resealed files.
pub fn network(bytes: &[u8]) {
    let resealed = super::NETWORKS.map(|file| {
        let mut sealed = file[..file.len() - 4].to_vec();
        let (head, tail) = bytes.split_at(bytes.len().min(200));
        // The first byte of the version stays, so that each reader gets its turn.
        sealed.iter_mut().zip(head).skip(9).for_each(|(old, new)| *old = *new);
        sealed.iter_mut().rev().zip(tail).for_each(|(old, new)| *old = *new);
        sealed.extend(crc32fast::hash(&sealed).to_le_bytes());
        sealed
    });
    for bytes in [bytes, &resealed[0], &resealed[1]] {
        if let Some(network) = accepted(Network::from_bytes(bytes)) {
            assert!(Network::from_bytes(&network.to_bytes()).unwrap() == network);
            static_evaluation(&network, &Position::start());
        }
    }
}

/// As for a network, the bytes are also read with every game's checksum put right.
pub fn training_data(bytes: &[u8]) {
    let mut sealed = bytes.to_vec();
    let mut rest = sealed.get_mut(28..).unwrap_or_default();
    while let Some((prefix, after)) = rest.split_first_chunk_mut::<8>() {
        let length = usize::from(u16::from_le_bytes([prefix[0], prefix[1]])).min(after.len());
        let body;
        (body, rest) = after.split_at_mut(length);
        prefix[4..].copy_from_slice(&crc32fast::hash(body).to_le_bytes());
    }
    for file in [file_of(bytes), file_of(&sealed)] {
        let paths = [PathBuf::from(file.path())];
        let Some(source) = accepted(Source::index(&paths, Blend::DEFAULT, &Silent)) else {
            continue;
        };
        let mut random = crate::support::random::random_stream(1, 1);
        for window in source.windows(u64::MAX, &mut random) {
            let plies =
                source.load(&window, &mut random).unwrap().into_iter().flat_map(|it| it.plies);
            assert!(plies.filter_map(|(_, target)| target).all(|it| (0.0..=1.0).contains(&it)));
        }
    }
}

/// The checksum is put right, and the engine searches with whatever entries it has loaded.
pub fn hash_file(bytes: &[u8]) {
    thread_local!(static ENGINE: RefCell<Engine> = {
        let mut engine = Engine::on_calling_thread().unwrap();
        engine.set_option("Hash", "1").unwrap();
        engine.into()
    });
    let body = &bytes[..bytes.len().saturating_sub(4)];
    let file = file_of(&[body, &crc32fast::hash(body).to_le_bytes()].concat());
    ENGINE.with_borrow_mut(|engine| {
        engine.set_option("Hash File", file.path()).unwrap();
        if accepted(engine.set_option("Load Hash", "")).is_some() {
            let mut game = Game::new();
            let lines = engine.best_lines(&game, &Limits::new().nodes(300), &StopHandle::new());
            assert!(!lines[0].line.is_empty());
            lines[0].line.iter().for_each(|&mv| game.play(mv).unwrap());
        }
    });
}

pub fn engine_output(bytes: &[u8]) {
    for line in String::from_utf8_lossy(bytes).lines() {
        assert!(parse_option(line).is_none_or(|option| line.contains(&option.name)));
        let mut game = Game::new();
        let Some(heard) = parse_info(line, game.position()) else { continue };
        heard.report.line.iter().for_each(|&mv| game.play(mv).unwrap());
        assert!(heard.report.rank >= 1 && !heard.report.score.to_string().is_empty());
    }
}

/// What `tune` writes, it can begin from.
pub fn parameters(bytes: &[u8]) {
    if let Some(parameters) = accepted(String::from_utf8_lossy(bytes).parse::<Parameters>()) {
        assert!(parameters.to_string().parse::<Parameters>().is_ok(), "{parameters}");
    }
}

/// Whatever opens can be added to, and then opens again.
pub fn practice_record(bytes: &[u8]) {
    let file = file_of(bytes);
    let open = || Record::open(Some(file.path().to_owned()));
    let Some(mut record) = accepted(open()) else { return };
    if let Some(puzzle) = record.puzzles().last().cloned() {
        record.add_attempt(&puzzle, Grade::Missed).unwrap();
        assert!(open().unwrap().is_due(&puzzle));
    }
}

/// A refusal must give a cause, which cannot move a terminal's cursor.
fn accepted<T>(read: Result<T, impl Display>) -> Option<T> {
    let check = |cause: String| assert!(!cause.is_empty() && !cause.contains(char::is_control));
    read.inspect_err(|error| check(error.to_string())).ok()
}

fn assert_sound(position: &Position) {
    assert_eq!(position.to_string().parse(), Ok(*position));
}

fn file_of(bytes: &[u8]) -> NamedTempFile {
    let mut file = NamedTempFile::new().unwrap();
    std::io::Write::write_all(&mut file, bytes).unwrap();
    file
}
