//! What must hold for each parser of ours, whatever bytes it is given. `cargo test` tries seeded
//! manglings of the samples, and `scripts/fuzz.sh` lets libFuzzer look for worse.

#[cfg(fuzzing)]
mod guided;
mod parsers;
#[cfg(test)]
mod tests;

use std::fs::File;
use std::io::Write;

use crate::chess::Game;
use crate::engine::Engine;
use crate::search::{Limits, Reservation};
use crate::support::StopHandle;

struct Target {
    name: &'static str,
    /// Good input to start from.
    sample: fn() -> Vec<u8>,
    /// Panics if the parser does, or if what it read is unsound.
    check: fn(&[u8]),
}

const TARGETS: [Target; 13] = [
    Target { name: "uci", sample: || COMMANDS.into(), check: parsers::commands },
    Target { name: "fen", sample: || FEN.into(), check: parsers::fen },
    Target { name: "epd", sample: || EPD.into(), check: parsers::epd_file },
    Target { name: "san", sample: || MOVES.into(), check: parsers::moves },
    Target { name: "pgn", sample: || GAMES.into(), check: parsers::pgn },
    Target { name: "notes", sample: || NOTES.into(), check: parsers::notes },
    Target { name: "book", sample: || BOOK.to_be_bytes().into(), check: parsers::book },
    Target { name: "network", sample: || NETWORKS[1][..200].into(), check: parsers::network },
    Target { name: "data", sample: || DATA.into(), check: parsers::training_data },
    Target { name: "hash", sample: small_hash_file, check: parsers::hash_file },
    Target { name: "info", sample: || INFO.into(), check: parsers::engine_output },
    Target { name: "spsa", sample: || PARAMETERS.into(), check: parsers::parameters },
    Target { name: "practice", sample: || PRACTICE.into(), check: parsers::practice_record },
];

const COMMANDS: &str = "setoption name Move Overhead value 5\ngo perft 2\n\
    position fen r3k2r/1P6/8/3pP3/8/8/8/R3K2R w KQq d6 0 9 moves e5d6 e8c8\n\
    position startpos moves e2e4\ngo wtime 9 btime 1.5 winc 2 movestogo 3 searchmoves e7e5 mate 2";
const FEN: &str = "r3k2r/1P3nb1/2q5/3pP3/8/2N2B2/6Q1/R3K2R w KAq d6 7 9";
const EPD: &str = "A title\r\n\
    r3k2r/1P6/8/3pP3/8/8/8/R3K2R w KAq d6 7 9 bm O-O; c0 \"a;b\"; hmvc 3;\r\n# note\r\n\
    4k3/8/8/8/8/8/8/R3K3 b - - fmvn 2; dm 3";
const MOVES: &str = "e5d6 Rh8xh1+ Kd2 O-O-O bxc8=Q e.p.";
const GAMES: &str = "[White \"A \\\"B\\\"\"]\n[FEN \"r3k3/1P6/8/3pP3/8/8/8/4K2R w Kq d6 0 9\"]\n\n\
    {start} 9. exd6! $14 (9. bxa8=Q+ Kd7 (9... Ke7 ; rest\n) 10. O-O) \
    9... Z0 {[%clk 0:01]} 10. h1h8+ 1-0\n\n1. e4 *";
const NOTES: &str = "2/1:30+0.5\n1/90:20+1\nOops. [%clk 0:01:02.5] [%eval -3.10] \
    [Spielmann: Only move.] [%review eval,7]\n\
    [%eval #2] Blunder: loses a rook. Nf3 was best. [%review eval,note,4]\n\
    Mistake: allows mate. e4 was best. Tired.";
/// The start position's key, e2e4, and a weight of 1.
const BOOK: u128 = 0x463b_9618_1691_fc9c_031c_0001_0000_0000;
const NETWORKS: [&[u8]; 2] = [
    include_bytes!("../../tests/fixtures/version-1.nnue"),
    include_bytes!("../../tests/fixtures/version-3.nnue"),
];
const DATA: &[u8] = include_bytes!("../../tests/fixtures/version-1.data");
const PRACTICE: &str = include_str!("../../tests/fixtures/version-1-practice.jsonl");
const INFO: &str = "option name Move Overhead type spin default 9 min -1 max 50\n\
    info depth 9 multipv 2 score cp -12 upperbound wdl 1 990 9 time 4 \
    pv e2e4 e7e5 nodes 77 score mate -3 lowerbound string 5";
const PARAMETERS: &str =
    "# Mine\r\nMargin, int, 7, -5, 20, 1.5, 0.002\nB, float, .5, 0, 1, 1e-2, 1";

/// The deepest entries of a search of the start position, which the next search will meet.
fn small_hash_file() -> Vec<u8> {
    let file = tempfile::NamedTempFile::new().unwrap().into_temp_path();
    let mut engine = Engine::on_calling_thread().unwrap();
    engine.best_lines(&Game::new(), &Limits::new().depth(3), &StopHandle::new());
    engine.set_option("Hash File", &file).unwrap();
    engine.set_option("Save Hash", "").unwrap();
    let (table, network) = (Reservation::placeholder().fill(), engine.network().checksum());
    table.load(File::open(&file).unwrap()).unwrap();
    let mut bytes = Vec::new();
    table.save(network, |part| bytes.write_all(part)).unwrap();
    bytes
}
