//! Which players can be compared.
//!
//! The likelihood has a maximum only among players who each lead to all the others by a chain of
//! "took points from". Those are the strongly connected components, found by Kosaraju's method.

use super::results::Pairing;

pub struct Group {
    pub players: Vec<usize>,
    /// Those within the group, with the players numbered by their place in it.
    pub pairings: Vec<Pairing>,
}

/// Each group comes before those that it has beaten. `worst_first` lists all players, and
/// settles the order otherwise. The `anchors` can be compared without any game.
pub fn split<'a>(
    worst_first: &[usize],
    anchors: &[usize],
    pairings: impl Iterator<Item = &'a Pairing> + Clone,
) -> Vec<Group> {
    let count = worst_first.len();
    let (mut took_from, mut gave_to) = (vec![Vec::new(); count], vec![Vec::new(); count]);
    for pairing in pairings.clone() {
        let ([a, b], [a_points, b_points]) = (pairing.players, pairing.points());
        for (taker, giver, _) in
            [(a, b, a_points), (b, a, b_points)].into_iter().filter(|it| it.2 > 0.0)
        {
            took_from[taker].push(giver);
            gave_to[giver].push(taker);
        }
    }
    for (&one, &next) in anchors.iter().zip(anchors.iter().cycle().skip(1)) {
        took_from[one].push(next);
        gave_to[next].push(one);
    }
    let mut is_visited = vec![false; count];
    let finished: Vec<usize> = worst_first
        .iter()
        .flat_map(|&player| postorder(player, &mut took_from, &mut is_visited))
        .collect();
    is_visited.fill(false);
    let mut groups: Vec<Group> = (finished.iter().rev())
        .map(|&player| postorder(player, &mut gave_to, &mut is_visited))
        .filter(|players| !players.is_empty())
        .map(|players| Group { players, pairings: Vec::new() })
        .collect();

    let mut places = vec![(0, 0); count];
    for (number, group) in groups.iter().enumerate() {
        group
            .players
            .iter()
            .enumerate()
            .for_each(|(place, &player)| places[player] = (number, place));
    }
    for pairing in pairings {
        let [(group, a), (other_group, b)] = pairing.players.map(|player| places[player]);
        if group == other_group {
            groups[group].pairings.push(Pairing { players: [a, b], ..*pairing });
        }
    }
    groups
}

/// The new players that a depth-first search finds, as it leaves them. It uses the edges up.
fn postorder(start: usize, edges: &mut [Vec<usize>], is_visited: &mut [bool]) -> Vec<usize> {
    let mut is_new = |player: &usize| !std::mem::replace(&mut is_visited[*player], true);
    let (mut path, mut finished) = (Vec::from_iter(Some(start).filter(&mut is_new)), Vec::new());
    while let Some(&player) = path.last() {
        match edges[player].pop() {
            Some(next) => path.extend(Some(next).filter(&mut is_new)),
            None => finished.extend(path.pop()),
        }
    }
    finished
}
