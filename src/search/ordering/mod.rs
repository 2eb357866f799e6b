//! Move ordering: the picker hands out moves by their scores, which come from SEE and the histories.

pub mod history;
pub mod picker;
mod scored_moves;
mod scoring;
pub mod see;
