//! The engines of a match: paths, or `--engine` in the words of cutechess-cli and fastchess.

use std::path::PathBuf;
use std::time::Duration;

use clap::{Arg, ArgAction, ArgMatches, Command};

use super::whole_number;
use crate::arena::{Entrant, Pace};
use crate::cli::tools::console::warn_once;
use crate::cli::tools::inputs::LimitArgs;
use crate::cli::tools::values::{name_and_value, number_in, seconds};
use crate::player::{TimeControl, Timeouts};
use crate::support::text::{printable, quoted};

const KEYS: &str = "cmd=, name=, arg=, args=, dir=, stderr=, restart=, tc=, st=, timemargin=, \
    nodes=, depth=, plies=, option.NAME= and ponder";

#[derive(clap::Args)]
pub struct EngineArgs {
    #[command(flatten)]
    list: EngineList,
    /// Settings for every engine, as --engine takes them
    #[arg(long, value_name = "KEY=VALUE", num_args = 1..)]
    each: Vec<String>,
    /// Time control in seconds, such as 60+0.6 or 40/10 [default: 8+0.08 if no limit is given]
    #[arg(long, value_name = "CONTROL")]
    clock: Option<TimeControl>,
    #[command(flatten)]
    limits: LimitArgs,
    /// Set a UCI option of every engine; may be repeated
    #[arg(long, value_name = "NAME=VALUE", value_parser = name_and_value)]
    option: Vec<(String, String)>,
    /// Set a UCI option of the first engine
    #[arg(long, value_name = "NAME=VALUE", value_parser = name_and_value)]
    option_a: Vec<(String, String)>,
    /// Set a UCI option of the second engine
    #[arg(long, value_name = "NAME=VALUE", value_parser = name_and_value)]
    option_b: Vec<(String, String)>,
    /// How long an engine may take to start or load [default: 20 for uci, 60 for isready]
    #[arg(long, value_name = "SECONDS", value_parser = timeout)]
    ready_timeout: Option<Duration>,
    /// How long a move may take that is limited only by nodes or depth
    #[arg(long, value_name = "SECONDS", value_parser = timeout, default_value = "300")]
    move_timeout: Duration,
}

impl EngineArgs {
    pub fn entrants(&self) -> Result<Vec<Entrant>, String> {
        let mut shared = Entrant::default();
        shared.player.options.clone_from(&self.option);
        shared.player.on_remark = Some(warn_once);
        let timeouts = &mut shared.player.timeouts;
        timeouts.untimed_move = Some(self.move_timeout);
        if let Some(time) = self.ready_timeout {
            *timeouts = Timeouts { greeting: time, ready: time, ..*timeouts };
        }
        shared.pace = Pace {
            time_control: self.clock,
            limits: self.limits.limits().unwrap_or_default(),
            is_untimed: false,
        };
        let shared = with_settings(shared, &self.each)?;

        let entrant = |(index, given): (usize, &Given)| {
            let mut entrant = shared.clone();
            match given {
                Given::Path(path) => entrant.player.program = Some(path.clone()),
                Given::Words(words) => entrant = with_settings(entrant, words)?,
            }
            let own_options = [&self.option_a, &self.option_b].into_iter().nth(index);
            entrant.player.options.extend(own_options.into_iter().flatten().cloned());
            if entrant.pace.is_untimed && !entrant.pace.limits.is_bounded() {
                return Err("tc=inf needs st=, nodes= or depth= too".to_owned());
            }
            entrant.pace = entrant.pace.or_default_clock();
            match entrant.player.program {
                Some(_) => Ok(entrant),
                None => Err(format!("engine {} needs cmd=PATH", index + 1)),
            }
        };
        self.list.0.iter().enumerate().map(entrant).collect()
    }
}

fn timeout(text: &str) -> Result<Duration, String> {
    number_in(0.001, 1e7)(text).map(Duration::from_secs_f64)
}

fn with_settings(mut entrant: Entrant, words: &[String]) -> Result<Entrant, String> {
    let shared = std::mem::take(&mut entrant.pace);
    for (index, word) in words.iter().enumerate() {
        let (key, value) = match word.split_once('=') {
            Some(setting) => setting,
            None if word == "ponder" => ("ponder", "true"),
            // The same spelling as in the other subcommands.
            None if index == 0 => ("cmd", word.as_str()),
            None => (word.as_str(), ""),
        };
        set(&mut entrant, key, value).map_err(|cause| format!("{}: {cause}", quoted(word)))?;
    }
    entrant.pace = entrant.pace.or(&shared);
    Ok(entrant)
}

