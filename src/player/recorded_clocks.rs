//! The clocks of a saved game, from its comments and its time control.

use std::time::Duration;

use super::time_control::{Clocks, TimeControl};
use crate::formats::pgn::PgnGame;

/// For each ply, the time that its mover has left: by `[%clk]`, or else by `[%emt]`, the time spent.
pub fn time_left(record: &PgnGame) -> Vec<Option<Duration>> {
    let mut clocks = record.tag("TimeControl").and_then(TimeControl::from_tag).map(Clocks::new);
    let has_hours = clocks.is_some_and(|it| counts_hours(record, it.sides[0].remaining));
    let mut is_known = [true; 2];
    let plies = record.main_line.plies.iter().zip(record.positions());
    let times = plies.map(|(ply, position)| {
        let time = |command| {
            let (time, numbers) = ply.time(command)?;
            Some(if has_hours && numbers == 2 { time * 60 } else { time })
        };
        let (mover, shown, spent) = (position.side_to_move(), time("clk"), time("emt"));
        let Some(clocks) = &mut clocks else { return shown };
        clocks.charge(mover, spent.unwrap_or_default());
        let (clock, is_known) = (&mut clocks.sides[mover.index()], &mut is_known[mover.index()]);
        clock.remaining = shown.unwrap_or(clock.remaining);
        *is_known = shown.is_some() || *is_known && spent.is_some();
        is_known.then_some(clock.remaining)
    });
    times.collect()
}

/// Whether `1:30` is an hour and a half. It is if that brings the highest reading nearer to the
/// time at the start.
fn counts_hours(record: &PgnGame, start: Duration) -> bool {
    let readings = record.main_line.plies.iter().filter_map(|ply| ply.time("clk"));
    let fits = |highest: Duration| highest * 8 < start && highest * 60 <= start * 2;
    readings.max().is_some_and(|(highest, numbers)| numbers == 2 && fits(highest))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::formats::pgn::Reader;

    fn seconds(control: &str, comments: [&str; 4]) -> Vec<Option<u64>> {
        let [a, b, c, d] = comments;
        let text =
            format!("[TimeControl \"{control}\"] d4 {{{a}}} d5 {{{b}}} c4 {{{c}}} c6 {{{d}}}");
        let record = Reader::of_bytes(text).choose(None).unwrap().game.unwrap();
        time_left(&record).iter().map(|time| time.map(|it| it.as_secs())).collect()
    }

    #[test]
    fn the_time_control_decides_between_hours_and_minutes() {
        let comments = ["[%clk 2:00]", "[%clk 1:55]", "[%clk 0:20]", "[%clk 0:00:09]"];
        assert_eq!(seconds("40/7200:1800", comments), [7200, 6900, 1200, 9].map(Some));
        assert_eq!(seconds("120+1", comments), [120, 115, 20, 9].map(Some));
        assert_eq!(seconds("?", comments), [120, 115, 20, 9].map(Some));
    }

    #[test]
    fn clocks_follow_from_the_time_spent_until_a_move_has_none() {
        let comments = ["[%emt 0:00:05]", "", "[%emt 0:00:50]", "[%emt 0:00:01]"];
        assert_eq!(seconds("60+2", comments), [Some(57), None, Some(9), None]);
        assert_eq!(seconds("-", comments), [None; 4]);
    }
}
