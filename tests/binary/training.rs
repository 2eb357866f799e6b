use std::fs;

use serde_json::Value;

use crate::run_in;

#[test]
fn a_run_leaves_a_network_that_plays() {
    let folder = tempfile::tempdir().unwrap();
    let state = || -> Value {
        serde_json::from_slice(&fs::read(folder.path().join("run/run.json")).unwrap()).unwrap()
    };
    let learned = run_in(folder.path(), "train run --hours 0.0003 --dir run --nodes 20", "");
    assert_eq!(learned.code, Some(0), "{learned:?}");
    let best = format!("run/generation-{:03}.nnue", state()["best"].as_u64().unwrap());
    let [best, copy] = [&best, "run/best.nnue"].map(|it| fs::read(folder.path().join(it)).unwrap());
    assert!(best == copy);
    let commands = "setoption name EvalFile value run/best.nnue\ngo depth 3\n";
    let played = run_in(folder.path(), "", commands);
    assert!(played.stdout.contains("bestmove") && !played.stdout.contains("ERROR"), "{played:?}");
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
fn a_fit_holds_only_a_given_start_of_the_same_shape() {
    let folder = tempfile::tempdir().unwrap();
    let run = |arguments: &str| run_in(folder.path(), &format!("train {arguments}"), "");
    assert_eq!(run("selfplay d.data --positions 200").code, Some(0));
    assert_eq!(run("fit d.data --width 32 --epochs 1 -o start").code, Some(0));
    for (arguments, cause) in [("", "--from"), ("--from start --width 64", "change the shape")] {
        let refused = run(&format!("fit d.data --hold -o held {arguments}"));
        assert!(refused.code != Some(0) && refused.stderr.contains(cause), "{refused:?}");
    }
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
