//! The verdict on one move.

use super::accuracy::Accuracy;
use super::chances::{Mark, ScoredLine};
use super::reasons::Reason;
use crate::chess::{Color, Move, Position};
use crate::search::Score;

/// Within this many points of even chances, a game is level.
const LEVEL: f64 = 4.0;

#[derive(Clone, Debug)]
pub struct Judgement {
    /// Before the move.
    pub position: Position,
    pub best: ScoredLine,
    /// The move, then the opponent's best reply and what follows.
    pub played: ScoredLine,
    pub mark: Option<Mark>,
    pub reason: Option<Reason>,
    pub accuracy: Accuracy,
    /// All the moves that would have been no error, from the best down, if they were looked for.
    pub good_moves: Option<Vec<Move>>,
}

impl Judgement {
    pub fn mover(&self) -> Color {
        self.position.side_to_move()
    }

    /// In points of winning chances.
    pub fn loss(&self) -> f64 {
        self.best.lead_over(&self.played).max(0.0)
    }

    pub fn is_error(&self) -> bool {
        self.mark >= Some(Mark::Inaccuracy)
    }

    /// White's chances with the best move or the played one.
    pub fn white_chances(&self, line: &ScoredLine) -> f64 {
        self.mover().pick(line.chances(), 100.0 - line.chances())
    }

    /// The score of the position after the move, for White. `None` once there is mate on the board.
    pub fn score_after(&self) -> Option<Score> {
        let score = match self.played.score {
            Score::Mate(1) => return None,
            Score::Mate(moves @ 2..) => Score::Mate(moves - 1),
            score => score,
        };
        Some(score.for_white(self.mover()))
    }

    /// The move with its number, as in `12... Nf6`.
    pub fn numbered_move(&self) -> String {
        self.position.san_line(&self.played.moves[..1])
    }

    pub fn best_san(&self) -> String {
        self.position.legal_san(self.best.moves[0])
    }

    /// The position after the move, and the line that punishes it.
    pub fn refutation(&self) -> (Position, &[Move]) {
        (self.position.after(self.played.moves[0]), &self.played.moves[1..])
    }

    /// The lines that an error is shown with: each one's title, start and moves.
    pub fn lines(&self) -> impl Iterator<Item = (&'static str, Position, &[Move])> {
        let (after, refutation) = self.refutation();
        let lines = [("Reply", after, refutation), ("Better", self.position, &self.best.moves[..])];
        lines.into_iter().filter(|(_, _, moves)| !moves.is_empty())
    }

    /// The mark and its reason, without giving the better move away.
    pub fn verdict(&self) -> Option<String> {
        let mark = self.mark?.name();
        Some(match &self.reason {
            Some(reason) => format!("{mark}: {reason}."),
            None if self.is_error() => format!("{mark}: {}.", self.change_in_standing()),
            None => format!("{mark}."),
        })
    }

    /// The verdict, and the better move.
    pub fn note(&self) -> Option<String> {
        let advice = self.is_error().then(|| format!(" {} was best.", self.best_san()));
        Some(self.verdict()? + &advice.unwrap_or_default())
    }

    /// Scores are for White, so bare numbers would make an error of Black's read as a gain.
    fn change_in_standing(&self) -> String {
        let from = self.best.score.for_white(self.mover());
        let to = self.score_after().unwrap_or(Score::Mate(0));
        let leader = |line| {
            let lead: f64 = self.white_chances(line) - 50.0;
            let side = if lead < 0.0 { Color::Black } else { Color::White };
            (lead.abs() > LEVEL).then_some(side)
        };
        let standing = |leader: Option<Color>| {
            leader.map_or("level".to_owned(), |it| format!("better for {it}"))
        };
        match (leader(&self.best), leader(&self.played)) {
            (Some(before), Some(after)) if before == after => {
                let verb = if after == self.mover() { "shrinks" } else { "grows" };
                format!("{after}'s advantage {verb} from {from} to {to}")
            }
            (None, None) => {
                format!("the level game tips towards {}, from {from} to {to}", !self.mover())
            }
            (before, after) => {
                format!(
                    "the game goes from {} ({from}) to {} ({to})",
                    standing(before),
                    standing(after)
                )
            }
        }
    }
}
