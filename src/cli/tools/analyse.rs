//! `spielmann analyse`

use std::io::{self, IsTerminal};
use std::ops::ControlFlow::{Break, Continue};
use std::path::Path;
use std::time::Duration;

use anyhow::{Context, Result, anyhow, ensure};
use serde_json::{Value, json};

use super::Status;
use super::console::{self, Bar, Live, print};
use super::inputs::{EngineArgs, LimitArgs, game_from};
use super::values::{Look, Threads, count_up_to};
use crate::chess::{CastlingStyle, Color, Epd, Game, Position};
use crate::formats::read_epd_file;
use crate::progress::Progress;
use crate::render::Scene;
use crate::review::ScoreJson;
use crate::review::suite::Expectation;
use crate::search::{Limits, Report, StopHandle};
use crate::text::printable;
use crate::uci::{AnyEngine, Request};
use crate::{interrupt, parallel};

const POSITION_TIME: Duration = Duration::from_secs(3);
const SUITE_TIME: Duration = Duration::from_secs(1);
const SHOWN_PLIES: usize = 10;

/// Show the best lines in a position, or run an EPD test suite
#[derive(clap::Args)]
#[command(
    alias = "analyze",
    after_help = "Examples:\n  spielmann analyse --moves e4 e5 Qh5 --lines 3 --threat\n  spielmann analyse suite.epd --time 0.5\n\n\
    The default limit is 3 seconds for a position, and 1 second for each of a file's."
)]
pub struct Args {
    /// A FEN in quotes, or an EPD file [default: the start of a game]
    #[arg(value_name = "FEN|FILE")]
    input: Option<String>,
    /// Moves to play from the FEN first, in SAN or coordinates
    #[arg(long, value_name = "MOVE", num_args = 1..)]
    moves: Vec<String>,
    /// How many best lines to show
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = count_up_to::<u32>(256))]
    lines: u32,
    /// Also show what the opponent would play if it were their move
    #[arg(long)]
    threat: bool,
    /// Print JSON, one object for each position
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    limits: LimitArgs,
    #[command(flatten)]
    threads: Threads,
    #[command(flatten)]
    engine: EngineArgs,
    #[command(flatten)]
    look: Look,
}

impl Args {
    pub fn run(self) -> Result<Status> {
        // No FEN has a dot, so a mistyped file name is still reported as a missing file.
        let is_file = |input: &&str| Path::new(input).exists() || input.contains('.');
        match self.input.as_deref().filter(is_file) {
            Some(path) => self.run_suite(Path::new(path))?,
            None => self.analyse(&game_from(self.input.as_deref(), &self.moves)?)?,
        }
        Ok(Status::Done)
    }

    fn start_engine(&self, threads: usize) -> Result<AnyEngine> {
        let choice = self.engine.choice();
        let mut engine = choice.start()?;
        let sets_threads =
            choice.options.iter().any(|(name, _)| name.eq_ignore_ascii_case("Threads"));
        if threads > 1 && !sets_threads && engine.has_option("Threads") {
            engine.set_option("Threads", &threads.to_string())?;
        }
        if engine.has_option("UCI_ShowWDL") {
            engine.set_option("UCI_ShowWDL", "true")?;
        }
        if self.lines > 1 {
            engine.set_option("MultiPV", &self.lines.to_string())?;
        }
        Ok(engine)
    }

    fn analyse(&self, game: &Game) -> Result<()> {
        let (position, limits) = (
            game.position(),
            self.limits.limits().unwrap_or(Limits::new().move_time(POSITION_TIME)),
        );
        // A search to a depth or a node count can be repeated exactly, but only on one thread.
        let mut engine =
            self.start_engine(self.threads.given().unwrap_or(if limits.move_time.is_some() {
                parallel::core_count()
            } else {
                1
            }))?;
        let stop = StopHandle::new();
        let request = |game| Request { game, limits: &limits, clocks: None, stop: &stop };
        if !self.json {
            print(format!(
                "{}\n",
                console::board(game, &Scene::of_game(game, self.look.flip), self.look.ascii)
            ))?;
        }
        let live = Live::new(!self.json && io::stdout().is_terminal());
        let lines =
            engine.best_lines(&request(game), |lines| live.show(|| table(position, lines)))?;
        drop(live);
        if !self.json {
            print(table(position, &lines))?;
        }

        let passed = (self.threat && !position.is_check())
            .then(|| Game::from_position(position.after_pass()));
        let threat = passed
            .as_ref()
            .map(|passed| {
                engine
                    .best_lines(&request(passed), |_| {})
                    .map(|mut lines| (passed.position(), lines.swap_remove(0)))
            })
            .transpose()?;
        if self.json {
            let threat = threat.map(|(position, report)| line_json(position, &report));
            print(console::json(
                &json!({ "fen": position.to_string(), "lines": lines_json(position, &lines), "threat": threat }),
            ))?;
        } else if let Some((passed, report)) = threat {
            print(format!(
                "\nThreat, if {} could pass:\n{}",
                position.side_to_move(),
                row(passed, &report)
            ))?;
        } else if self.threat {
            print("\nThreat: the king is in check.")?;
        }
        Ok(())
    }

