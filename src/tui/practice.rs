//! Puzzles one by one: what a person may type, and the score.

use crate::chess::{Color, Move};
use crate::formats::pgn::without_number;
use crate::player::EngineFault;
use crate::practice::{Exercise, Grade, Puzzle, Record, Verdict};
use crate::render::Scene;
use crate::review::Judge;

pub const COMMANDS: &str = "hint, skip, flip, quit";
const REFUTATION_PLIES: usize = 4;
const SHOWN_ANSWERS: usize = 3;

pub struct Practice {
    /// Each with its number in its file.
    puzzles: Vec<(usize, Puzzle)>,
    judge: Judge,
    record: Record,
    /// One for each puzzle that has been solved, or missed once.
    grades: Vec<Grade>,
    index: usize,
    exercise: Exercise,
    has_hint: bool,
    /// The hint for the move at hand.
    hint: Option<Move>,
    /// Set once the puzzle is over, with the answers if they were not found.
    shown_answers: Option<Vec<Move>>,
    /// From the side that is not to move.
    is_flipped: bool,
    pub is_over: bool,
    /// Why the record is not up to date.
    pub unsaved: Option<String>,
    /// Sentences that have not been shown yet.
    news: Vec<String>,
}

impl Practice {
    /// There must be a puzzle.
    pub fn new(
        puzzles: Vec<(usize, Puzzle)>,
        judge: Judge,
        record: Record,
        is_flipped: bool,
    ) -> Self {
        Self {
            exercise: Exercise::new(puzzles[0].1.clone()),
            puzzles,
            judge,
            record,
            grades: Vec::new(),
            index: 0,
            has_hint: false,
            hint: None,
            shown_answers: None,
            is_flipped,
            is_over: false,
            unsaved: None,
            news: Vec::new(),
        }
    }

    pub fn take_news(&mut self) -> Vec<String> {
        std::mem::take(&mut self.news)
    }

    pub fn is_answered(&self) -> bool {
        self.shown_answers.is_some()
    }

    pub fn title(&self) -> String {
        format!("Puzzle {} of {}", self.index + 1, self.puzzles.len())
    }

    pub fn caption(&self) -> String {
        Scene::caption(self.exercise.game())
    }

    pub fn scene(&self) -> Scene {
        let game = self.exercise.game();
        let is_black = game.start().side_to_move() == Color::Black;
        let mut scene = Scene::of_game(game, is_black ^ self.is_flipped);
        scene.arrows.extend(self.shown_answers.iter().flatten().copied().map(Scene::ends_of));
        scene.selection = self.hint.map_or(scene.selection, |mv| mv.from().into());
        scene
    }

    pub fn score(&self) -> String {
        let count = |grade| self.grades.iter().filter(|&&it| it == grade).count();
        let score = format!("Solved {} of {}", count(Grade::Solved), self.grades.len());
        match count(Grade::SolvedWithHint) {
            0 => score,
            hinted => format!("{score}, and {hinted} with a hint"),
        }
    }

    /// The score, and the puzzles that will come back.
    pub fn summary(&self) -> String {
        let missed = self.grades.iter().zip(&self.puzzles).filter(|(it, _)| **it == Grade::Missed);
        let missed: Vec<String> = missed.map(|(_, (number, _))| number.to_string()).collect();
        let list = if missed.is_empty() { "" } else { ". Missed: " };
        format!("{}{list}{}", self.score(), missed.join(", "))
    }

    /// Takes a move or a command. An illegal move costs nothing.
    pub fn enter(&mut self, text: &str) -> Result<(), EngineFault> {
        let text = without_number(text.trim()).trim_start();
        match text.to_ascii_lowercase().as_str() {
            "quit" | "exit" => self.is_over = true,
            "flip" => self.is_flipped ^= true,
            _ if self.is_answered() => self.next_puzzle(),
            "" => {}
            "help" | "?" => {
                self.news.push(format!("Type a move such as Nf3 or g1f3, or one of: {COMMANDS}"))
            }
            "hint" => self.give_hint(),
            "skip" => self.give_up(),
            _ => match self.exercise.game().position().parse_move(text) {
                Ok(mv) => self.attempt(mv)?,
                Err(error) => self.news.push(error.to_string()),
            },
        }
        Ok(())
    }

    pub fn next_puzzle(&mut self) {
        self.is_over = self.index + 1 == self.puzzles.len();
        if !self.is_over {
            self.index += 1;
            self.exercise = Exercise::new(self.puzzles[self.index].1.clone());
            (self.has_hint, self.shown_answers) = (false, None);
        }
    }

    fn answers(&self) -> Vec<Move> {
        self.exercise.answers().iter().copied().take(SHOWN_ANSWERS).collect()
    }

    fn answers_text(&self) -> String {
        let position = self.exercise.game().position();
        Vec::from_iter(self.answers().into_iter().map(|mv| position.legal_san(mv))).join(" or ")
    }

    fn give_hint(&mut self) {
        let (position, mv) = (self.exercise.game().position(), self.exercise.answers()[0]);
        self.news.push(format!("Hint: move the {} on {}", position.mover(mv).role(), mv.from()));
        (self.has_hint, self.hint) = (true, Some(mv));
    }

    fn give_up(&mut self) {
        self.news.push(format!("The answer is {}.", self.answers_text()));
        self.finish(Grade::Missed, self.answers());
    }

    fn attempt(&mut self, mv: Move) -> Result<(), EngineFault> {
        let position = *self.exercise.game().position();
        let san = position.legal_san(mv);
        let praise = match self.exercise.answers().contains(&mv) {
            true => format!("Right: {san}."),
            false => format!("Right: {san} is as good as {}.", self.answers_text()),
        };
        let complaint = match self.exercise.attempt(mv, &self.judge)? {
            Verdict::Right(Some(reply)) => {
                let reply = position.after(mv).san_line(&[reply]);
                self.news.push(format!("{praise} The reply is {reply}. Go on."));
                self.hint = None;
                return Ok(());
            }
            Verdict::Right(None) => {
                self.news.push(praise);
                let grade = if self.has_hint { Grade::SolvedWithHint } else { Grade::Solved };
                self.finish(grade, Vec::new());
                return Ok(());
            }
            Verdict::Wrong(line) => {
                let moves =
                    position.san_line(&line.moves[..line.moves.len().min(REFUTATION_PLIES)]);
                let score = line.score.for_white(position.side_to_move());
                format!("Wrong: {moves} ({score} for White).")
            }
            Verdict::NotTheAnswer => format!("Wrong: {san} is not this puzzle's answer."),
        };
        self.news.push(format!("{complaint} Try again, or skip to see the answer."));
        self.grade(Grade::Missed);
        Ok(())
    }

    fn finish(&mut self, grade: Grade, shown_answers: Vec<Move>) {
        self.news.extend(self.exercise.puzzle().notes());
        (self.hint, self.shown_answers) = (None, Some(shown_answers));
        self.grade(grade);
    }

    /// Only a puzzle's first grade counts.
    fn grade(&mut self, grade: Grade) {
        if self.grades.len() > self.index {
            return;
        }
        self.grades.push(grade);
        if let Err(cause) = self.record.add_attempt(self.exercise.puzzle(), grade) {
            self.unsaved = Some(format!("the record of practice is not saved: {cause}"));
            self.news.extend(self.unsaved.clone());
        }
    }
}
