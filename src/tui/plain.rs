//! The game line by line, for scripts and screen readers.

use std::io::{BufRead, Write};
use std::time::Duration;

use super::session::COMMANDS;
use super::widgets::clock_text;
use super::{PlaySession, TuiError};
use crate::formats::decode;
use crate::render::{Scene, text};
use crate::support::lines::{LongLine, bounded_lines};
use crate::support::text::printable;

/// Plays until the game or the input ends. The board is drawn only when it is asked for.
pub fn play_plainly(
    session: &mut PlaySession,
    input: impl BufRead,
    mut output: impl Write,
) -> Result<(), TuiError> {
    let [white, black] = session.sheet.record.players().map(printable);
    writeln!(
        output,
        "White: {white}. Black: {black}.\nType a move, or one of: board, moves, {COMMANDS}"
    )?;
    writeln!(output, "{}", board(session))?;
    let mut lines = bounded_lines(input);
    loop {
        session
            .take_news()
            .iter()
            .try_for_each(|sentence| writeln!(output, "{}", printable(sentence)))?;
        if session.has_quit || session.sheet.ending().is_some() {
            return Ok(());
        }
        if session.is_opponents_turn() {
            session.advance(Duration::from_millis(50))?;
            continue;
        }
        writeln!(output, "{}", prompt(session))?;
        let line = match lines.next() {
            None => return Ok(()),
            Some(Ok(line)) => decode(&line),
            Some(Err(_)) => {
                writeln!(output, "{}", LongLine::MESSAGE)?;
                continue;
            }
        };
        let game = session.sheet.game();
        match line.trim_start_matches('\u{feff}').trim() {
            "board" => writeln!(output, "{}", board(session))?,
            "moves" => writeln!(output, "{}", game.start().san_line(game.moves()))?,
            "flip" => {
                session.enter("flip");
                writeln!(output, "{}", board(session))?;
            }
            text => session.enter(text),
        }
    }
}

fn board(session: &PlaySession) -> String {
    let game = session.sheet.game();
    format!(
        "{}\nFEN: {}",
        text::letters(&Scene::of_game(game, session.is_flipped)),
        game.position()
    )
}

fn prompt(session: &PlaySession) -> String {
    let clocks = session.sheet.clocks().map(|clocks| {
        let [white, black] = clocks.sides.map(|clock| clock_text(clock.remaining));
        format!(" (White {white}, Black {black})")
    });
    format!("{}{}", Scene::caption(session.sheet.game()), clocks.unwrap_or_default())
}