    fn run_suite(&self, path: &Path) -> Result<()> {
        ensure!(
            self.moves.is_empty() && !self.threat,
            "--moves and --threat are for a single position"
        );
        let (positions, limits) = (
            read_epd_file(path)?,
            self.limits.limits().unwrap_or(Limits::new().move_time(SUITE_TIME)),
        );
        let expectation = |(epd, number)| {
            Expectation::of(epd)
                .map_err(|cause| anyhow!(cause))
                .with_context(|| format!("{}: position {number}", path.display()))
        };
        let expectations =
            positions.iter().zip(1..).map(expectation).collect::<Result<Vec<_>>>()?;
        let mut engines = (0..self.threads.count().min(positions.len()))
            .map(|_| self.start_engine(1))
            .collect::<Result<Vec<_>>>()?;

        let search = |engine: &mut AnyEngine, index: usize| {
            let request = Request {
                game: &Game::from_position(positions[index].position),
                limits: &limits,
                clocks: None,
                stop: &StopHandle::new(),
            };
            (index, engine.new_game().and_then(|()| engine.best_lines(&request, |_| {})))
        };
        let (bar, mut verdicts) = (Bar::new(), Vec::new());
        bar.begin("positions", positions.len() as u64);
        interrupt::watch();
        let failure =
            parallel::map_in_order(&mut engines, 0..positions.len(), search, |(index, lines)| {
                let shown = lines.map_err(anyhow::Error::from).and_then(|lines| {
                    let is_solved =
                        expectations[index].as_ref().map(|expected| expected.is_met_by(&lines[0]));
                    verdicts.extend(is_solved);
                    bar.advance(index as u64 + 1);
                    Ok(bar.suspend(|| {
                        print(self.suite_row(index + 1, &positions[index], &lines, is_solved))
                    })?)
                });
                if shown.is_err() || interrupt::is_requested() {
                    Break(shown)
                } else {
                    Continue(())
                }
            });
        drop(bar);
        let (solved, total) =
            (verdicts.iter().filter(|&&is_solved| is_solved).count(), verdicts.len());
        if self.json {
            print(json!({ "solved": solved, "total": total }))?;
        } else if total > 0 {
            print(format!("Solved {solved} of {total}"))?;
        }
        failure.unwrap_or(Ok(()))
    }

    fn suite_row(
        &self,
        number: usize,
        epd: &Epd,
        lines: &[Report],
        is_solved: Option<bool>,
    ) -> String {
        let (position, id) = (&epd.position, epd.operands("id").map(|words| words.join(" ")));
        if self.json {
            let lines = lines_json(position, lines);
            return console::json(
                &json!({ "position": number, "id": id, "fen": position.to_string(), "lines": lines, "solved": is_solved }),
            );
        }
        let verdict = is_solved.map_or("", |is_solved| if is_solved { "solved" } else { "MISSED" });
        let wanted = ["bm", "am", "dm"]
            .into_iter()
            .filter(|_| is_solved == Some(false))
            .filter_map(|opcode| Some(format!(" ({opcode} {})", epd.operands(opcode)?.join(" "))));
        let found = lines.iter().map(|it| {
            format!(
                "{:>7}  {}",
                it.score.for_white(position.side_to_move()),
                position.san_line(&it.line[..it.line.len().min(3)])
            )
        });
        printable(&format!(
            "{number:>4} {:<16} {verdict:<6} {}{}",
            id.unwrap_or_default(),
            found.collect::<Vec<_>>().join(";"),
            wanted.collect::<String>()
        ))
    }
}

fn table(position: &Position, lines: &[Report]) -> String {
    let rows: Vec<String> = lines.iter().map(|report| row(position, report)).collect();
    format!("  Score  Depth  White  Draw Black  Line\n{}", rows.join("\n"))
}

/// Scores and chances are for White.
fn row(position: &Position, report: &Report) -> String {
    let percent = |permille: u16| format!("{:>5.0}%", f64::from(permille) / 10.0);
    let chances =
        permille_for_white(position, report).map(|permille| permille.map(percent).concat());
    let (score, line) = (
        report.score.for_white(position.side_to_move()),
        &report.line[..report.line.len().min(SHOWN_PLIES)],
    );
    format!(
        "{score:>7} {:>6} {:>18}  {}",
        report.depth,
        chances.unwrap_or_default(),
        position.san_line(line)
    )
}

fn permille_for_white(position: &Position, report: &Report) -> Option<[u16; 3]> {
    let [wins, draws, losses] = report.permille?;
    Some(if position.side_to_move() == Color::White {
        [wins, draws, losses]
    } else {
        [losses, draws, wins]
    })
}

fn lines_json(position: &Position, lines: &[Report]) -> Vec<Value> {
    lines.iter().map(|report| line_json(position, report)).collect()
}

fn line_json(position: &Position, report: &Report) -> Value {
    let style = CastlingStyle::for_chess960(position.needs_chess960());
    json!({
        "score": ScoreJson::from(report.score.for_white(position.side_to_move())),
        "wdl": permille_for_white(position, report),
        "depth": report.depth,
        "nodes": report.nodes,
        "san": position.san_moves(&report.line),
        "uci": report.line.iter().map(|mv| mv.coordinates(style)).collect::<Vec<_>>(),
    })
}
