//! `spielmann bench`

use anyhow::Result;

use super::Status;
use super::console::print;
use super::values::count_up_to;
use crate::engine::bench;
use crate::nnue::Simd;
use crate::support::StopHandle;

/// Search fixed positions, and print the nodes and the speed
#[derive(clap::Args)]
#[command(after_help = "Example:\n  spielmann bench --simd baseline")]
pub struct Args {
    /// Plies to search in each position
    #[arg(default_value_t = bench::DEFAULT_DEPTH, value_parser = count_up_to::<u32>(240))]
    depth: u32,
    /// The vector instructions to use [default: the fastest that this processor has]
    #[arg(long, value_name = "LEVEL", value_parser = simd_level)]
    simd: Option<Simd>,
}

impl Args {
    pub fn run(self) -> Result<Status> {
        print(bench::run(
            self.depth,
            self.simd.unwrap_or_else(Simd::fastest),
            &StopHandle::new(),
        )?)?;
        Ok(Status::Done)
    }
}

fn simd_level(name: &str) -> Result<Simd, String> {
    let names: Vec<String> = Simd::available().iter().map(Simd::to_string).collect();
    let place = names.iter().position(|known| known == name);
    place
        .map(|place| Simd::available()[place])
        .ok_or_else(|| format!("this processor has {}", names.join(", ")))
}
