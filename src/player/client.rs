//! Driving any UCI engine.

use std::fmt::Write;
use std::path::Path;
use std::sync::mpsc::RecvTimeoutError;
use std::time::{Duration, Instant};

use vampirc_uci::{Serializable, UciMessage};

use super::info::{OptionSpec, parse_info, parse_option};
use super::process::Process;
use crate::chess::{CastlingStyle, Color, Game, Move, Position};
use crate::search::{Clock, Limits, Report};
use crate::support::StopHandle;
use crate::support::interrupt;
use crate::support::text::{printable, quoted};
use crate::uci::coordinates;

/// How long an engine may take over anything but a search.
const PATIENCE: Duration = Duration::from_secs(20);
/// How long it may overrun its time, or ignore `stop`, before it counts as hung.
const OVERRUN: Duration = Duration::from_secs(3);
/// A search limited by depth or nodes has no deadline, so it is asked this often if it still lives.
const HEARTBEAT: Duration = Duration::from_secs(30);
const POLL: Duration = Duration::from_millis(20);

/// What an engine did wrong. It prints as the rest of a sentence that begins with its name.
#[derive(Debug, thiserror::Error)]
pub enum Fault {
    #[error("cannot be started: {0}")]
    Start(std::io::Error),
    #[error("crashed or exited")]
    Crash,
    #[error("stopped answering")]
    Hang,
    #[error("played the illegal move {}", quoted(.0))]
    IllegalMove(String),
    #[error("has no option {}", quoted(.0))]
    UnknownOption(String),
    #[error("refused an option: {0}")]
    BadOption(String),
    #[error("gave no score")]
    NoScore,
    #[error("does not play Chess960")]
    NoChess960,
    #[error("was interrupted")]
    Interrupted,
}

pub struct Request<'a> {
    pub game: &'a Game,
    /// Its own clock is not sent.
    pub limits: &'a Limits,
    /// White's and Black's.
    pub clocks: Option<[Clock; 2]>,
    pub stop: &'a StopHandle,
}

pub struct Answer {
    pub best_move: Move,
    pub elapsed: Duration,
    /// How many of its lines held an illegal move.
    pub illegal_lines: u64,
}

pub struct Client {
    process: Process,
    name: String,
    options: Vec<OptionSpec>,
    is_chess960: bool,
}

