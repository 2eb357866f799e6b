//! The engine as a whole: searches, endings, levels and tables.

use std::assert_matches;
use std::fs;

use super::*;
use crate::chess::{Color, Epd, MoveKind, Outcome};
use crate::search::Score;
use crate::test_data;

fn engine(options: &[(&str, &str)]) -> Engine {
    let mut engine = Engine { network: Network::frozen(), ..Engine::new().unwrap() };
    options.iter().for_each(|(name, value)| engine.set_option(name, value).unwrap());
    engine.random = Random::seed_from_u64(1);
    engine
}

fn at_level(elo: &str) -> Engine {
    engine(&[("UCI_LimitStrength", "true"), ("UCI_Elo", elo)])
}

fn with_tables() -> Engine {
    engine(&[("SyzygyPath", crate::TEST_TABLES)])
}

/// The last report of each rank.
fn lines(engine: &mut Engine, game: &Game, limits: &Limits) -> Vec<Report> {
    let mut lines = Vec::new();
    let best =
        engine.search(game, limits, &StopHandle::new(), |report| report.file_among(&mut lines));
    assert_eq!(best.as_ref(), lines[0].line.first());
    lines
}

fn best_line(fen: &str, limits: &Limits) -> Report {
    lines(&mut engine(&[]), &Game::parse(fen, ""), limits).remove(0)
}

fn play_out(mut game: Game, mut sides: [&mut Engine; 2], nodes: u64) -> Outcome {
    loop {
        if let Some(outcome) = game.outcome() {
            return outcome;
        }
        let mover = &mut sides[game.position().side_to_move().index()];
        game.push(lines(mover, &game, &Limits::new().nodes(nodes))[0].line[0]);
    }
}

#[test]
fn a_mate_search_ends_by_itself_when_being_mated() {
    let report =
        best_line("k7/8/1K6/8/8/8/8/7R b - - 0 1", &Limits { mate: Some(1), ..Limits::new() });
    assert_eq!((report.score, report.line.len()), (Score::Mate(-1), 2));
}

/// Legal's mate, Philidor's smothered mate, and Edward Lasker's king hunt of 1912.
const SACRIFICES: [(&str, i32); 3] = [
    ("rn1qkbnr/ppp2p1p/3p2p1/4N3/2B1P3/2N5/PPPP1PPP/R1BbK2R w KQkq", 2),
    ("r1r4k/pp4pp/8/q5N1/8/1Q6/5PPP/6K1 w", 4),
    ("rn3rk1/pbppq1pp/1p2pb2/4N2Q/3PN3/3B4/PPP2PPP/R3K2R w KQ", 7),
];

#[test]
fn a_sacrifice_is_proved_to_mate_and_carried_out_with_hardly_any_time() {
    for (fen, moves) in SACRIFICES {
        let (mut attacker, mut game) = (engine(&[]), Game::parse(fen, ""));
        let first = lines(&mut attacker, &game, &Limits::new().nodes(60_000)).remove(0);
        assert_eq!((first.score, first.line.len() as i32), (Score::Mate(moves), 2 * moves - 1));
        game.push(first.line[0]);
        while game.outcome().is_none() && game.moves().len() < first.line.len() {
            game.push(lines(&mut engine(&[]), &game, &Limits::new().nodes(5000))[0].line[0]);
            game.push(lines(&mut attacker, &game, &Limits::new().depth(1))[0].line[0]);
        }
        assert_eq!(game.outcome(), Some(Outcome::Checkmate(Color::White)), "{fen}");
    }
}

#[test]
fn a_proved_mate_keeps_to_the_moves_asked_for_and_leaves_the_other_lines() {
    let game = Game::parse(SACRIFICES[2].0, "");
    let (limits, quiet) = (Limits::new().nodes(60_000), game.position().parse_move("a3").unwrap());
    let found = lines(&mut engine(&[("MultiPV", "3")]), &game, &limits);
    let is_mate: Vec<_> = found.iter().map(|it| matches!(it.score, Score::Mate(_))).collect();
    assert_eq!(is_mate, [true, false, false]);
    let only_quiet = Limits { moves: vec![quiet], ..limits };
    assert_eq!(lines(&mut engine(&[]), &game, &only_quiet)[0].line[0], quiet);
}

