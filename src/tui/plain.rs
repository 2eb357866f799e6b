//! The game line by line, for scripts and screen readers.

use std::io::{BufRead, Write};
use std::time::Duration;

use super::sitting::COMMANDS;
use super::widgets::clock_text;
use super::{Sitting, TuiError};
use crate::formats::decode;
use crate::lines::{LongLine, bounded_lines};
use crate::render::{Scene, text};
use crate::text::printable;

/// Plays until the game or the input ends. The board is drawn only when it is asked for.
pub fn play_plainly(
    sitting: &mut Sitting,
    input: impl BufRead,
    mut output: impl Write,
) -> Result<(), TuiError> {
    let [white, black] = sitting.sheet.record.players().map(printable);
    writeln!(
        output,
        "White: {white}. Black: {black}.\nType a move, or one of: board, moves, {COMMANDS}"
    )?;
    writeln!(output, "{}", board(sitting))?;
    let mut lines = bounded_lines(input);
    loop {
        sitting
            .take_news()
            .iter()
            .try_for_each(|sentence| writeln!(output, "{}", printable(sentence)))?;
        if sitting.has_quit || sitting.sheet.ending().is_some() {
            return Ok(());
        }
        if sitting.is_opponents_turn() {
            sitting.advance(Duration::from_millis(50))?;
            continue;
        }
        writeln!(output, "{}", prompt(sitting))?;
        let line = match lines.next() {
            None => return Ok(()),
            Some(Ok(line)) => decode(&line),
            Some(Err(_)) => {
                writeln!(output, "{}", LongLine::MESSAGE)?;
                continue;
            }
        };
        let game = sitting.sheet.game();
        match line.trim_start_matches('\u{feff}').trim() {
            "board" => writeln!(output, "{}", board(sitting))?,
            "moves" => writeln!(output, "{}", game.start().san_line(game.moves()))?,
            "flip" => {
                sitting.enter("flip");
                writeln!(output, "{}", board(sitting))?;
            }
            text => sitting.enter(text),
        }
    }
}

fn board(sitting: &Sitting) -> String {
    let game = sitting.sheet.game();
    format!(
        "{}\nFEN: {}",
        text::letters(&Scene::of_game(game, sitting.is_flipped)),
        game.position()
    )
}

fn prompt(sitting: &Sitting) -> String {
    let clocks = sitting.sheet.clocks().map(|clocks| {
        let [white, black] = clocks.sides.map(|clock| clock_text(clock.remaining));
        format!(" (White {white}, Black {black})")
    });
    format!("{}{}", Scene::caption(sitting.sheet.game()), clocks.unwrap_or_default())
}