impl Client {
    pub fn start(program: &Path) -> Result<Self, Fault> {
        let process = Process::start(program).map_err(Fault::Start)?;
        let name = printable(&program.file_stem().unwrap_or_default().to_string_lossy());
        let mut client = Self { process, name, options: Vec::new(), is_chess960: false };
        for line in client.exchange(&UciMessage::Uci, "uciok")? {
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

    /// A setting that would be ignored is refused, since it would falsify a measurement.
    pub fn set_option(&mut self, name: &str, value: &str) -> Result<(), Fault> {
        let found = self.options.iter().find(|known| known.name.eq_ignore_ascii_case(name));
        let OptionSpec { name, range } =
            found.cloned().ok_or_else(|| Fault::UnknownOption(name.to_owned()))?;
        if let Some((least, most)) = range
            .filter(|&(least, most)| !value.parse().is_ok_and(|it| (least..=most).contains(&it)))
        {
            return Err(Fault::BadOption(format!(
                "{name} takes {least} to {most}, not {}",
                quoted(value)
            )));
        }
        if name == "UCI_Chess960" {
            self.is_chess960 = value.eq_ignore_ascii_case("true");
        }
        self.process
            .send(&UciMessage::SetOption { name, value: Some(printable(value)) }.serialize());
        let said = self.exchange(&UciMessage::IsReady, "readyok")?;
        let refusal = said.iter().find_map(|line| line.strip_prefix("info string ERROR "));
        refusal.map_or(Ok(()), |cause| Err(Fault::BadOption(printable(cause))))
    }

    pub fn new_game(&mut self) -> Result<(), Fault> {
        self.process.send(&UciMessage::UciNewGame.serialize());
        self.exchange(&UciMessage::IsReady, "readyok").map(drop)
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

    /// The game's last position must have a legal move.
    pub fn search(
        &mut self,
        request: &Request,
        mut on_report: impl FnMut(&Report),
    ) -> Result<Answer, Fault> {
        let position = request.game.position();
        self.prepare_for(request.game.start())?;
        let style = CastlingStyle::for_chess960(self.is_chess960);
        let started = Instant::now();
        self.process.send(&format!(
            "{}\n{}",
            position_command(request.game, style),
            go_command(request, style)
        ));

        // An engine that is left in mid-search is not waited for.
        self.process.will_quit = false;
        let mut watch = Watch::new(request, started);
        let mut illegal_lines = 0;
        loop {
            watch.check(&self.process, request.stop)?;
            let Some((line, arrived)) = self.poll()? else { continue };
            watch.last_heard = arrived;
            let mut words = line.split_whitespace();
            if words.next() == Some("bestmove") {
                self.process.will_quit = true;
                let text = words.next().unwrap_or_default();
                let best_move =
                    position.parse_move(text).map_err(|_| Fault::IllegalMove(text.to_owned()))?;
                return Ok(Answer {
                    best_move,
                    elapsed: arrived.saturating_duration_since(started),
                    illegal_lines,
                });
            } else if let Some(heard) = parse_info(&line, position) {
                illegal_lines += u64::from(heard.has_illegal_move);
                on_report(&heard.report);
            }
        }
    }

    /// Sends a message, and returns the lines that come before the expected reply.
    fn exchange(&self, message: &UciMessage, reply: &str) -> Result<Vec<String>, Fault> {
        self.process.send(&message.serialize());
        let (started, mut lines) = (Instant::now(), Vec::new());
        while started.elapsed() < PATIENCE {
            match self.poll()? {
                Some((line, _)) if line.trim() == reply => return Ok(lines),
                Some((line, _)) if lines.len() < 2000 && line.len() < 10_000 => lines.push(line),
                _ => {}
            }
        }
        Err(Fault::Hang)
    }

    fn poll(&self) -> Result<Option<(String, Instant)>, Fault> {
        match self.process.receive(POLL) {
            _ if interrupt::is_requested() => Err(Fault::Interrupted),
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

/// Decides when a searching engine has hung, and passes on a request to stop.
struct Watch {
    started: Instant,
    allowed: Option<Duration>,
    has_sent_stop: bool,
    last_heard: Instant,
    last_asked: Instant,
}

impl Watch {
    fn new(request: &Request, started: Instant) -> Self {
        let mover = request.game.position().side_to_move();
        let on_clock = request.clocks.map(|clocks| clocks[mover.index()].remaining);
        let allowed = on_clock.into_iter().chain(request.limits.move_time).min();
        Self { started, allowed, has_sent_stop: false, last_heard: started, last_asked: started }
    }

    fn check(&mut self, process: &Process, stop: &StopHandle) -> Result<(), Fault> {
        if stop.is_stopped() && !std::mem::replace(&mut self.has_sent_stop, true) {
            process.send(&UciMessage::Stop.serialize());
            self.allowed = Some(self.started.elapsed());
        }
        if self.last_heard.max(self.last_asked).elapsed() > HEARTBEAT {
            process.send(&UciMessage::IsReady.serialize());
            self.last_asked = Instant::now();
        }
        let has_hung = match self.allowed {
            Some(allowed) => self.started.elapsed() > allowed.saturating_add(OVERRUN),
            None => self.last_heard.elapsed() > HEARTBEAT + PATIENCE,
        };
        if has_hung { Err(Fault::Hang) } else { Ok(()) }
    }
}

fn position_command(game: &Game, style: CastlingStyle) -> String {
    let start = if *game.start() == Position::start() {
        "startpos".to_owned()
    } else {
        format!("fen {}", game.start())
    };
    let moves = if game.moves().is_empty() { "" } else { " moves " };
    format!("position {start}{moves}{}", coordinates(game.moves(), style))
}

fn go_command(request: &Request, style: CastlingStyle) -> String {
    let (limits, mut command) = (request.limits, "go".to_owned());
    let mut add =
        |name: &str, number: Option<u128>| number.map(|number| write!(command, " {name} {number}"));
    if let Some(clocks) = request.clocks {
        for (color, clock) in Color::ALL.into_iter().zip(clocks) {
            // Some engines take a clock of zero for no clock at all.
            add(color.pick("wtime", "btime"), Some(clock.remaining.as_millis().max(1)));
            add(color.pick("winc", "binc"), Some(clock.increment.as_millis()));
        }
        add(
            "movestogo",
            clocks[request.game.position().side_to_move().index()].moves_to_go.map(u128::from),
        );
    }
    add("depth", limits.depth.map(u128::from));
    add("nodes", limits.nodes.map(u128::from));
    add("movetime", limits.move_time.map(|time| time.as_millis().max(1)));
    if command == "go" {
        command += " infinite";
    }
    if !limits.moves.is_empty() {
        command += &format!(" searchmoves {}", coordinates(&limits.moves, style));
    }
    command
}