fn set(entrant: &mut Entrant, key: &str, value: &str) -> Result<(), String> {
    let Entrant { name, player, pace, ponders, restarts } = entrant;
    match key {
        "cmd" | "name" | "dir" | "stderr" if value.trim().is_empty() => {
            return Err("the value is missing".to_owned());
        }
        "cmd" => player.program = Some(value.into()),
        "name" => *name = Some(printable(value.trim())),
        "arg" => player.arguments.push(value.to_owned()),
        "args" => player.arguments.extend(shlex::split(value).ok_or("a quote is not closed")?),
        "stderr" => player.error_log = Some(value.into()),
        "restart" if ["on", "off", "auto"].contains(&value) => *restarts = value == "on",
        "restart" => return Err("expected on, off or auto".to_owned()),
        "timemargin" => {
            player.timeouts.margin =
                Some(Duration::from_millis(whole_number(key, value, 0, 1 << 32)?));
        }
        "dir" if !PathBuf::from(value).is_dir() => return Err("there is no such folder".to_owned()),
        "dir" => player.folder = Some(value.into()),
        "tc" if value == "inf" => (pace.time_control, pace.is_untimed) = (None, true),
        "tc" => (pace.time_control, pace.is_untimed) = (Some(value.parse()?), false),
        "st" => pace.limits.move_time = Some(seconds(value)?),
        "nodes" => pace.limits.nodes = Some(whole_number(key, value, 1, 1 << 50)?),
        "depth" | "plies" => pace.limits.depth = Some(whole_number(key, value, 1, 240)? as u32),
        "ponder" => *ponders = value.parse().map_err(|_| "expected true or false")?,
        "proto" if value == "uci" => {}
        "proto" => return Err("only UCI engines can play".to_owned()),
        _ => {
            let option =
                key.strip_prefix("option.").ok_or(format!("an engine's settings are {KEYS}"))?;
            player.options.push((option.trim().to_owned(), value.trim().to_owned()));
        }
    }
    Ok(())
}

enum Given {
    Path(PathBuf),
    Words(Vec<String>),
}

/// In the order of the command line. clap's derive keeps neither that nor which words belong to
/// which `--engine`.
struct EngineList(Vec<Given>);

impl clap::Args for EngineList {
    fn augment_args(command: Command) -> Command {
        let paths = Arg::new("paths")
            .value_name("ENGINE")
            .value_parser(clap::value_parser!(PathBuf))
            .help("The engines' programs. Of two, the first is the one whose results are shown");
        let engine = Arg::new("engine")
            .long("engine")
            .value_name("KEY=VALUE")
            .num_args(1..)
            .help(format!("An engine with settings of its own: {KEYS}"));
        command.args([paths, engine].map(|arg| arg.action(ArgAction::Append)))
    }

    fn augment_args_for_update(command: Command) -> Command {
        Self::augment_args(command)
    }
}

impl clap::FromArgMatches for EngineList {
    fn from_arg_matches(matches: &ArgMatches) -> Result<Self, clap::Error> {
        let places = |id| matches.indices_of(id).into_iter().flatten();
        let paths = matches.get_many::<PathBuf>("paths").into_iter().flatten();
        let mut list: Vec<_> = places("paths").zip(paths.cloned().map(Given::Path)).collect();
        let mut word_places = places("engine");
        for words in matches.get_occurrences::<String>("engine").into_iter().flatten() {
            let words: Vec<String> = words.cloned().collect();
            let place = word_places.by_ref().take(words.len()).last().unwrap_or_default();
            list.push((place, Given::Words(words)));
        }
        list.sort_by_key(|(place, _)| *place);
        Ok(Self(list.into_iter().map(|(_, given)| given).collect()))
    }

    fn update_from_arg_matches(&mut self, matches: &ArgMatches) -> Result<(), clap::Error> {
        Self::from_arg_matches(matches).map(|list| *self = list)
    }
}
