//! A person at the board: what they may type, and what the opponent does in between.

use std::time::Duration;

use super::Scoresheet;
use super::background_engine::{BackgroundEngine, EngineEvent};
use crate::chess::Verdict;
use crate::chess::{Color, Move};
use crate::engine::Engine;
use crate::formats::pgn::{PgnGame, Slot, without_number};
use crate::player::EngineFault;
use crate::search::{Limits, Score};
use crate::support::StopHandle;

pub const COMMANDS: &str = "undo, hint, flip, draw, resign, quit";
const LAST_COMMANDS: &str = "rematch, review, practise, undo, quit";
pub const OFFER: &str = "Type rematch, review to see the errors, or practise to try them again";
const HINT_NODES: u64 = 300_000;

pub struct Opponent {
    pub color: Color,
    pub engine: BackgroundEngine,
    /// For each move, beside the clock.
    pub limits: Limits,
}

/// What a person may ask for once a game is over, besides another.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Wish {
    Review,
    Practice,
}

pub struct PlaySession {
    pub sheet: Scoresheet,
    pub is_flipped: bool,
    pub has_quit: bool,
    pub wish: Option<Wish>,
    /// The games before a rematch, and others that must outlive the screen.
    pub earlier_games: Vec<PgnGame>,
    /// The move last suggested, until the position changes.
    pub hint: Option<Move>,
    /// `None` when two people play.
    opponent: Option<Opponent>,
    opponents_score: Option<Score>,
    is_draw_offered: bool,
    slot: Option<Slot>,
    /// Why the game as it stands is not in its file.
    pub unsaved: Option<String>,
    /// Sentences that have not been shown yet.
    news: Vec<String>,
}

impl PlaySession {
    pub fn new(sheet: Scoresheet, opponent: Option<Opponent>, slot: Option<Slot>) -> Self {
        Self {
            is_flipped: opponent.as_ref().is_some_and(|opponent| opponent.color == Color::White),
            news: sheet.ending().map(str::to_owned).into_iter().collect(),
            sheet,
            has_quit: false,
            wish: None,
            earlier_games: Vec::new(),
            hint: None,
            opponent,
            opponents_score: None,
            is_draw_offered: false,
            slot,
            unsaved: None,
        }
    }

    pub fn take_news(&mut self) -> Vec<String> {
        std::mem::take(&mut self.news)
    }

    pub fn is_opponents_turn(&self) -> bool {
        self.sheet.ending().is_none()
            && self.opponent.as_ref().is_some_and(|it| it.color == self.sheet.mover())
    }

    /// Lets the clocks run and the opponent think, waiting at most `timeout` for each event.
    pub fn advance(&mut self, timeout: Duration) -> Result<(), EngineFault> {
        self.watch_clock();
        while self.is_opponents_turn() {
            let Some(Opponent { engine, limits, .. }) = &mut self.opponent else { break };
            if !engine.is_thinking() {
                engine.think(
                    self.sheet.game().clone(),
                    limits.clone(),
                    self.sheet.clocks().map(|it| it.sides),
                );
            }
            match engine.next_event(timeout) {
                Some(EngineEvent::Report(report)) if report.rank == 1 => {
                    self.opponents_score = Some(report.score)
                }
                Some(EngineEvent::Report(_)) => {}
                Some(EngineEvent::Done(best)) => best?.into_iter().for_each(|mv| self.play(mv)),
                None => break,
            }
        }
        Ok(())
    }

    /// Takes a move or a command. What cannot be done is explained, and changes nothing.
    pub fn enter(&mut self, text: &str) {
        self.watch_clock();
        let text = without_number(text.trim()).trim_start();
        match text.to_ascii_lowercase().as_str() {
            "" => {}
            "quit" | "exit" => self.has_quit = true,
            "flip" => self.is_flipped ^= true,
            "undo" => self.undo(),
            "help" | "?" => {
                self.say(format!("Type a move such as Nf3 or g1f3, or one of: {}", self.commands()))
            }
            word if self.sheet.ending().is_some() => self.go_on(word),
            "resign" => self.resign(),
            "draw" => self.offer_draw(),
            _ if self.is_opponents_turn() => self.say("It is not your move"),
            "hint" => self.give_hint(),
            _ => match self.sheet.game().position().parse_move(text) {
                Ok(mv) => self.play(mv),
                Err(error) => self.say(error),
            },
        }
    }

