//! Files as they really come: compressed, in old encodings, and in other languages.

use std::fs;
use std::io::{Cursor, Write};
use std::process::Command;

use crate::{SPIELMANN, finish, run, run_in};

/// Each extension, with the text packed that way.
pub fn packed(name: &str, text: &[u8]) -> [(&'static str, Vec<u8>); 4] {
    let mut gzip = flate2::write::GzEncoder::new(Vec::new(), Default::default());
    let mut bzip2 = bzip2::write::BzEncoder::new(Vec::new(), Default::default());
    for writer in [&mut gzip as &mut dyn Write, &mut bzip2] {
        writer.write_all(text).unwrap();
    }
    [
        (
            "zst",
            ruzstd::encoding::compress_to_vec(text, ruzstd::encoding::CompressionLevel::Fastest),
        ),
        ("gz", gzip.finish().unwrap()),
        ("bz2", bzip2.finish().unwrap()),
        ("zip", zipped(&[(name, text.to_vec())])),
    ]
}

pub fn zipped(files: &[(&str, Vec<u8>)]) -> Vec<u8> {
    let mut zip = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (name, bytes) in files {
        zip.start_file(name, zip::write::SimpleFileOptions::default()).unwrap();
        zip.write_all(bytes).unwrap();
    }
    zip.finish().unwrap().into_inner()
}

pub fn tarred(files: &[(&str, Vec<u8>)]) -> Vec<u8> {
    let mut tar = tar::Builder::new(Vec::new());
    for (name, bytes) in files {
        let mut header = tar::Header::new_ustar();
        header.set_size(bytes.len() as u64);
        tar.append_data(&mut header, name, &bytes[..]).unwrap();
    }
    tar.into_inner().unwrap()
}

fn list(bytes: impl AsRef<[u8]>, flags: &[&str]) -> crate::Run {
    finish(Command::new(SPIELMANN).args(["replay", "-", "--list"]).args(flags), bytes)
}

#[test]
fn compressed_games_are_read_and_never_written_over() {
    let folder = tempfile::tempdir().unwrap();
    for (extension, bytes) in packed("a.pgn", b"[White \"Ann\"]\n1. e4 e5 *\n") {
        let name =
            if extension == "zip" { "a.zip".to_owned() } else { format!("a.pgn.{extension}") };
        for name in [&name, "misnamed.pgn"] {
            fs::write(folder.path().join(name), &bytes).unwrap();
            let run = |arguments: &str| run_in(folder.path(), &arguments.replace('@', name), "");
            assert!(run("replay @").stdout.ends_with("1. e4 e5 *\n\n"), "{name}");
            assert!(run("play --two-players --resume @ --pgn b.pgn").stdout.contains("White: Ann"));
            let series = format!("match {SPIELMANN} {SPIELMANN} --games 2 --nodes 1");
            assert_eq!(run(&format!("{series} --openings @")).code, Some(0), "{name}");
            for writer in [
                "review @ -o @ --force",
                "play --resume @",
                "play --pgn @",
                &format!("{series} --pgn @"),
            ] {
                assert!(run(writer).stderr.contains("compressed files are only read"), "{writer}");
            }
            assert_eq!(fs::read(folder.path().join(name)).unwrap(), bytes);
        }
        let piped = finish(Command::new(SPIELMANN).args(["replay", "-", "--list"]), &bytes);
        assert!(piped.stdout.contains("Ann"), "{piped:?}");
    }
}

#[test]
fn compressed_positions_are_read_within_the_usual_limits() {
    let folder = tempfile::tempdir().unwrap();
    let run = |arguments: &str| run_in(folder.path(), arguments, "");
    for (_, bytes) in packed("a.epd", b"k7/8/1K6/8/8/8/8/7R w - - bm Rh8#;\n") {
        fs::write(folder.path().join("a"), bytes).unwrap();
        assert!(run("analyse a --depth 3").stdout.ends_with("Solved 1 of 1\n"));
        assert!(run("genfens~1~seed~1~book~a").stdout.starts_with("info string genfens "));
    }
    // Members of a gzip file follow each other, so this unpacks to 300 MB.
    let lines = format!("#{}\n", "x".repeat(998)).repeat(300);
    fs::write(folder.path().join("a"), packed("", lines.as_bytes())[1].1.repeat(1000)).unwrap();
    assert!(run("analyse a").stderr.contains("larger than 256 MB"));
    fs::write(folder.path().join("a"), packed("", &[b'x'; 100_000])[1].1.repeat(1000)).unwrap();
    assert!(run("replay a --list").stderr.contains("longer than 8 MB"));
}

#[test]
fn the_encoding_is_detected_or_named() {
    let replay = |flags: &[&str], encoding: &'static encoding_rs::Encoding, text: &str| {
        finish(Command::new(SPIELMANN).args(["replay", "-"]).args(flags), encoding.encode(text).0)
    };
    let run = replay(&[], encoding_rs::WINDOWS_1251, "[White \"Смыслов, Василий\"] 1. e4 *");
    assert!(run.stdout.contains("Смыслов, Василий") && run.stderr.is_empty(), "{run:?}");
    let short = "[White \"Gligorić\"] 1. e4 *";
    let run = replay(&["--encoding", "cp1250"], encoding_rs::WINDOWS_1250, short);
    assert!(run.stdout.contains("Gligorić") && run.stderr.is_empty(), "{run:?}");
    // The second byte of the first letter is a closing brace.
    let run = replay(&["--encoding", "shift-jis"], encoding_rs::SHIFT_JIS, "1. d4 {マ} d5 *");
    assert!(run.stdout.contains("1. d4 { マ } 1... d5 *"), "{run:?}");
}