#[test]
fn dead_draws_score_exactly_zero() {
    for fen in [
        "8/8/8/4k3/8/8/8/2B1K3 w",
        "8/8/3n4/4k3/8/8/8/2B1K3 w",
        "8/8/8/4k3/8/8/8/1NN1K3 w",
        "7k/8/5K2/8/8/8/8/R7 w - - 99 120",
    ] {
        assert_eq!(best_line(fen, &Limits::new().depth(8)).score, Score::Centipawns(0), "{fen}");
    }
}

#[test]
fn acceptance_the_built_in_network_wins_basic_endings_without_tables() {
    let engine = |options| Engine { network: Network::embedded(), ..engine(options) };
    for pieces in ["1Q2K3", "R3K3", "2B1KB2", "1N2KB2"] {
        let game = Game::parse(&format!("8/8/8/4k3/8/8/8/{pieces} w"), "");
        assert_eq!(
            play_out(game, [&mut engine(&[]), &mut engine(&[])], 100_000),
            Outcome::Checkmate(Color::White),
            "{pieces}"
        );
    }
    let opposition = Game::parse("8/4k3/8/4K3/8/8/4P3/8 w", "");
    assert_eq!(
        play_out(opposition, [&mut engine(&[]), &mut engine(&[])], 50_000),
        Outcome::Checkmate(Color::White)
    );
}

#[test]
fn on_the_calling_thread_the_search_is_the_same_and_the_longest_line_fits_its_stack() {
    let search = |mut engine: Engine, fen, limits: Limits| {
        let best = lines(&mut engine, &Game::parse(fen, ""), &limits).remove(0);
        (best.nodes, best.line)
    };
    let on_small_stack = |fen, limits| {
        let job = move || search(Engine::on_calling_thread().unwrap(), fen, limits);
        std::thread::Builder::new().stack_size(2 << 20).spawn(job).unwrap().join().unwrap()
    };
    let limits = Limits::new().depth(9);
    let on_own_thread = search(Engine::new().unwrap(), "startpos", limits.clone());
    assert_eq!(on_small_stack("startpos", limits), on_own_thread);
    let locked = "4k3/8/1p1p1p1p/pPpPpPpP/P1P1P1P1/8/8/4K3 w";
    assert!(!on_small_stack(locked, Limits::new().nodes(500_000)).1.is_empty());
}

#[test]
fn several_threads_find_a_mate_and_obey_a_node_limit() {
    let (mut engine, game) =
        (engine(&[("Threads", "3")]), Game::parse("k7/8/2K5/8/8/8/8/7R w", ""));
    assert_eq!(lines(&mut engine, &game, &Limits::new().depth(10))[0].score, Score::Mate(2));
    assert!(lines(&mut engine, &Game::new(), &Limits::new().nodes(20_000))[0].nodes < 25_000);
}

#[test]
fn the_hash_table_survives_new_games_unchanged_options_and_impossible_sizes() {
    let mut engine = engine(&[("Hash", "256")]);
    let table = Arc::as_ptr(&engine.tt);
    let nodes = |engine: &mut Engine| lines(engine, &Game::new(), &Limits::new().depth(9))[0].nodes;
    let fresh = nodes(&mut engine);
    engine.new_game();
    assert_eq!(nodes(&mut engine), fresh);
    engine.set_option("hash", "256").unwrap();
    assert!(
        engine
            .set_option("Hash", "33554432")
            .unwrap_err()
            .to_string()
            .contains("not enough free memory")
    );
    assert_eq!((Arc::as_ptr(&engine.tt), engine.settings.hash_megabytes), (table, 256));
    assert_ne!(nodes(&mut engine), fresh);
}

#[test]
#[ignore = "needs 4 GB of memory"]
fn a_hash_table_beyond_32_bits_works() {
    assert_eq!(
        lines(&mut engine(&[("Hash", "4096")]), &Game::new(), &Limits::new().depth(8))[0].depth,
        8
    );
}

