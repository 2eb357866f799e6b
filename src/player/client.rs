//! The GUI's side of UCI, spoken to another program.

use std::path::Path;
use std::sync::mpsc::RecvTimeoutError;
use std::time::{Duration, Instant};

use vampirc_uci::{Serializable, UciMessage};

use super::info::parse_info;
use super::option_spec::{OptionSpec, parse_option};
use super::process::Process;
use super::watchdog::{OVERRUN, Watchdog};
use super::{Answer, Fault, PlayerSpec, Request, Timeouts};
use crate::chess::{Game, Move, Position};
use crate::search::Report;
use crate::support::StopHandle;
use crate::support::text::printable;

const POLL: Duration = Duration::from_millis(20);
/// Of what an engine says about one option, this many lines are passed on.
const MOST_REMARKS: usize = 5;

pub struct Client {
    process: Process,
    name: String,
    options: Vec<OptionSpec>,
    /// The names of those that have been set.
    changed_options: Vec<String>,
    is_chess960: bool,
    /// The game that the engine is pondering on, with the reply that it expects.
    pondering: Option<Game>,
    timeouts: Timeouts,
    abort: StopHandle,
}

impl Client {
    pub fn start(program: &Path, spec: &PlayerSpec) -> Result<Self, Fault> {
        let process = Process::start(program, spec);
        let mut client = Self {
            process: process.map_err(Fault::Start)?,
            name: printable(&program.file_stem().unwrap_or_default().to_string_lossy()),
            options: Vec::new(),
            changed_options: Vec::new(),
            is_chess960: false,
            pondering: None,
            timeouts: spec.timeouts,
            abort: spec.abort.clone(),
        };
        for line in client.exchange(&UciMessage::Uci, "uciok", spec.timeouts.greeting)? {
            let line = line.split_whitespace().collect::<Vec<_>>().join(" ");
            if let Some(name) = line.strip_prefix("id name ") {
                client.name = printable(name).chars().take(80).collect();
            }
            client.options.extend(parse_option(&line));
        }
        Ok(client)
    }

    pub fn name(&self) -> &str {
        &self.name
    }

    pub fn has_option(&self, name: &str) -> bool {
        self.options.iter().any(|known| known.name.eq_ignore_ascii_case(name))
    }

    /// Returns what the engine said about it. A setting that would be ignored is refused, since
    /// it would falsify a measurement.
    pub fn set_option(&mut self, name: &str, value: &str) -> Result<Vec<String>, Fault> {
        let found = self.options.iter().find(|known| known.name.eq_ignore_ascii_case(name));
        let option = found.ok_or_else(|| Fault::UnknownOption(name.to_owned()))?;
        let (name, value) =
            (option.name.clone(), option.spelling_of(value).map_err(Fault::BadOption)?);
        if name.eq_ignore_ascii_case("UCI_Chess960") {
            self.is_chess960 = value.as_deref() == Some("true");
        }
        if !self.changed_options.contains(&name) {
            self.changed_options.push(name.clone());
        }
        self.process.send(&match value {
            Some(_) => UciMessage::SetOption { name, value }.serialize(),
            None => format!("setoption name {name}"),
        });
        let said = self.wait_until_ready()?;
        if let Some(cause) = said.iter().find_map(|line| line.strip_prefix("info string ERROR ")) {
            return Err(Fault::BadOption(printable(cause)));
        }
        let remarks = said.iter().map(|line| line.trim_start_matches("info string").trim());
        Ok(remarks.filter(|it| !it.is_empty()).take(MOST_REMARKS).map(printable).collect())
    }

    /// A move from a book comes without a score. What the user has set stays as it is.
    pub fn prepare_for_analysis(&mut self) -> Result<(), Fault> {
        for (name, value) in [("UCI_AnalyseMode", "true"), ("OwnBook", "false")] {
            let is_set = self.changed_options.iter().any(|it| it.eq_ignore_ascii_case(name));
            if self.has_option(name) && !is_set {
                self.set_option(name, value)?;
            }
        }
        Ok(())
    }

    /// Switches to Chess960 if a game from `start` needs it.
    pub fn prepare_for(&mut self, start: &Position) -> Result<(), Fault> {
        if start.needs_chess960() && !self.is_chess960 {
            if !self.has_option("UCI_Chess960") {
                return Err(Fault::NoChess960);
            }
            self.set_option("UCI_Chess960", "true")?;
        }
        Ok(())
    }

