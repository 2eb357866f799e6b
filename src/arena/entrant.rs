//! An engine as it takes part in a match: its name, its time and its process.

use std::fmt;
use std::path::Path;

use super::MatchError;
use crate::player::{EngineFault, Player, PlayerSpec, TimeControl};
use crate::search::Limits;
use crate::support::text::printable;

const DEFAULT_CLOCK: &str = "8+0.08";

#[derive(Clone, Debug, Default)]
pub struct Entrant {
    /// Without one, it has the name that the engine gives.
    pub name: Option<String>,
    pub player: PlayerSpec,
    pub pace: Pace,
    pub ponders: bool,
    /// Whether the program is started anew for each game.
    pub restarts: bool,
}

/// How long an engine may think.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Pace {
    pub time_control: Option<TimeControl>,
    /// Whether it was told to have no clock, whatever the others have.
    pub is_untimed: bool,
    /// For each move.
    pub limits: Limits,
}

impl Pace {
    /// Fills the gaps from `shared`. A clock and a time for each move replace each other.
    pub fn or(self, shared: &Self) -> Self {
        let has_time =
            self.is_untimed || self.time_control.is_some() || self.limits.move_time.is_some();
        let timed = if has_time { &self } else { shared };
        let limits = Limits {
            move_time: timed.limits.move_time,
            depth: self.limits.depth.or(shared.limits.depth),
            nodes: self.limits.nodes.or(shared.limits.nodes),
            ..Limits::new()
        };
        Self { limits, ..*timed }
    }

    pub fn or_default_clock(self) -> Self {
        let default = DEFAULT_CLOCK.parse().ok().filter(|_| !self.limits.is_bounded());
        Self { time_control: self.time_control.or(default), ..self }
    }
}

impl fmt::Display for Pace {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Limits { move_time, depth, nodes, .. } = &self.limits;
        let words = [
            self.time_control.map(|control| format!("tc={control}")),
            move_time.map(|time| format!("st={}", time.as_secs_f64())),
            depth.map(|depth| format!("depth={depth}")),
            nodes.map(|nodes| format!("nodes={nodes}")),
        ];
        f.write_str(&words.into_iter().flatten().collect::<Vec<_>>().join(" "))
    }
}

impl Entrant {
    /// The engine in `seat`, which is started if the seat is empty.
    pub(super) fn seated<'a>(
        &self,
        seat: &'a mut Option<Player>,
    ) -> Result<&'a mut Player, EngineFault> {
        let player = seat.take().map_or_else(|| self.start(), Ok)?;
        Ok(seat.insert(player))
    }

    /// A copy that starts with these options too.
    pub(super) fn with_options(&self, options: &[(String, String)]) -> Self {
        let mut entrant = self.clone();
        entrant.player.options.extend_from_slice(options);
        entrant
    }

    fn start(&self) -> Result<Player, EngineFault> {
        let mut player = self.player.start()?;
        if self.ponders {
            player.set_option("Ponder", "true")?;
        }
        Ok(player)
    }

    fn file_name(&self) -> String {
        let path = self.player.program.as_deref().unwrap_or(Path::new(""));
        printable(&path.file_name().unwrap_or_default().to_string_lossy())
    }
}

/// A different name for each entrant. Engines that give the same name are told apart by their
/// files' names, or else by letters.
pub fn distinct_names(
    entrants: &[Entrant],
    own_names: &[String],
) -> Result<Vec<String>, MatchError> {
    let plain = |index: usize| entrants[index].name.as_ref().unwrap_or(&own_names[index]);
    let name = |index: usize| {
        let namesakes: Vec<usize> = (0..entrants.len())
            .filter(|&other| other != index && plain(other) == plain(index))
            .collect();
        let file = entrants[index].file_name();
        if entrants[index].name.is_some() || namesakes.is_empty() {
            plain(index).clone()
        } else if namesakes.iter().all(|&other| entrants[other].file_name() != file) {
            format!("{} ({file})", plain(index))
        } else {
            let mark = ('A'..='Z').nth(index).map_or((index + 1).to_string(), String::from);
            format!("{} ({mark})", plain(index))
        }
    };
    let names: Vec<String> = (0..entrants.len()).map(name).collect();
    match (1..names.len()).find(|&index| names[..index].contains(&names[index])) {
        Some(index) => Err(MatchError::SameName(names[index].clone())),
        None => Ok(names),
    }
}

#[cfg(test)]
mod tests {
    use std::time::Duration;

    use super::*;

    #[test]
    fn builds_of_one_engine_are_told_apart() {
        let names = |given: &[(&str, Option<&str>)]| {
            let entrant = |&(path, name): &(&str, Option<&str>)| Entrant {
                name: name.map(str::to_owned),
                player: PlayerSpec { program: Some(path.into()), ..PlayerSpec::default() },
                ..Entrant::default()
            };
            let entrants: Vec<Entrant> = given.iter().map(entrant).collect();
            distinct_names(&entrants, &vec!["E".to_owned(); given.len()])
                .map(|it| it.join(", "))
                .ok()
        };
        assert_eq!(names(&[("x/new", None), ("x/old", None)]).unwrap(), "E (new), E (old)");
        assert_eq!(
            names(&[("a/e", None), ("b/e", None), ("e", Some("F"))]).unwrap(),
            "E (A), E (B), F"
        );
        assert_eq!(names(&[("a", Some("F")), ("b", Some("F"))]), None);
    }

    #[test]
    fn an_engines_own_limits_come_before_the_shared_ones() {
        let shared = Pace {
            time_control: "5+1".parse().ok(),
            limits: Limits::new().nodes(9),
            is_untimed: false,
        };
        let own = |limits| Pace { limits, ..Pace::default() }.or(&shared).to_string();
        assert_eq!(own(Limits::new().nodes(3)), "tc=5+1 nodes=3");
        assert_eq!(own(Limits::new().move_time(Duration::from_secs(2))), "st=2 nodes=9");
        assert_eq!(Pace::default().or_default_clock().to_string(), "tc=8+0.08");
    }
}
