//! Who plays whom, in which order and with which colours.

/// In each round, every pairing plays the round's opening twice, with colours swapped. So a
/// longer schedule begins with a shorter one, and an unfinished one is still even.
#[derive(Clone, Debug)]
pub struct Schedule {
    pairings: Vec<[usize; 2]>,
    rounds: u64,
    pub is_gauntlet: bool,
}

/// Two games from one opening.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Pair {
    /// From 0, through the whole schedule.
    pub number: u64,
    pub round: u64,
    pub players: [usize; 2],
}

impl Pair {
    /// White and Black, in each game.
    pub fn seatings(&self) -> [[usize; 2]; 2] {
        let [first, second] = self.players;
        [[first, second], [second, first]]
    }
}

impl Schedule {
    pub fn round_robin(players: usize, rounds: u64) -> Self {
        let pairings = (0..players).flat_map(|a| (a + 1..players).map(move |b| [a, b]));
        Self { pairings: pairings.collect(), rounds, is_gauntlet: false }
    }

    /// The first player meets each of the others.
    pub fn gauntlet(players: usize, rounds: u64) -> Self {
        let pairings = (1..players).map(|other| [0, other]).collect();
        Self { pairings, rounds, is_gauntlet: players > 2 }
    }

    pub fn pair_count(&self) -> u64 {
        self.rounds * self.pairings.len() as u64
    }

    pub fn pair(&self, number: u64) -> Pair {
        let count = self.pairings.len() as u64;
        Pair { number, round: number / count, players: self.pairings[(number % count) as usize] }
    }

    pub fn pairs_from(&self, first: u64) -> impl Iterator<Item = Pair> + Send {
        (first..self.pair_count()).map(|number| self.pair(number))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_round_has_every_pairing_once() {
        let list =
            |it: Schedule| it.pairs_from(0).map(|it| (it.round, it.players)).collect::<Vec<_>>();
        assert_eq!(list(Schedule::round_robin(3, 1)), [(0, [0, 1]), (0, [0, 2]), (0, [1, 2])]);
        assert_eq!(
            list(Schedule::gauntlet(3, 2)),
            [(0, [0, 1]), (0, [0, 2]), (1, [0, 1]), (1, [0, 2])]
        );
    }
}
