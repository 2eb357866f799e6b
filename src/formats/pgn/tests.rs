use super::*;

fn entries(bytes: &[u8]) -> Vec<Entry> {
    Reader::of_bytes(bytes).map(Result::unwrap).collect()
}

fn only_game(text: impl AsRef<[u8]>) -> PgnGame {
    let mut entries = entries(text.as_ref());
    assert_eq!(entries.len(), 1);
    entries.remove(0).game.unwrap()
}

fn movetext(text: &str) -> String {
    only_game(text).to_string().split_once("\n\n").unwrap().1.trim().to_owned()
}

/// Each game's plies, or its error.
fn outline(text: &str) -> Vec<String> {
    let describe = |entry: Entry| {
        entry.game.map_or_else(|bad| bad.to_string(), |game| game.main_line.plies.len().to_string())
    };
    entries(text.as_bytes()).into_iter().map(describe).collect()
}

/// A line in which the line breaks of comments count as spaces.
fn words(line: &Line) -> String {
    format!("{line:?}").replace("\\n", " ")
}

#[test]
fn every_usual_encoding_and_line_end_is_read() {
    let text = "[White \"Hübner\"]\n\n1. e4 ; schön\ne5 *\n";
    let expected = only_game(text);
    assert_eq!(expected.players(), ["Hübner", "?"]);
    for bytes in [
        format!("\u{feff}{text}").into_bytes(),
        text.chars().map(|letter| letter as u8).collect(),
        format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect(),
        text.replace('\n', "\r\n").into_bytes(),
        text.replace('\n', "\r").into_bytes(),
        format!("2026.12.25, round 1. (e4 games)\n\n{text}\x1a").into_bytes(),
    ] {
        assert_eq!(only_game(bytes), expected);
    }
}

#[test]
fn blank_lines_and_loose_notes_do_not_split_a_game() {
    assert_eq!(movetext("[Event \"x\"]\n\n\n1. d4 {a\n\nb} d5 *"), "1. d4 { a\n\nb } 1... d5 *");
    assert_eq!(movetext("{notes}\n[Event \"x\"]\n1.d4 1. ... d5 *"), "{ notes } 1. d4 d5 *");
    assert_eq!(
        movetext("1. d4\n\nd5 1-0 {resigned}\n\n{end}"),
        "1. d4 d5 { resigned } { end } 1-0"
    );
}

#[test]
fn loose_spellings_are_written_back_by_the_standard() {
    assert_eq!(movetext("[FEN \"5k2/8/8/8/8/8/8/4K2R w K - 0 1\"] 1. 0-0+ *"), "1. O-O+ *");
    assert_eq!(movetext("1.e2-e4! e7e5$2 2 ♘f3 +/- ½-½"), "1. e4 $1 e5 $2 2. Nf3 $16 1/2-1/2");
    assert_eq!(
        movetext("1. d4 d5 (1... Z0 2. e4) (1... -- 2. c4) *"),
        "1. d4 d5 ( 1... -- 2. e4 ) ( 1... -- 2. c4 ) *"
    );
}

#[test]
fn games_are_told_apart_without_results_tags_or_moves() {
    assert_eq!(
        outline("[White \"a\"]\n1. e4\n[White \"b\"]\n\n[White \"c\"]\n1. d4 d5 * 1. c4 1-0"),
        ["1", "0", "2", "1"]
    );
}

#[test]
fn titles_and_prose_are_no_games_and_hide_none() {
    let next = "\n\n[Event \"next\"]\n1. d4 *";
    for (text, expected) in [
        ("French, for Tuesday\n1. e4 e6 2. d4", &["3", "1"][..]),
        ("French (short)\n  1.e4 e6 1-0", &["2", "1"]),
        ("1. c4 *\nI was tired (and lost 0-1).\n1. Sleep more", &["1", "1"]),
        ("1. c4 *\n\nNext time 1. e4 is the plan.", &["1", "1"]),
    ] {
        assert_eq!(outline(&format!("{text}{next}")), expected, "{text}");
    }
    assert_eq!(outline("1. c4 *\n\nThat was all."), ["1"]);
    for text in ["Mine: 1. e4 e6 1-0", "The ending\n41... Kd7"] {
        let outline = outline(&format!("{text}{next}"));
        assert!(outline.len() == 2 && outline[0].starts_with("game 1: move"), "{outline:?}");
    }
    assert!(outline("Only prose")[0].contains("'Only' is not a move"));
}

#[test]
fn a_double_forfeit_is_no_castling() {
    let opening = "[Result \"0-0\"]\n\n1. e4 e5 2. Nf3 Nf6 3. Be2 Be7";
    let text = ["[Result \"0-0\"] 0-0".to_owned()].into_iter().chain(
        ["0-0", "4. 0-0", "4. 0-0 0-0 0-0 {nobody came}", "0-0\n\nBoth left."]
            .map(|end| format!("{opening} {end}")),
    );
    assert_eq!(outline(&text.collect::<Vec<_>>().join("\n\n")), ["0", "6", "7", "8", "6"]);
}

#[test]
fn hand_typed_marks_and_tags_are_read() {
    for mark in ["ep", "e.p.", " e.p", "ep!"] {
        assert!(movetext(&format!("1. e4 a6 2. e5 f5 3. exf6{mark} 1-0.")).contains("3. exf6 "));
    }
    assert_eq!(outline("1. f3 e5 2. g4 Qh4# 0-1.\n1. e4 *"), ["4", "1"]);
    assert_eq!(outline("[White Ann Lee]\n[FEN k7/8/8/8/8/8/8/K6R w]\n1. Rh8+ *"), ["1"]);
    assert!(outline("1. e4\n[see below]\n*")[0].ends_with("is not a tag"));
    for result in ["1/2", "0.5-0.5", "½-½"] {
        let written = only_game(format!("[Result \"{result}\"] 1. e4")).to_string();
        assert!(written.contains("[Result \"1/2-1/2\"]"), "{written}");
    }
}

