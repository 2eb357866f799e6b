//! Puzzles one by one: what a person may type, and the score.

use crate::analysis::puzzle::{Judgement, Puzzle};
use crate::chess::{Color, Game, Move};
use crate::engine::Engine;
use crate::formats::pgn::without_number;
use crate::render::Scene;

pub const COMMANDS: &str = "hint, skip, flip, quit";
const REFUTATION_PLIES: usize = 4;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Grade {
    Solved,
    SolvedWithHint,
    Missed,
}

pub struct Practice {
    puzzles: Vec<Puzzle>,
    engine: Engine,
    /// One for each puzzle that has been answered.
    grades: Vec<Grade>,
    index: usize,
    has_hint: bool,
    /// From the side that is not to move.
    is_flipped: bool,
    pub is_over: bool,
    /// Sentences that have not been shown yet.
    news: Vec<String>,
}

impl Practice {
    /// There must be a puzzle.
    pub fn new(puzzles: Vec<Puzzle>, engine: Engine, is_flipped: bool) -> Self {
        let (grades, news) = (Vec::new(), Vec::new());
        Self {
            puzzles,
            engine,
            grades,
            index: 0,
            has_hint: false,
            is_flipped,
            is_over: false,
            news,
        }
    }

    pub fn take_news(&mut self) -> Vec<String> {
        std::mem::take(&mut self.news)
    }

    pub fn is_answered(&self) -> bool {
        self.grades.len() > self.index
    }

    pub fn title(&self) -> String {
        format!("Puzzle {} of {}", self.index + 1, self.puzzles.len())
    }

    pub fn caption(&self) -> String {
        Scene::caption(&Game::from_position(self.puzzle().position))
    }

    /// The answer's arrows appear once it has been given.
    pub fn scene(&self) -> Scene {
        let Puzzle { position, best_moves, .. } = self.puzzle();
        let is_black = position.side_to_move() == Color::Black;
        let mut scene = Scene::new(*position, None, is_black ^ self.is_flipped);
        if self.is_answered() {
            scene.arrows.extend(best_moves.iter().copied().map(Scene::ends_of));
        } else if self.has_hint {
            scene.selection = best_moves[0].from().into();
        }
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

    /// The score, and the puzzles to come back to.
    pub fn summary(&self) -> String {
        let missed = self.grades.iter().zip(1..).filter(|&(&grade, _)| grade == Grade::Missed);
        let missed: Vec<String> = missed.map(|(_, number): (_, u32)| number.to_string()).collect();
        let list = if missed.is_empty() { "" } else { ". Missed: " };
        format!("{}{list}{}", self.score(), missed.join(", "))
    }

    /// Takes a move or a command. An illegal move costs nothing.
    pub fn enter(&mut self, text: &str) {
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
            "skip" => self.finish(Grade::Missed, format!("The answer is {}.", self.answer())),
            _ => match self.puzzle().position.parse_move(text) {
                Ok(mv) => self.judge(mv),
                Err(error) => self.news.push(error.to_string()),
            },
        }
    }

    pub fn next_puzzle(&mut self) {
        self.is_over = self.index + 1 == self.puzzles.len();
        self.index += usize::from(!self.is_over);
        self.has_hint = false;
    }

    fn puzzle(&self) -> &Puzzle {
        &self.puzzles[self.index]
    }

    fn answer(&self) -> String {
        let Puzzle { position, best_moves, .. } = self.puzzle();
        best_moves.iter().map(|&mv| position.legal_san(mv)).collect::<Vec<_>>().join(" or ")
    }

    fn give_hint(&mut self) {
        let (position, mv) = (self.puzzle().position, self.puzzle().best_moves[0]);
        self.has_hint = true;
        self.news.push(format!("Hint: move the {} on {}", position.mover(mv).role(), mv.from()));
    }

    fn judge(&mut self, mv: Move) {
        let (position, answer) = (self.puzzle().position, self.answer());
        let solved = if self.has_hint { Grade::SolvedWithHint } else { Grade::Solved };
        let san = position.legal_san(mv);
        match self.puzzles[self.index].judge(mv, &mut self.engine) {
            Judgement::Best => self.finish(solved, format!("Right: {san}.")),
            Judgement::AsGood => {
                self.finish(solved, format!("Right: {san} is as good as {answer}."))
            }
            Judgement::Worse(report) => {
                let line = position.san_line(report.first_plies(REFUTATION_PLIES));
                let score = report.score.for_white(position.side_to_move());
                let words = format!("Wrong: {line} ({score} for White). The answer is {answer}.");
                self.finish(Grade::Missed, words);
            }
        }
    }

    fn finish(&mut self, grade: Grade, words: String) {
        self.grades.push(grade);
        self.news.push(words);
        self.news.extend(self.puzzles[self.index].notes.clone());
    }
}