#[test]
fn saved_analysis_is_loaded_by_another_engine_and_outlasts_its_first_new_game() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("start.hash");
    let file = ("Hash File", path.to_str().unwrap());
    let search =
        |engine: &mut Engine, depth| lines(engine, &Game::new(), &Limits::new().depth(depth));
    let gist =
        |lines: &[Report]| Vec::from_iter(lines.iter().map(|it| (it.depth, it.score, it.line[0])));
    for count in ["1", "3"] {
        let mut first = engine(&[file, ("MultiPV", count)]);
        let cold = search(&mut first, 12);
        first.set_option("Save Hash", "").unwrap();
        let mut second = engine(&[("Hash", "24"), ("MultiPV", count), file, ("Load Hash", "")]);
        second.new_game();
        let warm = search(&mut second, 12);
        assert_eq!(gist(&warm), gist(&cold));
        assert!(warm[0].nodes < cold[0].nodes / 10 && warm[0].line.len() > 3);
        assert_eq!(search(&mut second, 13)[0].depth, 13);
        second.set_option("Load Hash", "").unwrap();
        second.set_option("Clear Hash", "").unwrap();
        assert!(search(&mut second, 12)[0].nodes > cold[0].nodes / 10);
    }
}

#[test]
fn saving_the_hash_table_replaces_neither_another_file_nor_analysis_with_nothing() {
    let folder = tempfile::tempdir().unwrap();
    let (games, analysis) = (folder.path().join("games.pgn"), folder.path().join("a.hash"));
    let save = |engine: &mut Engine, path: &Path| {
        engine.set_option("Hash File", path).unwrap();
        engine.set_option("Save Hash", "").map_err(|error| error.to_string())
    };
    let mut searched = engine(&[]);
    lines(&mut searched, &Game::new(), &Limits::new().depth(3));
    fs::write(&games, "1. e4 *").unwrap();
    assert!(save(&mut searched, &games).unwrap_err().contains("not a hash file"));
    assert_eq!(fs::read(&games).unwrap(), b"1. e4 *");
    assert!(save(&mut searched, Path::new("")).unwrap_err().contains("Hash File first"));
    assert_eq!((save(&mut searched, &analysis), save(&mut searched, &analysis)), (Ok(()), Ok(())));
    assert!(save(&mut engine(&[]), &analysis).unwrap_err().contains("nothing has been searched"));
}

#[test]
fn a_bad_file_keeps_the_old_network() {
    let (mut engine, fixtures) =
        (engine(&[]), concat!(env!("CARGO_MANIFEST_DIR"), "/tests/fixtures"));
    engine.set_option("EvalFile", format!("{fixtures}/version-1.nnue")).unwrap();
    let error = engine.set_option("EvalFile", format!("{fixtures}/version-1.data")).unwrap_err();
    assert!(error.to_string().ends_with("version-1.data: not a Spielmann network file"));
    assert_eq!(engine.network.architecture().width, 32);
    engine.set_option("EvalFile", "<empty>").unwrap();
    assert!(engine.network == Network::embedded());
}

#[test]
fn a_weak_level_finishes_basic_mates() {
    for (elo, pieces) in [("1350", "R3K3"), ("1000", "R3K3"), ("1000", "1Q2K3")] {
        let game = Game::parse(&format!("8/8/8/4k3/8/8/8/{pieces} w"), "");
        assert_eq!(
            play_out(game, [&mut at_level(elo), &mut engine(&[])], 50_000),
            Outcome::Checkmate(Color::White)
        );
    }
}

#[test]
fn a_level_varies_its_openings() {
    let mut engine = at_level("2400");
    let first_move = |_| {
        engine.new_game();
        lines(&mut engine, &Game::new(), &Limits::new())[0].line[0]
    };
    // The misjudgements are not seeded, so allow enough tries that chance cannot fail the test.
    let mut seen = std::collections::HashSet::new();
    assert!((0..200).map(first_move).any(|mv| seen.insert(mv) && seen.len() == 3));
}

#[test]
fn a_club_level_opens_in_the_centre_and_castles() {
    let (mut engine, mut usual, mut castled) = (at_level("1200"), 0, 0);
    for _ in 0..20 {
        let mut game = Game::new();
        engine.new_game();
        while game.moves().len() < 28 && game.outcome().is_none() {
            game.push(lines(&mut engine, &game, &Limits::new())[0].line[0]);
        }
        usual += i32::from(["e2e4", "d2d4", "c2c4", "g1f3"].contains(&&*game.moves()[0].uci()));
        castled += game.moves().iter().filter(|mv| mv.is(MoveKind::Castle)).count();
    }
    assert!(usual >= 16 && castled >= 22, "{usual} of 20, {castled} of 40");
}