#[test]
fn other_piece_letters_need_their_flag() {
    let [german, dutch] = ["1. Sc3 d5 2. e3 Lf5 *", "1. Pc3 Pf6 *"];
    assert!(run("replay -", german).stderr.contains("add --pieces de"));
    assert!(run("replay - --pieces de", german).stdout.contains("1. Nc3 d5 2. e3 Bf5 *"));
    assert!(run("replay -", dutch).stderr.contains("add --pieces nl"));
    assert!(run("replay - --pieces nl", dutch).stdout.contains("1. Nc3 Nf6 *"));
    assert_eq!(run("replay - --pieces en", dutch).stderr, "");
}

#[test]
fn each_file_of_an_archive_has_its_own_encoding_and_none_is_skipped_in_silence() {
    let game = |name| format!("[White \"{name}\"]\n\n1. c4 *\n");
    let wide = |text: String| Vec::from_iter(text.encode_utf16().flat_map(u16::to_le_bytes));
    let files = [
        ("a.pgn", wide(format!("\u{feff}{}", game("Réti")))),
        ("b.pgn.bz2", packed("", game("Ståhlberg").as_bytes())[2].1.clone()),
        ("c.pgn", encoding_rs::WINDOWS_1251.encode(&game("Смыслов, Василий")).0.into()),
        ("d.pgn", encoding_rs::WINDOWS_1250.encode(&game("Dvořák, Čeněk")).0.into()),
        ("e.txt", game("Lost").into()),
    ];
    for archive in [zipped(&files), tarred(&files)] {
        let run = list(archive, &[]);
        for name in ["Réti", "Ståhlberg", "Смыслов, Василий", "Dvořák, Čeněk"] {
            assert!(run.stdout.contains(name) && run.stderr.contains("skipped 'e.txt'"), "{run:?}");
        }
    }
    let joined = list([files[0].1.clone(), game("Other").into()].concat(), &[]);
    assert!(joined.stderr.contains("-: skipped text that is no game"), "{joined:?}");
    assert!(list(wide(game("Bare")), &[]).stderr.contains("add --encoding utf-16le"));
    assert!(list(wide(game("Bare")), &["--encoding", "utf-16le"]).stdout.contains("Bare"));
}

