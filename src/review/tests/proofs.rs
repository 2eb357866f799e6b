//! Replaying the line behind a reason with shakmaty, to see that it shows what the words say.

use shakmaty::uci::UciMove;
use shakmaty::{Bitboard, Chess, Color, File, Position as _, Rank, Role, Square};

use crate::chess::tests::oracle;
use crate::chess::{self, Game, Move, Outcome};
use crate::review::reasons::{Change, Choice, Event, Idea, Motif, Reason, Win};

struct Replay {
    /// The start, then the position after each move.
    positions: Vec<Chess>,
    moves: Vec<shakmaty::Move>,
    /// The side that gains by the line, and the ply of its first move.
    winner: Color,
    first: usize,
}

pub fn assert_proved(game: &Game, reason: &Reason, line: &[Move]) {
    let (mut positions, mut moves) = (vec![oracle(game.position())], Vec::new());
    for (ply, mv) in line.iter().enumerate() {
        let mv = format!("{mv:?}").parse::<UciMove>().unwrap().to_move(&positions[ply]).unwrap();
        positions.push(positions[ply].clone().play(mv).unwrap());
        moves.push(mv);
    }
    let first = usize::from(!reason.is_missed);
    let replay = Replay { winner: positions[first].turn(), first, positions, moves };
    assert!(replay.shows(&reason.event, game), "{reason} in {} by {line:?}", game.position());
}

fn square(square: chess::Square) -> Square {
    Square::new(square.index() as u32)
}

fn worth(role: Role) -> i32 {
    [1, 3, 3, 5, 9, 0][role as usize - 1]
}

impl Replay {
    fn end(&self) -> &Chess {
        &self.positions[self.moves.len()]
    }

    fn gain_since(&self, ply: usize) -> i32 {
        let signed = |(_, piece): (_, shakmaty::Piece)| {
            if piece.color == self.winner { worth(piece.role) } else { -worth(piece.role) }
        };
        let lead = |position: &Chess| position.board().iter().map(signed).sum::<i32>();
        lead(self.end()) - lead(&self.positions[ply])
    }

    fn shows(&self, event: &Event, game: &Game) -> bool {
        let end = self.end();
        match event {
            Event::Mate { moves, motif } => {
                let home = Bitboard::from(end.turn().backrank());
                end.is_checkmate()
                    && end.turn() != self.winner
                    && self.moves.len() == 2 * *moves as usize - 1 + self.first
                    && (*motif != Motif::BackRank || (end.checkers() & home).any())
            }
            Event::Draw(Outcome::Stalemate) => end.is_stalemate(),
            Event::Draw(Outcome::FiftyMoves) => end.halfmoves() >= 100 && !end.is_checkmate(),
            Event::Draw(Outcome::InsufficientMaterial) => end.is_insufficient_material(),
            Event::Draw(Outcome::Repetition) => {
                let all = game.positions().iter().map(oracle).chain(self.positions[1..].to_vec());
                all.filter(|it| it == end).count() >= 3
            }
            Event::Draw(Outcome::Checkmate(_)) => false,
            Event::PerpetualCheck => {
                self.positions.iter().filter(|it| it.is_check() && it.turn() != self.winner).count()
                    >= 2
            }
            Event::Win(win) => self.shows_win(win),
            Event::Recapture(to) => {
                let last = game.moves().last().unwrap().to();
                last == *to && self.moves[0].to() == square(*to) && self.gain_since(0) > 0
            }
            Event::Promotion(pawn) => {
                let start = self.positions[self.first].board();
                start.piece_at(square(*pawn)) == Some(self.winner.pawn())
                    && self.moves.iter().skip(self.first).step_by(2).any(|mv| mv.is_promotion())
            }
            Event::Change(change) => self.shows_change(*change),
            Event::Idea(idea, _) => self.shows_idea(*idea),
            Event::Choice(choice) => self.shows_choice(*choice),
        }
    }

