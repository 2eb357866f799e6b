//! Turning games into positions with targets, packed for the trainer.

use std::path::PathBuf;

use super::TrainError;
use super::data::{DataReader, GameRecord};
use crate::chess::{Bitboard, Color, Move, Piece, Position, Square};
use crate::nnue::SCALE;
use crate::nnue::features::Perspective;
use crate::progress::Progress;
use crate::search::{OutOfMemory, value};

/// One game in this many is held out, whole, to show overfitting.
const HOLD_OUT_EVERY: u64 = 100;

/// How a position's target is mixed from its own search and from what followed.
#[derive(Clone, Copy, Debug)]
pub struct Blend {
    /// The weight of what followed.
    pub hindsight: f32,
    /// How slowly later searches fade, per ply. At 1 only the game's result is left.
    pub decay: f32,
}

impl Blend {
    pub const DEFAULT: Self = Self { hindsight: 0.45, decay: 0.94 };
}

/// A position in 32 bytes.
#[derive(Clone, Copy)]
pub struct Sample {
    /// Four bits for each occupied square, from a1 up.
    pieces: [u64; 2],
    occupied: Bitboard,
    /// The expected result for the side to move, from 0 to 1.
    pub target: f32,
    kings: [Square; 2],
    side_to_move: Color,
}

impl Sample {
    pub fn new(position: &Position, target: f32) -> Self {
        let mut pieces = [0; 2];
        for (index, (piece, _)) in position.pieces().enumerate() {
            pieces[index / 16] |= (piece.index() as u64) << (index % 16 * 4);
        }
        let kings = Color::ALL.map(|color| position.king(color));
        Self {
            pieces,
            occupied: position.occupied(),
            target,
            kings,
            side_to_move: position.side_to_move(),
        }
    }

    /// The active inputs of the mover and of the opponent, and how many each has.
    #[inline(always)]
    pub fn features(&self) -> ([[u16; 32]; 2], usize) {
        let sides = [self.side_to_move, !self.side_to_move];
        let perspectives = sides.map(|color| Perspective::new(color, self.kings[color.index()]));
        let mut features = [[0; 32]; 2];
        for (index, square) in self.occupied.into_iter().enumerate() {
            let piece = Piece::ALL[(self.pieces[index / 16] >> (index % 16 * 4)) as usize & 15];
            for side in 0..2 {
                features[side][index] = perspectives[side].feature(piece, square) as u16;
            }
        }
        (features, self.occupied.len())
    }
}

#[derive(Default)]
pub struct Samples {
    pub training: Vec<Sample>,
    pub held_out: Vec<Sample>,
}

impl Samples {
    pub fn load(
        paths: &[PathBuf],
        blend: Blend,
        progress: &dyn Progress,
    ) -> Result<Self, TrainError> {
        let (mut samples, mut games) = (Self::default(), 0);
        progress.begin("reading", paths.len() as u64);
        for (path, files_read) in paths.iter().zip(1..) {
            let mut reader = DataReader::open(path)?;
            while let Some(game) = reader.next_game()? {
                games += 1;
                let set = if games % HOLD_OUT_EVERY == 0 {
                    &mut samples.held_out
                } else {
                    &mut samples.training
                };
                set.try_reserve(game.moves.len())
                    .map_err(|_| OutOfMemory(2 * size_of_val(set.as_slice()) as u64))?;
                add_game(set, &game, blend);
            }
            if reader.is_cut_off {
                progress.note(&format!(
                    "{}: the end is cut off; read up to the last whole game",
                    path.display()
                ));
            }
            progress.advance(files_read);
        }
        if samples.training.is_empty() { Err(TrainError::NoPositions) } else { Ok(samples) }
    }
}

/// The network is only ever asked about calm positions, and need not know mates.
pub fn is_instructive(position: &Position, best_move: Move, value: i32) -> bool {
    !position.is_check() && !position.is_noisy(best_move) && !value::is_decisive(value)
}

#[inline(always)]
pub fn sigmoid(logit: f32) -> f32 {
    1.0 / (1.0 + (-logit).exp())
}

/// Goes backwards, carrying the fading average of all later searches and the result.
fn add_game(samples: &mut Vec<Sample>, game: &GameRecord, blend: Blend) {
    let mut future_for_white = f32::from(game.verdict.half_points(Color::White)) / 2.0;
    for (position, mv, value) in game.plies().collect::<Vec<_>>().into_iter().rev() {
        let swap_if_black = |result: f32| position.side_to_move().pick(result, 1.0 - result);
        let (searched, future) =
            (sigmoid(value as f32 / SCALE as f32), swap_if_black(future_for_white));
        if is_instructive(&position, mv, value) {
            samples.push(Sample::new(&position, searched + blend.hindsight * (future - searched)));
        }
        future_for_white = swap_if_black(searched + blend.decay * (future - searched));
    }
}
