//! Seeded fuzzing of our file readers: real samples are mangled at random, and each reader must
//! either refuse the result or read something that it can write and read again.

use proptest::prelude::*;
use proptest::sample::Index;

use crate::chess::tests::seeded;
use crate::chess::{Epd, Position};
use crate::formats::pgn::{PgnGame, Reader};

/// Bytes that mean something in one format or another.
const TELLING: &[u8] = b"\0\n\r \"\\;%$!?()[]{}*.-/0189abghKQRNOxw#+=\xc2\xef\xff";

fn mangled(sample: &'static str) -> impl Strategy<Value = Vec<u8>> {
    let byte = prop_oneof![prop::sample::select(TELLING), any::<u8>()];
    prop::collection::vec((any::<Index>(), 0..3_usize, prop::collection::vec(byte, 0..3)), 1..5)
        .prop_map(move |edits| {
            let mut bytes = sample.as_bytes().to_vec();
            for (place, removed, inserted) in edits {
                let start = place.index(bytes.len() + 1);
                bytes.splice(start..bytes.len().min(start + removed), inserted);
            }
            bytes
        })
}

const GAME: &str = "[White \"A \\\"B\\\"\"]\n[FEN \"r3k3/1P6/8/3pP3/8/8/8/4K2R w Kq d6 0 9\"]\n\n\
    {start} 9. exd6! $14 (9. bxa8=Q+ Kd7 (9... Ke7 ; rest\n) 10. O-O) \
    9... Z0 {[%clk 0:01]} 10. h1h8+ 1-0\n\n1. e4 *";
const EPD: &str = "r3k2r/1P6/8/3pP3/8/8/8/R3K2R w KAq d6 7 9 bm O-O; c0 \"a;b\"; hmvc 3;";
const MOVES: [&str; 4] = ["bxa8=Q+", "O-O", "e5d6", "Rh1xh8"];

/// `None` for each game that is refused.
fn games(bytes: &[u8]) -> Vec<Option<PgnGame>> {
    Reader::new(bytes).unwrap().map(|entry| entry.unwrap().game.ok()).collect()
}

proptest! {
    #![proptest_config(seeded(20_000))]

    #[test]
    fn pgn(bytes in mangled(GAME)) {
        for game in games(&bytes).into_iter().flatten() {
            let again = games(game.to_string().as_bytes());
            prop_assert!(matches!(&again[..], [Some(it)] if it.positions() == game.positions()));
        }
    }

    #[test]
    fn epd_and_fen(bytes in mangled(EPD)) {
        if let Ok(epd) = String::from_utf8_lossy(&bytes).parse::<Epd>() {
            prop_assert_eq!(epd.position.to_string().parse(), Ok(epd.position));
            for mv in epd.position.legal_moves() {
                prop_assert!(epd.position.after(mv).to_string().parse::<Position>().is_ok());
            }
        }
    }

    #[test]
    fn moves(bytes in prop::sample::select(&MOVES[..]).prop_flat_map(mangled)) {
        let position: Position = "r3k2r/1P6/8/3pP3/8/8/8/R3K2R w KQq d6".parse().unwrap();
        match position.parse_move(&String::from_utf8_lossy(&bytes)) {
            Ok(mv) => prop_assert!(position.legal_moves().contains(&mv)),
            Err(error) => prop_assert!(!error.to_string().contains(char::is_control)),
        }
    }
}
