use super::*;
use crate::player::PlayerSpec;
use crate::tui::terminal::{picture, press};

fn screen_of(games: &mut GameList) -> ReplayScreen<'_> {
    games.read_past(0).unwrap();
    let engine = BackgroundEngine::new(PlayerSpec::frozen().start().unwrap()).unwrap();
    ReplayScreen::new(games, Destination::Nowhere, engine, false, true)
}

#[test]
fn an_endless_file_is_listed_at_once() {
    let endless = std::iter::repeat_with(|| pgn::Reader::of_bytes("1. e4 *")).flatten();
    let mut games = GameList::new(endless, None);
    let mut screen = screen_of(&mut games);
    assert!(picture(&mut screen, 80, 6).contains(" or more"));
    let _ = screen.handle(Input::Key(KeyCode::Enter));
    assert!(picture(&mut screen, 80, 24).contains("1. e4"));
}

#[test]
fn the_list_and_a_game_show_their_text_without_control_characters() {
    let text = "[White \"Ann\x1b[2J\"] [Black \"Bo\"] 1. e4 e5?! {Solid.\x07 [%clk 0:01:00]} (1... c5) 2. Nf3 1-0\n1. e5 *";
    let mut games = GameList::new(pgn::Reader::of_bytes(text), None);
    let mut screen = screen_of(&mut games);
    insta::assert_snapshot!("list", picture(&mut screen, 80, 6));
    for key in [KeyCode::Enter, KeyCode::Right, KeyCode::Right] {
        let _ = screen.handle(Input::Key(key));
    }
    insta::assert_snapshot!("game", picture(&mut screen, 80, 24));
}

#[test]
fn typed_and_clicked_moves_make_a_variation_that_outlasts_the_list() {
    let mut games = GameList::new(pgn::Reader::of_bytes("1. e4 e5 2. Nf3 *"), None);
    let mut screen = screen_of(&mut games);
    press(&mut screen, "e4\nf5\na3\nfxe4\n");
    assert!(screen.is_analysing && screen.engine.is_thinking() && !screen.is_flipped);
    picture(&mut screen, 80, 24);
    for (column, line) in [(20, 14), (20, 10)] {
        let _ = screen.handle(Input::Click(column, line));
    }
    let line = vec![screen.scene().unwrap().position.parse_move("exd3").unwrap()];
    screen.analysis =
        vec![Report { depth: 12, line, ..Report::bare(crate::Score::Centipawns(-40)) }];
    press(&mut screen, "Nf");
    insta::assert_snapshot!("variation", picture(&mut screen, 80, 24));

    for key in [KeyCode::Esc, KeyCode::Enter, KeyCode::Esc, KeyCode::Enter, KeyCode::Char('s')] {
        let _ = screen.handle(Input::Key(key));
    }
    assert!(picture(&mut screen, 80, 24).contains("needs --pgn FILE"));
    let unsaved = screen.unsaved_games().next().unwrap().to_string();
    assert!(unsaved.contains("1... f5 2. a3 fxe4 3. d4 exd3"), "{unsaved}");
}
