use std::fs;

use crate::{SPIELMANN, run_in};

#[cfg(unix)]
#[test]
fn a_run_that_is_killed_keeps_its_games_and_leaves_a_network_that_plays() {
    use crate::running::{Running, wait_until};
    let folder = tempfile::tempdir().unwrap();
    let games = |number| fs::read(folder.path().join(format!("run/generation-00{number}.data")));
    let mut saved = Vec::new();
    for (number, bytes) in [(1, 29), (2, 5000), (3, 20_000)] {
        let running = Running::start(folder.path(), "train run --hours 1 --dir run --nodes 20");
        wait_until(|| games(number).is_ok_and(|it| it.len() >= bytes));
        drop(running);
        saved.push(games(number).unwrap());
    }
    assert!((1..=3).map(|number| games(number).unwrap()).eq(saved));
    let commands = "setoption name EvalFile value run/best.nnue\ngo depth 3\n";
    let played = run_in(folder.path(), "", commands);
    assert!(played.stdout.contains("bestmove") && !played.stdout.contains("ERROR"), "{played:?}");
}

#[test]
fn a_matchs_games_are_learned_from_plain_or_in_an_archive_as_openbench_packs_them() {
    let folder = tempfile::tempdir().unwrap();
    let run = |arguments: &str| run_in(folder.path(), arguments, "");
    run(&format!("match {SPIELMANN} {SPIELMANN} --games 6 --nodes 50 --pgn a.pgn"));
    let (mut packed, text) = (Vec::new(), fs::File::open(folder.path().join("a.pgn")).unwrap());
    std::io::copy(&mut bzip2::read::BzEncoder::new(text, Default::default()), &mut packed).unwrap();
    let (mut archive, mut header) = (tar::Builder::new(Vec::new()), tar::Header::new_gnu());
    header.set_size(packed.len() as u64);
    archive.append_data(&mut header, "7.1.0.pgn.bz2", &*packed).unwrap();
    fs::write(folder.path().join("7.pgn.tar"), archive.into_inner().unwrap()).unwrap();
    let [plain, packed] = ["a.pgn", "7.pgn.tar"].map(|name| {
        let fitted = run(&format!("train fit {name} --width 32 -o net --force"));
        assert_eq!(fitted.code, Some(0), "{fitted:?}");
        fs::read(folder.path().join("net")).unwrap()
    });
    assert!(plain == packed);
    fs::write(folder.path().join("club.pgn"), "1. e4 e5 1-0").unwrap();
    assert!(run("train fit club.pgn -o other").stderr.contains("no finished game has scores"));
}

#[test]
fn a_fit_never_replaces_its_data() {
    let folder = tempfile::tempdir().unwrap();
    assert_eq!(run_in(folder.path(), "train selfplay d.data --positions 1", "").code, Some(0));
    let before = fs::read(folder.path().join("d.data")).unwrap();
    let refused = run_in(folder.path(), "train fit d.data -o ./d.data --force", "");
    assert!(refused.stderr.contains("it is one of the data files"), "{refused:?}");
    assert_eq!(fs::read(folder.path().join("d.data")).unwrap(), before);
}

#[test]
fn a_fit_holds_only_a_given_start() {
    let folder = tempfile::tempdir().unwrap();
    let run = |arguments: &str| run_in(folder.path(), &format!("train {arguments}"), "");
    assert_eq!(run("selfplay d.data --positions 200").code, Some(0));
    assert_eq!(run("fit d.data --width 32 --epochs 1 -o start").code, Some(0));
    assert!(run("fit d.data --hold -o held").stderr.contains("--from"));
    let [held, free] = [("held", "--hold"), ("free", "")].map(|(name, flag)| {
        assert_eq!(run(&format!("fit d.data --from start -o {name} {flag}")).code, Some(0));
        fs::read(folder.path().join(name)).unwrap()
    });
    assert!(held != free);
}

#[cfg(unix)]
#[test]
fn escape_codes_in_a_data_file_s_name_never_reach_the_terminal() {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("\x1b[2Jtext"), "no data").unwrap();
    for arguments in [
        "train selfplay \x1b[2Jnew --positions 1",
        "train fit \x1b[2Jnew --epochs 1 -o \x1b[2Jnetwork",
        "train wdl \x1b[2Jtext",
        "train wdl \x1b[2Jmissing",
    ] {
        let shown = run_in(folder.path(), arguments, "");
        let shown = shown.stdout + &shown.stderr;
        assert!(shown.contains("[2J") && !shown.contains('\x1b'), "{shown}");
    }
}

#[test]
fn a_policy_is_taught_plays_and_keeps_its_head_through_a_held_fit_only() {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("old"), include_bytes!("../fixtures/version-1.nnue")).unwrap();
    let run = |arguments: &str| run_in(folder.path(), &format!("train {arguments}"), "");
    let teach = "policy --network old -o taught --games 3 --nodes 300";
    assert!(
        run(teach).stdout.contains("without the head") && run(teach).stderr.contains("--force")
    );
    assert_eq!(run("selfplay d.data --network taught --positions 200").code, Some(0));
    assert_eq!(run("fit d.data --from taught --epochs 1 --hold -o held").code, Some(0));
    assert!(run("fit d.data --from taught --epochs 1 -o free").stdout.contains("`train policy`"));
    let parts = ["taught", "held", "free"].map(|name| {
        let file = fs::read(folder.path().join(name)).unwrap();
        let has = |tensor: &str| file.windows(tensor.len()).any(|it| it == tensor.as_bytes());
        ["policy.tables", "policy.vectors"].map(has)
    });
    assert_eq!(parts, [[true, true], [true, true], [true, false]]);
}