    pub fn commands(&self) -> &'static str {
        if self.sheet.ending().is_some() { LAST_COMMANDS } else { COMMANDS }
    }

    /// The side of the person, unless two people play.
    pub fn pupil(&self) -> Option<Color> {
        self.opponent.as_ref().map(|opponent| !opponent.color)
    }

    fn go_on(&mut self, word: &str) {
        match word {
            "rematch" => self.rematch(),
            "review" => self.wish = Some(Wish::Review),
            "practise" | "practice" => self.wish = Some(Wish::Practice),
            _ => self.say("The game is over"),
        }
    }

    /// From the same position, with the colours swapped.
    fn rematch(&mut self) {
        self.save();
        if self.unsaved.is_some() {
            return;
        }
        let sheet = self.sheet.rematch();
        self.earlier_games.push(std::mem::replace(&mut self.sheet, sheet).record);
        self.slot = self.slot.take().map(Slot::for_next_game);
        self.opponents_score = None;
        if let Some(opponent) = &mut self.opponent {
            (opponent.color, self.is_flipped) = (!opponent.color, !self.is_flipped);
            opponent.engine.new_game();
        }
        let [white, black] = self.sheet.record.players();
        self.say(format!("A new game. White: {white}. Black: {black}"));
    }

    /// The side that a command is typed for.
    fn person(&self) -> Color {
        self.pupil().unwrap_or(self.sheet.mover())
    }

    fn watch_clock(&mut self) {
        if self.sheet.check_flag() {
            self.after_change();
        }
    }

    fn play(&mut self, mv: Move) {
        let position = *self.sheet.game().position();
        if !self.sheet.check_flag() {
            self.say(format!("{} plays {}", position.side_to_move(), position.san_line(&[mv])));
            self.sheet.play(mv);
        }
        self.after_change();
    }

    /// Goes back to the person's last turn.
    fn undo(&mut self) {
        let plies =
            if self.opponent.is_some() && self.sheet.mover() == self.person() { 2 } else { 1 };
        if plies > self.sheet.record.main_line.plies.len() {
            return self.say("There is no move of yours to take back");
        }
        self.sheet.undo(plies);
        self.opponents_score = None;
        self.say(format!("Taken back; {} to move", self.sheet.mover()));
        self.after_change();
    }

    fn offer_draw(&mut self) {
        let is_accepted = match (&self.opponent, self.opponents_score) {
            (None, _) => std::mem::replace(&mut self.is_draw_offered, true),
            // A level game is played on for a while; a worse one is gladly given up.
            (_, Some(Score::Centipawns(centipawns))) => {
                centipawns
                    <= if self.sheet.game().position().fullmove_number() > 25 { 15 } else { -80 }
            }
            (_, score) => matches!(score, Some(Score::Mate(..=0))),
        };
        if is_accepted {
            self.end(Verdict::Draw, "Draw by agreement".to_owned());
        } else if self.opponent.is_some() {
            self.say(format!("{} declines the draw", !self.person()));
        } else {
            self.say(format!("{} offers a draw: type draw to accept, or play on", self.person()));
        }
    }

    /// Always from Spielmann at full strength, whoever the opponent is.
    fn give_hint(&mut self) {
        let (game, limits) = (self.sheet.game(), Limits::new().nodes(HINT_NODES));
        self.hint = match Engine::new() {
            Ok(mut engine) => engine.search(game, &limits, &StopHandle::new(), |_| {}),
            Err(cause) => return self.say(format!("There is no hint: {cause}")),
        };
        let hint = self.hint.map(|mv| format!("Hint: {}", game.position().legal_san(mv)));
        self.say(hint.unwrap_or("There is no hint to give".to_owned()));
    }

    fn resign(&mut self) {
        let (person, other) = (self.person(), !self.person());
        let verdict = Verdict::on_resignation(self.sheet.game().position(), person);
        let words = match verdict {
            Verdict::Win(_) => format!("{other} wins by resignation"),
            Verdict::Draw => format!("Draw: {person} resigned, but {other} cannot mate"),
        };
        self.end(verdict, words);
    }

    fn end(&mut self, verdict: Verdict, words: String) {
        self.sheet.end(verdict, words);
        self.after_change();
    }

    fn after_change(&mut self) {
        (self.hint, self.is_draw_offered) = (None, false);
        self.opponent.iter_mut().for_each(|opponent| opponent.engine.cancel());
        if let Some(ending) = self.sheet.ending() {
            self.say(format!("{ending} ({})", self.sheet.record.result()));
        }
        self.save();
    }

    fn save(&mut self) {
        let saved = self
            .slot
            .as_mut()
            .map_or(Ok(()), |slot| self.sheet.off_the_clock(|game| slot.save(game)));
        self.unsaved = saved.err().map(|cause| format!("the game is not saved: {cause}"));
        self.news.extend(self.unsaved.clone());
    }

    pub fn say(&mut self, sentence: impl ToString) {
        self.news.push(sentence.to_string());
    }
}
