//! Move ordering: the picker hands out moves by their scores, which come from SEE, the histories
//! and the policy.

pub mod history;
mod labelling;
pub mod lessons;
pub mod picker;
mod quiet_moves;
mod rewards;
mod scored_moves;
mod scoring;
pub mod see;
