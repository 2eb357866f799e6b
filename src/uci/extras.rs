//! Commands beyond the specification. Other programs parse their layout, so it must not change.

use std::fmt::Write;
use std::path::Path;
use std::sync::Arc;

use rand::seq::IndexedRandom;

use super::output::Output;
use crate::chess::{Bitboard, CastlingStyle, Color, Epd, Move, Piece, Position};
use crate::engine::openings::{self, Balance};
use crate::engine::options::HAS_FILES;
use crate::engine::{Engine, bench, perft};
use crate::nnue::{Network, Simd};
use crate::search::wdl;
use crate::support::StopHandle;
use crate::support::random::random_stream;
use crate::support::text::quoted;

pub const HELP: &str = "\
position startpos [moves e4 ...]  set up a game; moves in SAN or coordinates
position fen FEN [moves ...]      set up a position
move e4 c5 ...                    play on; go infinite follows you
undo [N]                          take back a move, or N
flip                              swap the colours
d                                 draw the board
eval                              the network's view, without search
go infinite                       analyse until stop
go depth N | movetime MS | nodes N | mate N | searchmoves e4 d4 ...
go wtime MS btime MS [winc MS binc MS] [movestogo N] [ponder]
stop                              end the search and give the best move
go perft N                        count the move sequences of N plies
setoption name NAME value VALUE   change an option, such as MultiPV or Threads
setoption name Hash File value F  then: setoption name Save Hash, or Load Hash
ucinewgame                        forget earlier searches
bench [DEPTH]                     measure the search's speed
genfens N seed S book FILE        make random openings
uci                               list the options, and answer as to a GUI
isready, ponderhit                for GUIs, as are debug and register
help, quit                        show this list; leave
For playing, replaying and reviewing games, run: spielmann --help";

pub fn diagram(position: &Position) -> String {
    let rule = " +---+---+---+---+---+---+---+---+\n";
    let mut text = format!("\n{rule}");
    for rank in (0..8).rev() {
        for square in Bitboard::rank(rank) {
            let _ = write!(text, " | {}", position.piece_at(square).map_or(' ', Piece::letter));
        }
        let _ = write!(text, " | {}\n{rule}", rank + 1);
    }
    let checkers: String =
        position.checkers().into_iter().map(|square| format!("{square} ")).collect();
    let key = position.key();
    format!(
        "{text}   a   b   c   d   e   f   g   h\n\n\
         Fen: {position}\nKey: {key:016X}\nCheckers: {checkers}"
    )
}

pub fn evaluation(network: &Network, position: &Position) -> String {
    if position.is_check() {
        return "Final evaluation: none (in check)".to_owned();
    }
    let value = crate::search::static_evaluation(network, position);
    let for_white = if position.side_to_move() == Color::White { value } else { -value };
    let pawns = f64::from(wdl::centipawns(for_white, position)) / 100.0;
    format!("Final evaluation       {pawns:+.2} (white side)\n")
}

pub fn perft(
    output: &Output,
    position: &Position,
    depth: u8,
    style: CastlingStyle,
    stop: &StopHandle,
) {
    let show = |mv: Move, count| output.send(&format!("{}: {count}", mv.coordinates(style)));
    match perft::by_move(position, depth, stop, show) {
        Some(total) => output.send(&format!("\nNodes searched: {total}\n")),
        None => output.tell("perft was stopped"),
    }
}

pub fn bench(arguments: &str, stop: &StopHandle) -> Result<String, String> {
    let depth = match arguments.trim() {
        "" => bench::DEFAULT_DEPTH,
        text => text.parse().map_err(|_| format!("bench takes a depth, not {}", quoted(text)))?,
    };
    let measurement =
        bench::run(depth, Simd::fastest(), stop).map_err(|cause| cause.to_string())?;
    if stop.is_stopped() {
        Err("the bench was stopped".to_owned())
    } else {
        Ok(measurement.to_string())
    }
}

/// OpenBench's `genfens N seed S book FILE`, where the file may be `None`.
pub fn generate_fens(
    output: &Output,
    network: &Arc<Network>,
    arguments: &str,
    stop: &StopHandle,
) -> Result<(), String> {
    let words: Vec<&str> = arguments.split_whitespace().collect();
    let after = |key: &str| words.iter().skip_while(|&&word| word != key).nth(1).copied();
    let usage = |_| "the form is: genfens COUNT seed SEED book FILE".to_owned();
    let count: u64 = words.first().unwrap_or(&"").parse().map_err(usage)?;
    let seed: u64 = after("seed").unwrap_or("0").parse().map_err(usage)?;
    let starts = match after("book") {
        None | Some("None") => vec![Epd::new(Position::start())],
        Some(_) if !HAS_FILES => return Err("this build reads no files".to_owned()),
        Some(path) => openings::sample_epd_file(Path::new(path), None, seed)
            .map_err(|cause| cause.to_string())?,
    };
    let mut judge =
        Engine::for_self_play(Arc::clone(network)).map_err(|cause| cause.to_string())?;
    for number in (0..count).take_while(|_| !stop.is_stopped()) {
        let mut random = random_stream(seed, number);
        let start = starts.choose(&mut random).map_or_else(Position::start, |epd| epd.position);
        let opening =
            openings::random_opening(&start, &mut random, &mut judge, Balance::FOR_TRAINING);
        output.tell(format!("genfens {}", opening.position()));
    }
    Ok(())
}
