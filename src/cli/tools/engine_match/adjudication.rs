//! When a match's games end early, in the words of cutechess-cli and fastchess.

use std::ffi::OsString;

use anyhow::Result;

use super::{bad_usage, whole_number};
use crate::arena::{Adjudication, Rules};
use crate::cli::tools::values::{count_up_to, name_and_value};
use crate::cli::warn;
use crate::support::text::quoted;

#[derive(clap::Args)]
pub struct AdjudicationArgs {
    /// A win, once the loser sees so many centipawns [default: movecount=4 score=700 twosided=true]
    #[arg(long, value_name = "KEY=VALUE", num_args = 1.., value_parser = name_and_value)]
    resign: Vec<(String, String)>,
    /// A draw, once both see no more than this [default: movenumber=35 movecount=8 score=8]
    #[arg(long, value_name = "KEY=VALUE", num_args = 1.., value_parser = name_and_value)]
    draw: Vec<(String, String)>,
    /// A draw, once a game has this many moves
    #[arg(long, alias = "maxmoves", value_name = "N", value_parser = count_up_to::<u32>(100_000))]
    max_moves: Option<u32>,
    /// Play every game out, whatever the scores
    #[arg(long, conflicts_with_all = ["resign", "draw"])]
    no_adjudication: bool,
    /// End games by the Syzygy tables in these folders
    #[arg(long, value_name = "PATH")]
    syzygy: Option<OsString>,
}

impl AdjudicationArgs {
    pub fn adjudication(&self) -> Result<Adjudication> {
        let by_scores = (!self.no_adjudication).then_some(self.rules().map_err(bad_usage)?);
        let tables = self.syzygy.as_ref().map(|folders| Adjudication::open_tables(folders, warn));
        Ok(Adjudication { by_scores, tables: tables.transpose()?, max_moves: self.max_moves })
    }

    fn rules(&self) -> Result<Rules, String> {
        let mut rules = Rules { is_two_sided: self.resign.is_empty(), ..Rules::FOR_MATCHES };
        let number =
            |key, value, least| whole_number(key, value, least, 1_000_000).map(|it| it as u32);
        for (key, value) in &self.resign {
            match key.as_str() {
                "movecount" => rules.win_plies = 2 * number(key, value, 1)?,
                "score" => rules.win_score = number(key, value, 1)?.cast_signed(),
                "twosided" => {
                    rules.is_two_sided =
                        value.parse().map_err(|_| "twosided takes true or false")?
                }
                _ => {
                    return Err(format!(
                        "--resign takes movecount, score and twosided, not {}",
                        quoted(key)
                    ));
                }
            }
        }
        for (key, value) in &self.draw {
            match key.as_str() {
                "movenumber" => rules.draw_from_ply = 2 * number(key, value, 0)?,
                "movecount" => rules.draw_plies = 2 * number(key, value, 1)?,
                "score" => rules.draw_score = number(key, value, 0)?.cast_signed(),
                _ => {
                    return Err(format!(
                        "--draw takes movenumber, movecount and score, not {}",
                        quoted(key)
                    ));
                }
            }
        }
        Ok(rules)
    }
}