#[test]
fn a_dos_file_is_read_by_name_and_bytes_that_do_not_fit_a_name_are_reported() {
    let bytes = b"[White \"S\x84misch\"] 1. a3 *";
    for name in ["cp850", "CP-437", "ibm852"] {
        assert!(list(bytes, &["--encoding", name]).stdout.contains("Sämisch"), "{name}");
    }
    assert!(
        list(bytes, &["--encoding", "utf-8"]).stderr.contains("game 1: some bytes are not UTF-8")
    );
}

#[test]
fn tags_alone_stray_marks_and_turned_text_are_read_as_meant() {
    let tags =
        |black| format!("[Event \"Cup\"]\n[Black \"{black}\"]\n[Note \"1\"]\n[Note \"2\"]\n");
    assert_eq!(list(["A", "B", "A"].map(tags).concat(), &[]).stdout.lines().count(), 3);
    for end in ["1-0\"", "0-1'", "1/2-1/2”", "½-½]", "*`", "1-0:"] {
        let run = list(format!("1. c4 c5 {end}"), &["--json"]);
        assert!(run.stdout.contains("\"plies\":2") && run.code == Some(0), "{run:?}");
    }
    for flags in [&[][..], &["--json"]] {
        let said = list("[White \"A\u{202e}nn\"] *", flags).stdout;
        assert!(said.contains("nn") && !said.contains('\u{202e}'), "{said}");
    }
}

#[test]
fn a_suite_keeps_its_best_moves_among_stray_fields_commas_and_lost_semicolons() {
    let folder = tempfile::tempdir().unwrap();
    let operations =
        ["- bm Rh8#;", "0 1 2 bm Rh8#;", "bm Rh7,Rh8#;", "bm Rh8#, Rh7", "id \"a\" bm Rh8#"];
    let suite = operations.map(|it| format!("k7/8/1K6/8/8/8/8/7R w - - {it}\n")).concat();
    fs::write(folder.path().join("a.epd"), suite).unwrap();
    let run = run_in(folder.path(), "analyse a.epd --depth 3", "");
    assert!(run.stdout.ends_with("Solved 5 of 5\n"), "{run:?}");
}

#[test]
fn a_copy_says_that_it_leaves_prose_out_and_a_reader_finishes_a_save_that_was_cut_short() {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("a.pgn"), "1. e4 e5 2. c4 c5").unwrap();
    let whole = "1. e4 *\n\nFrom my notebook\n\n1. d4 *";
    fs::write(folder.path().join("a.pgn.spielmann-recovery"), whole).unwrap();
    let said = run_in(folder.path(), "replay a.pgn -o b.pgn", "").stderr;
    assert!(said.contains("is now finished") && said.contains("'From my notebook'"), "{said}");
    assert_eq!(fs::read_to_string(folder.path().join("a.pgn")).unwrap(), whole);
}

#[test]
fn a_player_is_found_in_any_spelling_with_a_note() {
    let names = ["Réti, R", "RÉTI,r", "Re\u{301}ti,\u{a0}R"];
    let games =
        names.map(|name| format!("[White \"{name}\"] [Black \"Bo\"] 1. Nf3 1/2-1/2\n\n")).concat();
    for (command, rows) in [
        ("review - --nodes 1 --player réti,~r", "players"),
        ("ratings - --anchor réti,r=9 --anchor bo=7", "standings"),
    ] {
        let run = run(&format!("{command} --json"), &games);
        let summary: serde_json::Value =
            serde_json::from_str(run.stdout.lines().last().unwrap()).unwrap();
        let rows = summary.get("summary").unwrap_or(&summary)[rows].as_array().unwrap();
        assert_eq!(rows.iter().filter(|row| row["name"] != "Bo").count(), 1, "{run:?}");
        assert!(run.stderr.contains("counted as") && run.stderr.contains("'RÉTI,r'"), "{run:?}");
    }
}
