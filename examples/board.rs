//! Prints a position: `cargo run --example board [FEN | Chess960 number]`.

use spielmann::{Engine, Piece, Position, Square};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let argument = std::env::args().nth(1).unwrap_or_else(|| Position::start().to_string());
    let position = match argument.parse() {
        Ok(number) => Position::from_chess960(number).ok_or("Chess960 numbers end at 959")?,
        Err(_) => argument.parse()?,
    };
    for rank in (0..8).rev() {
        print!("{} ", rank + 1);
        for square in (0..8).filter_map(|file| Square::at(file, rank)) {
            print!(" {}", position.piece_at(square).map_or('.', Piece::letter));
        }
        println!();
    }
    println!("   a b c d e f g h");
    match Engine::on_calling_thread()?.evaluate(&position) {
        Some(score) => println!("{} to move, and stands at {score}", position.side_to_move()),
        None => println!("{} is in check", position.side_to_move()),
    }
    Ok(())
}