#[test]
fn a_level_misses_a_distant_capture_more_often_the_lower_it_is() {
    let game = Game::parse("6k1/5ppp/7r/8/8/8/5PPP/2B3K1 w", "");
    let misses = |elo| {
        let mut engine = at_level(elo);
        let is_miss = |_: &i32| {
            engine.new_game();
            lines(&mut engine, &game, &Limits::new())[0].line[0].uci() != "c1h6"
        };
        (0..100).filter(is_miss).count()
    };
    let [low, middle, high] = ["400", "1000", "2000"].map(misses);
    assert!(low > middle && middle > high && high < 8, "{low}, {middle}, {high}");
}

#[test]
fn a_missing_folder_and_a_damaged_table_get_one_notice_each() {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("KRvK.rtbw"), [7; 80]).unwrap();
    let mut engine = engine(&[("SyzygyPath", "/no/such/folder")]);
    assert!(
        matches!(&engine.take_notices()[..], [notice] if notice.starts_with("skipped Syzygy folder /no/such/folder"))
    );
    engine.set_option("SyzygyPath", folder.path()).unwrap();
    engine.take_notices();
    for _ in 0..2 {
        lines(&mut engine, &Game::parse("8/8/8/4k3/8/8/8/R3K3 w", ""), &Limits::new().depth(5));
    }
    assert_eq!(engine.take_notices(), ["the Syzygy wdl table KRvK is damaged; playing without it"]);
}

#[cfg(target_os = "linux")]
#[test]
#[ignore = "needs python-chess's data"]
fn tables_are_found_in_two_folders_with_spaces_and_latin_1() {
    use std::os::unix::ffi::OsStrExt;
    let root = tempfile::tempdir().unwrap();
    let folders =
        [b"my tables".as_slice(), b"gr\xfcn"].map(|name| root.path().join(OsStr::from_bytes(name)));
    for (folder, file) in folders.iter().zip(["KRvK.rtbw", "KRvK.rtbz"]) {
        fs::create_dir(folder).unwrap();
        fs::copy(Path::new(crate::TEST_TABLES).join(file), folder.join(file)).unwrap();
    }
    let mut engine = engine(&[]);
    engine.set_option("SyzygyPath", std::env::join_paths(folders).unwrap()).unwrap();
    assert_eq!(engine.take_notices(), ["found 1 WDL and 1 DTZ Syzygy tables, up to 3 pieces"]);
}

#[test]
#[ignore = "needs python-chess's data"]
fn tables_mate_in_time_after_a_repetition_and_with_the_clock_running() {
    let game = Game::parse("8/8/8/4k3/8/8/8/R3K3 w - - 60 90", "Ra2 Kd5 Ra1 Ke5");
    assert_eq!(
        play_out(game, [&mut with_tables(), &mut with_tables()], 300),
        Outcome::Checkmate(Color::White)
    );
}

#[test]
#[ignore = "needs python-chess's data"]
fn tables_hide_no_line_and_are_probed_in_the_search() {
    let mut engine = with_tables();
    let below_root =
        lines(&mut engine, &Game::parse("8/8/8/3pk3/8/2N5/4P3/4K3 w", ""), &Limits::new().depth(8));
    assert!(below_root[0].tablebase_hits > 0);
    engine.set_option("MultiPV", "6").unwrap();
    for (fen, expected) in
        [("8/8/8/4k3/8/8/4P3/4K3 w", [0; 6]), ("4k3/8/8/8/8/8/4P3/4K3 w", [1, 1, 0, 0, 0, 0])]
    {
        let results = lines(&mut engine, &Game::parse(fen, ""), &Limits::new().depth(6));
        assert_eq!(
            results.iter().map(|report| report.wdl.unwrap()[0] / 1000).collect::<Vec<_>>(),
            expected,
            "{fen}"
        );
    }
}

#[test]
#[ignore = "needs python-chess's data"]
fn a_rounded_distance_at_the_fifty_move_limit_is_no_proven_win() {
    let score = |clock: u32| {
        let game = Game::parse(&format!("7K/8/4N3/8/4kB2/8/8/8 w - - {clock} 80"), "");
        lines(&mut with_tables(), &game, &Limits::new().depth(2))[0].score
    };
    assert_eq!(score(44), Score::Centipawns(0));
    assert_matches!(score(42), Score::Centipawns(19_000..));
}

