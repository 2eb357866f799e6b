//! Copies the games of a PGN file to standard output, with a comment on each blunder:
//! `cargo run --release --example blunders games.pgn`.

use std::fs::File;

use spielmann::{Engine, Game, Limits, Report, StopHandle, pgn};

/// The expected result, from 0 to 1.
fn expectation(report: &Report) -> f64 {
    let [wins, draws, _] = report.wdl().map(f64::from);
    (wins + draws / 2.0) / 1000.0
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let path = std::env::args_os().nth(1).ok_or("name a PGN file")?;
    let (mut engine, stop, limits) = (Engine::new()?, StopHandle::new(), Limits::new().depth(10));
    for record in pgn::Reader::new(File::open(path)?)? {
        let Ok(mut record) = record.inspect_err(|error| eprintln!("skipped {error}")) else {
            continue;
        };
        let mut game: Game = record.game();
        // Going backwards, what is learned of later positions helps with the earlier ones.
        while let Some(played) = game.undo() {
            let best = &engine.best_lines(&game, &limits, &stop)[0];
            let actual = &engine.best_lines(&game, &limits.clone().moves([played]), &stop)[0];
            if best.line[0] != played && expectation(best) - expectation(actual) > 0.3 {
                let better = game.position().san(best.line[0])?;
                record
                    .add_comment(game.moves().len() + 1, &format!("Blunder; {better} was best."))?;
            }
        }
        print!("{record}");
    }
    Ok(())
}