#[test]
fn other_piece_letters_are_read_when_named_and_suggested_when_not() {
    let game = only_game("1. a4 Nf6 2. a5 e6 3. a6 Bd6 4. axb7 Ke7 5. bxa8=R Qg8 6. Ra4 *");
    for pieces in PieceLetters::ALL {
        let (text, dialect) = (game.text(pieces), Dialect { pieces: Some(pieces), encoding: None });
        let mut reader = Reader::new(std::io::Cursor::new(text), dialect).unwrap();
        assert_eq!(reader.next().unwrap().unwrap().game.unwrap().main_line, game.main_line);
    }
    assert!(game.text("fr".parse().unwrap()).contains("Fd6 4. axb7 Re7 5. bxa8=T Dg8"));
    assert!(outline("1. Cf3 e6 2. d4 Fe7 *")[0].ends_with("are French, add --pieces fr"));
    assert!(!outline("1. e4 d5 2. EXD5 *")[0].contains("--pieces"));
    let doubts = entries(b"1. Pc3 * 1. Pe4 * 1. c3 *").into_iter().map(|it| it.doubt.is_some());
    assert_eq!(doubts.collect::<Vec<_>>(), [true, false, false]);
}

#[test]
fn long_comments_are_wrapped_without_losing_a_word() {
    let comment = "about 50 % of [%clk 0:01:00] these  [Event words ".repeat(30);
    let game = only_game(format!("1. e4 {{{comment}\nsecond line}} e5 *"));
    let written = game.to_string();
    assert!(written.lines().all(|line| line.len() < 80 && !line.starts_with('%')), "{written}");
    assert_eq!(written.matches("[%clk 0:01:00]").count(), 30);
    assert_eq!(words(&only_game(written).main_line), words(&game.main_line));
}

#[test]
fn a_bad_game_is_named_and_the_next_is_read() {
    for (bad, expected) in [
        ("1. e4 e5 2. Xyz Abc 3. Nf3 *", "game 1: move 2. 'Xyz' is not a move"),
        ("1. e4 e4 *", "game 1: move 1... 'e4' is illegal"),
        ("41... Kd7", "game 1: move 1. 'Kd7' is illegal"),
        ("1. e4 {open", "game 1: move 1. has a comment that is never closed"),
        ("1. e4 (1. d4 *", "game 1: move 1. has a variation that is never closed"),
        ("[Variant \"Atomic\"] 1. e4 *", "game 1: unsupported variant 'Atomic'"),
        ("[White \"a]\n1. e4 *", "game 1: '[White \"a]' is not a tag"),
        (&"1. e4 (".repeat(5000), "game 1: variations are nested more than 100 deep"),
    ] {
        let outline = outline(&format!("{bad}\n\n[Event \"next\"]\n1. d4 *"));
        assert!(outline[0].starts_with(expected) && outline[1..] == ["1"], "{outline:?}");
    }
}

#[test]
fn an_endless_game_is_refused() {
    let error = Reader::new(std::io::repeat(b'a'), Dialect::default())
        .unwrap()
        .next()
        .unwrap()
        .err()
        .unwrap();
    assert_eq!(error.to_string(), "game 1: a game is longer than 8 MB");
}

#[test]
fn text_stays_text_when_written() {
    let mut game =
        only_game("[White \"The \"Hammer\"\"]\n[Site \"C:\\games\\\"]\n1. e4 ; a } b\n*");
    assert_eq!(
        (game.tag("White"), game.tag("Site")),
        (Some("The \"Hammer\""), Some("C:\\games\\"))
    );
    game.set_tag("Black", "x\"]\n[Event \"y");
    let read_back = only_game(game.to_string());
    assert_eq!(read_back.players(), ["The \"Hammer\"", "x\"] [Event \"y"]);
    assert_eq!(read_back.main_line.plies[0].comments, ["a ) b"]);
}

#[test]
#[ignore = "needs SPIELMANN_TEST_DATA"]
fn the_public_files_agree_with_their_table_and_survive_rewriting() {
    let folder = crate::test_data("pgn");
    let table = std::fs::read_to_string(folder.join("expected.tsv")).unwrap();
    let rows: Vec<Vec<&str>> = table.lines().skip(1).map(|row| row.split('\t').collect()).collect();
    for rows in rows.chunk_by(|a, b| a[0] == b[0]) {
        let entries = entries(&std::fs::read(folder.join(rows[0][0])).unwrap());
        assert_eq!(entries.len(), rows.len(), "{}", rows[0][0]);
        for (entry, row) in entries.into_iter().zip(rows) {
            let Ok(game) = &entry.game else {
                assert!(entry.game.unwrap_err().to_string().contains(row[3]), "{row:?}");
                continue;
            };
            let positions = game.positions();
            assert_eq!(
                [(positions.len() - 1).to_string(), positions[positions.len() - 1].to_string()],
                row[2..]
            );
            let read_back = only_game(game.to_string());
            assert_eq!(words(&read_back.main_line), words(&game.main_line), "{row:?}");
            assert_eq!(read_back.to_string(), game.to_string(), "{row:?}");
            assert!(game.tags.iter().all(|tag| read_back.tags.contains(tag)), "{row:?}");
        }
    }
}