    pub fn new_game(&mut self) -> Result<(), Fault> {
        self.process.send(&UciMessage::UciNewGame.serialize());
        self.wait_until_ready().map(drop)
    }

    /// The game's last position must have a legal move.
    pub fn search(
        &mut self,
        request: &Request,
        mut on_report: impl FnMut(&Report),
    ) -> Result<Answer, Fault> {
        let (position, started) = (request.game.position(), self.begin_search(request)?);
        let (mut watchdog, mut illegal_lines) = (Watchdog::new(request, self.timeouts, started), 0);
        loop {
            watchdog.check(&self.process, request.stop)?;
            let Some((line, arrived)) = self.poll()? else { continue };
            watchdog.last_heard = arrived.max(started);
            let mut words = line.split_whitespace();
            if words.next() == Some("bestmove") {
                self.process.will_quit = true;
                let (best_move, expected_reply) = parse_best_move(words, position)?;
                let elapsed = arrived.saturating_duration_since(started);
                return Ok(Answer { best_move, expected_reply, elapsed, illegal_lines });
            } else if let Some(info) = parse_info(&line, position) {
                illegal_lines += u64::from(info.has_illegal_move);
                on_report(&info.report);
            }
        }
    }

    /// Returns the moment from which the engine's time runs.
    fn begin_search(&mut self, request: &Request) -> Result<Instant, Fault> {
        let commands = if self.pondering.take_if(|game| game == request.game).is_some() {
            UciMessage::PonderHit.serialize()
        } else {
            self.stop_pondering()?;
            self.prepare_for(request.game.start())?;
            request.commands("go", self.is_chess960)
        };
        // An engine that is left in mid-search is not waited for.
        self.process.will_quit = false;
        let started = Instant::now();
        self.process.send(&commands);
        Ok(started)
    }

    /// Thinks on the opponent's time, until the next search or `stop_pondering`.
    pub fn ponder(&mut self, request: &Request) {
        self.process.send(&request.commands("go ponder", self.is_chess960));
        self.pondering = Some(request.game.clone());
    }

    pub fn stop_pondering(&mut self) -> Result<(), Fault> {
        if self.pondering.take().is_none() {
            return Ok(());
        }
        match self.exchange(&UciMessage::Stop, "bestmove", OVERRUN) {
            Err(Fault::NotReady(_)) => Err(Fault::Hang),
            result => result.map(drop),
        }
    }

    fn wait_until_ready(&self) -> Result<Vec<String>, Fault> {
        self.exchange(&UciMessage::IsReady, "readyok", self.timeouts.ready)
    }

    /// Sends a message, and returns the lines before the one that begins with `reply`.
    fn exchange(
        &self,
        message: &UciMessage,
        reply: &str,
        timeout: Duration,
    ) -> Result<Vec<String>, Fault> {
        self.process.send(&message.serialize());
        let (started, mut lines) = (Instant::now(), Vec::new());
        while started.elapsed() < timeout {
            match self.poll()? {
                Some((line, _)) if line.split_whitespace().next() == Some(reply) => {
                    return Ok(lines);
                }
                Some((line, _)) if lines.len() < 2000 && line.len() < 10_000 => lines.push(line),
                _ => {}
            }
        }
        Err(Fault::NotReady(timeout))
    }

    fn poll(&self) -> Result<Option<(String, Instant)>, Fault> {
        match self.process.receive(POLL) {
            _ if self.abort.is_stopped() => Err(Fault::Interrupted),
            Err(RecvTimeoutError::Disconnected) => Err(Fault::Crash),
            received => Ok(received.ok()),
        }
    }
}

impl Drop for Client {
    fn drop(&mut self) {
        self.process.send(&UciMessage::Quit.serialize());
    }
}

/// The words after `bestmove`: the move, and the reply to ponder on if that is legal.
fn parse_best_move<'a>(
    mut words: impl Iterator<Item = &'a str>,
    position: &Position,
) -> Result<(Move, Option<Move>), Fault> {
    let text = words.next().unwrap_or_default();
    let best = position.parse_move(text).map_err(|_| Fault::IllegalMove(text.to_owned()))?;
    let reply = words.skip_while(|&word| word != "ponder").nth(1);
    Ok((best, reply.and_then(|text| position.after(best).parse_move(text).ok())))
}
