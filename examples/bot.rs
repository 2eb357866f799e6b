//! A bot's move loop: `cargo run --example bot`. It plays Black, reads the opponent's moves from
//! standard input, one to a line, and answers each in UCI text.

use std::time::{Duration, Instant};

use spielmann::{Engine, Game, Limits, StopHandle, pgn};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let (mut engine, mut game) = (Engine::new()?, Game::new());
    let (mut clock, increment) = (Duration::from_secs(10), Duration::from_millis(100));
    for line in std::io::stdin().lines() {
        if let Err(error) = game.position().parse_move(line?.trim()).and_then(|mv| game.play(mv)) {
            eprintln!("{error}");
            continue;
        }
        if game.outcome().is_none() {
            let (began, limits) = (Instant::now(), Limits::new().clock(clock, increment));
            let best = &engine.best_lines(&game, &limits, &StopHandle::new())[0];
            clock = clock.saturating_sub(began.elapsed()) + increment;
            game.play(best.line[0])?;
            let [wins, draws, losses] = best.wdl();
            println!(
                "{} (of 1000 games: {wins} won, {draws} drawn, {losses} lost)",
                best.line[0].uci()
            );
        }
        if game.outcome().is_some() {
            break;
        }
    }
    print!("\n{}", pgn::Record::new(&game));
    Ok(())
}
