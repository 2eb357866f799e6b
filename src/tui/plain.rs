//! A game or puzzles line by line, for scripts and screen readers.

use std::io::{self, BufRead, Write};
use std::time::Duration;

use super::session::COMMANDS;
use super::widgets::clock_text;
use super::{PlaySession, Practice, TuiError, practice};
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
        let Some(line) = next_line(&mut lines, &mut output)? else { return Ok(()) };
        let game = session.sheet.game();
        match line.as_str() {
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

/// Sets puzzles until they or the input end.
pub fn practise_plainly(
    practice: &mut Practice,
    input: impl BufRead,
    mut output: impl Write,
) -> io::Result<()> {
    writeln!(output, "Type the best move, or one of: board, {}", practice::COMMANDS)?;
    let (mut lines, mut shows_board) = (bounded_lines(input), true);
    while !practice.is_over {
        if shows_board {
            let (title, scene) = (practice.title(), practice.scene());
            writeln!(output, "\n{title}\n{}\nFEN: {}", text::letters(&scene), scene.position)?;
        }
        writeln!(output, "{}", practice.caption())?;
        let Some(line) = next_line(&mut lines, &mut output)? else { break };
        if line != "board" {
            practice.enter(&line);
        }
        practice.take_news().iter().try_for_each(|news| writeln!(output, "{}", printable(news)))?;
        shows_board = practice.is_answered() || ["board", "flip"].contains(&line.as_str());
        if practice.is_answered() {
            practice.next_puzzle();
            if !practice.is_over {
                writeln!(output, "{}", practice.score())?;
            }
        }
    }
    Ok(())
}

/// `None` at the end of the input. A line that is too long is reported, and counts as blank.
fn next_line(
    lines: &mut impl Iterator<Item = Result<Vec<u8>, LongLine>>,
    output: &mut impl Write,
) -> io::Result<Option<String>> {
    match lines.next() {
        None => Ok(None),
        Some(Ok(line)) => Ok(Some(decode(&line).trim_start_matches('\u{feff}').trim().to_owned())),
        Some(Err(_)) => writeln!(output, "{}", LongLine::MESSAGE).map(|()| Some(String::new())),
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
