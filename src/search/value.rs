//! The scale of values inside the search: evaluations, then tablebase wins, then mates.

/// The longest line. It leaves room in a byte for the stack's frames before the root.
pub const MAX_PLY: usize = 246;
pub const MAX_DEPTH: i32 = 240;

pub const DRAW: i32 = 0;
pub const MATE: i32 = 32_000;
pub const INFINITE: i32 = MATE + 1;
/// The static evaluation of a position in check.
pub const NONE: i32 = MATE + 2;

const LONGEST_MATE: i32 = MATE - MAX_PLY as i32;
pub const TABLEBASE_WIN: i32 = LONGEST_MATE - 1;
/// Every value from here up is a proven win.
const WIN: i32 = TABLEBASE_WIN - MAX_PLY as i32;
pub const MAX_EVALUATION: i32 = 12_000;

pub fn mate_in(ply: usize) -> i32 {
    MATE - ply as i32
}

pub fn mated_in(ply: usize) -> i32 {
    -mate_in(ply)
}

pub fn is_mate(value: i32) -> bool {
    value.abs() >= LONGEST_MATE
}

pub fn is_win(value: i32) -> bool {
    value >= WIN
}

pub fn is_loss(value: i32) -> bool {
    value <= -WIN
}

pub fn is_decisive(value: i32) -> bool {
    value.abs() >= WIN
}

/// Moves until mate, negative when being mated.
pub fn moves_to_mate(value: i32) -> Option<i32> {
    is_mate(value).then(|| value.signum() * ((MATE - value.abs() + 1) / 2))
}

/// Pulls a fail-high estimate halfway back to beta, since such estimates overshoot.
pub fn softened(value: i32, beta: i32) -> i32 {
    if is_decisive(value) || is_decisive(beta) { value } else { (value + beta) / 2 }
}

/// The same for a search's value, which is believed more the deeper it went.
pub fn softened_by_depth(value: i32, beta: i32, depth: i32) -> i32 {
    if is_decisive(value) || is_decisive(beta) {
        value
    } else {
        value - (value - beta) / (depth + 1)
    }
}