    fn shows_win(&self, win: &Win) -> bool {
        let sum = |roles: &[chess::Role]| roles.iter().map(|role| role.pawns()).sum::<i32>();
        let claimed = sum(&win.trade.lost) - sum(&win.trade.in_return);
        let is_there = win.piece.is_none_or(|(role, on)| {
            let piece = self.positions[self.first].board().piece_at(square(on));
            piece.is_some_and(|it| it.color != self.winner && it.role as usize == role.index() + 1)
        });
        let first = self.moves[self.first];
        let is_counted = match win.motif {
            Motif::HangingPiece | Motif::ThreatIgnored => {
                win.piece.is_some_and(|(role, _)| first.capture().map(worth) == Some(role.pawns()))
                    && self.gain_since(self.first) > 0
            }
            // A first capture that stands apart is left out of the count.
            _ => [0, 1].iter().any(|&ply| self.gain_since(ply) == claimed) && claimed > 0,
        };
        is_there && is_counted
    }

    fn is_trade(&self, ply: usize) -> bool {
        let [taken, given] = [ply, ply + 1].map(|ply| self.moves[ply].capture().map(worth));
        taken.is_some() && taken == given
    }

    fn shows_idea(&self, idea: Idea) -> bool {
        let (mv, after) = (self.moves[self.first], &self.positions[self.first + 1]);
        let attacked = after.board().attacks_from(mv.to()) & after.us();
        match idea {
            Idea::MateThreat => {
                let passed = after.clone().swap_turn().unwrap();
                passed
                    .legal_moves()
                    .iter()
                    .any(|&mv| passed.clone().play(mv).unwrap().is_checkmate())
            }
            Idea::Fork => attacked.more_than_one(),
            Idea::Check => after.is_check(),
            Idea::Sacrifice => after.legal_moves().iter().any(|it| it.to() == mv.to()),
            Idea::Capture(role, _) => mv.capture().map(worth) >= Some(role.pawns()),
            Idea::Tempo(_, from) => {
                attacked.contains(square(from))
                    && self.moves[self.first + 1].from() == Some(square(from))
            }
            Idea::Attack(_, on) => attacked.contains(square(on)),
            Idea::Invasion(_) => self.winner.relative_rank(mv.to().rank()) >= Rank::Fifth,
            Idea::Trade(..) => mv.is_capture() && self.moves[self.first + 1].to() == mv.to(),
            Idea::PawnBreak => mv.role() == Role::Pawn && (attacked & after.board().pawns()).any(),
        }
    }

    fn shows_choice(&self, choice: Choice) -> bool {
        let (mv, start) = (self.moves[0], &self.positions[0]);
        match choice {
            Choice::Sacrifices(_) => {
                self.moves[1].to() == mv.to() && mv.capture().map(worth) < Some(worth(mv.role()))
            }
            Choice::Trades(_) => self.is_trade(0),
            Choice::WrongCapture(on) => {
                let takers =
                    start.capture_moves().iter().filter(|it| it.to() == square(on)).count();
                mv.to() == square(on) && takers > 1
            }
            Choice::WrongSquare(_) => {
                let board = start.board();
                board.attacks_to(mv.from().unwrap(), !start.turn(), board.occupied()).any()
            }
        }
    }

    fn shows_change(&self, change: Change) -> bool {
        let (end, loser) = (self.end().board(), !self.winner);
        let pawns = |color: Color| end.by_piece(color.pawn());
        let file = |file: u8| Bitboard::from(File::new(file.into()));
        let rank = |square: Square| self.winner.relative_rank(square.rank());
        let is_near = |a: Square, b: Square| a.file().distance(b.file()) <= 1;
        let is_passed = |pawn: Square| {
            !pawns(loser).into_iter().any(|it| is_near(it, pawn) && rank(it) > rank(pawn))
        };
        match change {
            Change::PawnEnding => end.occupied() == end.pawns() | end.kings(),
            Change::CastlingLost => {
                self.positions[0].castles().has_color(loser)
                    && !self.end().castles().has_color(loser)
            }
            Change::PassedPawn(on) => (pawns(self.winner) & file(on)).into_iter().any(is_passed),
            Change::PawnAdvances(to) => pawns(self.winner).into_iter().any(|it| {
                it.file() == square(to).file() && rank(it) >= rank(square(to)) && is_passed(it)
            }),
        }
    }
}