#[test]
#[ignore = "needs SPIELMANN_TEST_DATA"]
fn tables_give_every_public_position_its_result() {
    let mut engine = with_tables();
    for line in fs::read_to_string(test_data("syzygy.epd")).unwrap().lines() {
        let epd: Epd = line.parse().unwrap();
        let report =
            lines(&mut engine, &Game::from_position(epd.position), &Limits::new().depth(2))
                .remove(0);
        let result = ["win", "draw", "loss"]
            [report.wdl.unwrap().iter().position(|&permille| permille == 1000).unwrap()];
        assert_eq!(result, epd.operands("result").unwrap()[0], "{line}");
    }
}

#[test]
fn a_skill_level_is_a_level_unless_the_gui_limits_the_strength() {
    let elo = |options: &[(&str, &str)]| engine(options).settings.elo();
    assert_eq!(
        ["0", "19", "20"].map(|it| elo(&[("Skill Level", it)])),
        [Some(1350), Some(2870), None]
    );
    assert_eq!(elo(&[("Skill Level", "3"), ("UCI_LimitStrength", "true")]), Some(1500));
}

#[test]
fn contempt_follows_the_gap_in_ratings_only_if_both_are_known() {
    let contempt = |own, opponent| {
        let options = [("Contempt", "10"), ("Own Rating", own), ("UCI_Opponent", opponent)];
        engine(&options).settings.whole_contempt()
    };
    assert_eq!(contempt("2400", "none 2100 human Ann Lee"), 60);
    assert_eq!(contempt("2400", "GM 3500 computer Bo"), -100);
    assert_eq!(
        [contempt("0", "none 2100 human Ann"), contempt("2400", "none none human Ann")],
        [10; 2]
    );
}

#[test]
fn contempt_decides_on_a_repetition_and_leaves_analysis_alone() {
    let (game, limits) =
        (Game::parse("startpos", "Nf3 Nf6 Ng1 Ng8 Nf3 Nf6 Ng1"), Limits::new().depth(8));
    let repeats = |engine: &mut Engine| lines(engine, &game, &limits)[0].line[0].uci() == "f6g8";
    let (mut proud, mut timid) = (engine(&[("Contempt", "100")]), engine(&[("Contempt", "-100")]));
    assert!(!repeats(&mut proud) && repeats(&mut timid));
    assert_matches!(lines(&mut timid, &game, &limits)[0].score, Score::Centipawns(95..=105));

    // A centipawn is more of the network's units in an ending.
    let ending = Game::parse("6k1/5p2/8/8/8/8/5P2/6K1 w", "Kh1 Kh8 Kg1 Kg8 Kh1 Kh8 Kg1");
    assert_matches!(lines(&mut timid, &ending, &limits)[0].score, Score::Centipawns(95..=110));

    let analysis = |mut engine: Engine| {
        engine.set_option("UCI_AnalyseMode", "true").unwrap();
        // Only the hash table is left of any earlier search.
        engine.workers = Workers::on_calling_thread(Simd::fastest());
        let best = lines(&mut engine, &Game::parse("startpos", "Nf3 Nf6 Ng1"), &limits).remove(0);
        (best.score, best.line)
    };
    assert_eq!(analysis(proud), analysis(engine(&[])));
}

#[test]
#[ignore = "needs python-chess's data"]
fn with_tables_the_quicker_win_scores_higher() {
    let mut engine = with_tables();
    engine.set_option("MultiPV", "12").unwrap();
    let game = Game::parse("8/8/3rk3/8/8/8/1Q6/4K3 w", "");
    let scores =
        Vec::from_iter(lines(&mut engine, &game, &Limits::new().depth(2)).into_iter().map(|it| {
            match it.score {
                Score::Centipawns(centipawns) => centipawns,
                Score::Mate(_) => panic!("no mate is in sight"),
            }
        }));
    assert!(
        scores.iter().rev().is_sorted() && scores[0] > scores[5] && scores[5] > 19_000,
        "{scores:?}"
    );
}
