//! Files as they really come: compressed, in old encodings, and in other languages.

use std::fs;
use std::io::{Cursor, Write};
use std::process::Command;

use crate::{SPIELMANN, finish, run, run_in};

/// Each extension, with the text packed that way.
fn packed(name: &str, text: &[u8]) -> [(&'static str, Vec<u8>); 4] {
    let mut gzip = flate2::write::GzEncoder::new(Vec::new(), Default::default());
    let mut bzip2 = bzip2::write::BzEncoder::new(Vec::new(), Default::default());
    let mut zip = zip::ZipWriter::new(Cursor::new(Vec::new()));
    zip.start_file(name, zip::write::SimpleFileOptions::default()).unwrap();
    for writer in [&mut gzip as &mut dyn Write, &mut bzip2, &mut zip] {
        writer.write_all(text).unwrap();
    }
    [
        (
            "zst",
            ruzstd::encoding::compress_to_vec(text, ruzstd::encoding::CompressionLevel::Fastest),
        ),
        ("gz", gzip.finish().unwrap()),
        ("bz2", bzip2.finish().unwrap()),
        ("zip", zip.finish().unwrap().into_inner()),
    ]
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
    assert!(replay(&[], encoding_rs::WINDOWS_1250, short).stderr.contains("--encoding"));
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
