//! Puzzles from games. A game is reviewed once, and the record then has its puzzles.

use super::puzzle::Puzzle;
use super::record::Record;
use crate::formats::pgn::PgnGame;
use crate::player::EngineFault;
use crate::review::{MOST_ANSWERS, Reviewer, Source, puzzles, sides_of};
use crate::support::files::FileError;
use crate::support::progress::Progress;

/// With so many new puzzles there is enough to do, and older games can wait.
const ENOUGH: usize = 10;

/// Reviews from the last game backwards. Returns the puzzles in the games' order, and how many
/// games are left for another time.
pub fn puzzles_of_games<E: From<EngineFault> + From<FileError>>(
    games: &[(Source, PgnGame)],
    player: Option<&str>,
    reviewer: &Reviewer,
    record: &mut Record,
    progress: &(dyn Progress + Sync),
) -> Result<(Vec<Puzzle>, usize), E> {
    let (mut found, mut untried, mut left) = (Vec::new(), 0, 0);
    for (source, game) in games.iter().rev() {
        let name = fingerprint(game, player);
        if record.puzzles_of(&name).is_none() && untried < ENOUGH {
            progress.begin(
                &format!("Reviewing game {}", source.game),
                game.main_line.plies.len() as u64,
            );
            let review =
                reviewer.review_game(source.clone(), game, |plies| progress.advance(plies))?;
            record.add_game(&name, puzzles(&review, player, MOST_ANSWERS))?;
        }
        match record.puzzles_of(&name) {
            Some(puzzles) => {
                untried += puzzles.iter().filter(|it| record.due_date(it).is_none()).count();
                found.extend(puzzles.iter().rev().cloned());
            }
            None => left += 1,
        }
    }
    found.reverse();
    Ok((found, left))
}

/// The same for the same moves and sides, in any file.
fn fingerprint(game: &PgnGame, player: Option<&str>) -> String {
    let moves =
        game.main_line.plies.iter().map(|ply| ply.mv.map_or("--".to_owned(), |it| it.uci()));
    let text = format!("{} {}", game.start, Vec::from_iter(moves).join(" "));
    let sides: String = sides_of(game, player).iter().map(|side| side.pick('w', 'b')).collect();
    format!("{:08x}-{}-{sides}", crc32fast::hash(text.as_bytes()), game.main_line.plies.len())
}
