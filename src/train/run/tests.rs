use std::fs;
use std::path::Path;

use super::*;
use crate::nnue::tests::frozen;
use crate::support::progress::Silent;
use crate::train::tests::{count_games, fixture, play};

fn run_in(folder: &Path) -> Run {
    let (folder, duration, shape) = (folder.to_owned(), Duration::MAX, schedule::FIRST);
    Run { folder, duration, start: None, shape, soft_nodes: Some(20), seed: 1, threads: 2 }
}

#[test]
fn a_run_from_nothing_gains_and_goes_on_with_its_optimiser() {
    let folder = tempfile::tempdir().unwrap();
    let run = run_in(folder.path());
    let mut running = Running::open(&run, &Silent).unwrap();
    (0..6).for_each(|_| running.next_generation().unwrap());
    let Running { ledger, pupils: Pupils { learner, .. }, start, best, .. } = running;
    let tally = Gate { pairs: 30, seed: 1, threads: 2 }.play(&best, &start, &Silent).unwrap();
    assert!(tally.score() > 0.5, "{tally}");
    assert!(best.policy().has_head());
    drop(ledger);

    let again = Running::open(&run, &Silent).unwrap();
    let resumed = &again.pupils.learner;
    assert_eq!(
        (resumed.steps, resumed.experience.played),
        (learner.steps, learner.experience.played)
    );
    assert!(resumed.average.numbers().eq(learner.average.numbers()) && again.best == best);
}

#[test]
fn weights_that_are_worse_on_unseen_games_are_not_taken_up() {
    let folder = tempfile::tempdir().unwrap();
    play(&folder.path().join("shard.data"), 300, 2);
    let run = Run { start: Some(Network::clone(&frozen())), ..run_in(folder.path()) };
    let mut running = Running::open(&run, &Silent).unwrap();
    running.pupils.learner.average = Model::untrained(frozen().architecture(), 1);
    let choice = running.choose_best().unwrap();
    assert!(choice.contains("against") && choice.ends_with("dropped"), "{choice}");
    assert!(load_network(&folder.path().join("best.nnue")).unwrap() == *frozen());
}

#[test]
fn folders_of_both_versions_go_on_and_only_a_runs_own_games_are_ever_deleted() {
    for (version, kept) in [(1, vec!["a", "generation-001"]), (2, vec!["a"])] {
        let folder = tempfile::tempdir().unwrap();
        let copy = |name: &str, to| fs::copy(fixture(name), folder.path().join(to)).unwrap();
        copy(&format!("version-{version}-run.json"), "run.json");
        copy("version-1.nnue", "generation-000.nnue");
        copy("version-1.data", "generation-001.data");
        copy("version-1.data", "a.data");
        let run =
            Run { duration: Duration::from_secs(60), soft_nodes: None, ..run_in(folder.path()) };
        let mut running = Running::open(&run, &Silent).unwrap();
        assert!(!running.ledger.has_time());
        assert_eq!(running.pupils.learner.experience.played, 2 * 161);
        running.next_generation().unwrap();
        assert!(count_games(&folder.path().join("generation-002.data")).unwrap() > 0);

        let Ledger { folder, state, .. } = &running.ledger;
        folder.trim(state, 0).unwrap();
        let left = folder.game_files().unwrap();
        assert_eq!(Vec::from_iter(left.iter().map(|it| it.file_stem().unwrap())), kept);
        drop(running);
        let refusal = Run { seed: 2, ..run }.learn(&Silent).unwrap_err();
        assert!(refusal.to_string().contains("another seed"));
    }
}
