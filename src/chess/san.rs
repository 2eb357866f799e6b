//! Standard Algebraic Notation: written strictly, and read as loosely as is safe.

use super::{Bitboard, Castling, Move, MoveError, MoveKind, Piece, Position, Role, Square};

/// What a SAN move other than castling says.
#[derive(Clone, Copy)]
pub struct SanPattern {
    /// `None` when the whole origin square is given without a letter, as in `g1-f3`.
    pub role: Option<Role>,
    pub origins: Bitboard,
    pub to: Square,
    pub promotion: Option<Role>,
}

impl Position {
    /// Writes a move in SAN, with its check or mate sign.
    ///
    /// ```
    /// let position: spielmann::Position = "6k1/5ppp/8/8/8/8/8/R3K3 w".parse()?;
    /// assert_eq!(position.san(position.parse_move("a1a8")?)?, "Ra8#");
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn san(&self, mv: Move) -> Result<String, MoveError> {
        self.require_legal(mv).map(|()| self.legal_san(mv))
    }

    /// Writes a move that is known to be legal.
    pub(crate) fn legal_san(&self, mv: Move) -> String {
        let mut san = match Castling::of(mv) {
            Some(castling) if castling.is_kingside() => "O-O".to_owned(),
            Some(_) => "O-O-O".to_owned(),
            None => self.san_without_check(mv),
        };
        let next = self.after(mv);
        if next.is_check() {
            san.push(if next.is_checkmate() { '#' } else { '+' });
        }
        san
    }

    /// Writes legal moves with their numbers, as in `12... Nf6 13. e5`.
    pub(crate) fn san_line(&self, moves: &[Move]) -> String {
        let (mut position, mut words) = (*self, Vec::new());
        for &mv in moves {
            if position.side_to_move().pick(true, words.is_empty()) {
                words.push(position.move_number_text());
            }
            words.push(position.legal_san(mv));
            position = position.after(mv);
        }
        words.join(" ")
    }

    /// Writes legal moves one by one.
    pub(crate) fn san_moves(&self, moves: &[Move]) -> Vec<String> {
        let write = |position: &mut Self, &mv: &Move| {
            let after = position.after(mv);
            Some(std::mem::replace(position, after).legal_san(mv))
        };
        moves.iter().scan(*self, write).collect()
    }

    /// `12.` before White's move and `12...` before Black's.
    pub(crate) fn move_number_text(&self) -> String {
        format!("{}{}", self.fullmove_number, self.side_to_move().pick(".", "..."))
    }

    fn san_without_check(&self, mv: Move) -> String {
        let (role, from, is_capture) =
            (self.mover(mv).role(), mv.from(), self.victim(mv).is_some());
        let mut san = String::new();
        if role == Role::Pawn {
            san.extend(is_capture.then(|| from.file_letter()));
        } else {
            san.push(role.letter());
            let mut rivals = Bitboard::EMPTY;
            for other in self.of(self.side_to_move(), role) ^ from {
                if self.is_legal(Move::new(other, mv.to(), MoveKind::Normal)) {
                    rivals |= other;
                }
            }
            let shares_file = (rivals & Bitboard::file(from.file())).any();
            let shares_rank = (rivals & Bitboard::rank(from.rank())).any();
            san.extend((rivals.any() && (!shares_file || shares_rank)).then(|| from.file_letter()));
            san.extend(shares_file.then(|| from.rank_digit()));
        }
        san.extend(is_capture.then_some('x'));
        san.extend([mv.to().file_letter(), mv.to().rank_digit()]);
        san.extend(mv.promotion().into_iter().flat_map(|role| ['=', role.letter()]));
        san
    }

    pub(super) fn parse_san(&self, text: &str) -> Result<Move, MoveError> {
        let signs = ['+', '#', '!', '?'];
        let bare = text.trim_end_matches(signs);
        let bare = match bare.as_bytes() {
            [.., b'p' | b'.'] => ["e.p.", "e.p", "ep"].iter().find_map(|it| bare.strip_suffix(it)),
            _ => None,
        }
        .map_or(bare, |bare| bare.trim_end_matches(signs));
        if let Some(is_kingside) = castling_wing(bare) {
            let reason = "castling on that side is not possible now";
            let refusal = || MoveError::Illegal(text.to_owned(), reason.to_owned());
            return self.castling_move(is_kingside).ok_or_else(refusal);
        }
        let pattern = parse_pattern(bare).ok_or_else(|| MoveError::Unreadable(text.to_owned()))?;
        self.resolve(pattern, text).or_else(|error| {
            // A lower-case b is a pawn's file if that is legal, and otherwise a bishop.
            let as_bishop =
                bare.strip_prefix('b').and_then(|rest| parse_pattern(&format!("B{rest}")));
            as_bishop.and_then(|pattern| self.resolve(pattern, text).ok()).ok_or(error)
        })
    }

    fn castling_move(&self, is_kingside: bool) -> Option<Move> {
        let king = self.king(self.side_to_move());
        let rooks = self.castling_rooks().into_iter().filter(|&rook| (rook > king) == is_kingside);
        rooks.map(|rook| Move::new(king, rook, MoveKind::Castle)).find(|&mv| self.is_legal(mv))
    }

    /// The one legal move that fits a pattern.
    fn resolve(&self, pattern: SanPattern, text: &str) -> Result<Move, MoveError> {
        let SanPattern { role, origins, to, promotion } = pattern;
        let us = self.side_to_move();
        let pieces = origins & role.map_or(Bitboard::FULL, |role| self.of(us, role));
        let fitting = || pieces.into_iter().filter_map(|from| self.plain_move(from, to, promotion));
        let mut moves = fitting();
        match (moves.next(), moves.next()) {
            (Some(mv), None) => Ok(mv),
            (Some(_), Some(_)) => {
                let choices = fitting().map(|mv| self.legal_san(mv)).collect();
                Err(MoveError::Ambiguous(text.to_owned(), choices))
            }
            _ if !origins.has_several() && pieces.any() => {
                let refusal = || {
                    MoveError::Illegal(
                        text.to_owned(),
                        self.why_illegal(origins.lowest(), to, promotion),
                    )
                };
                self.move_between(origins.lowest(), to, promotion).ok_or_else(refusal)
            }
            _ => {
                let reason = match pieces.into_iter().find(|&from| self.reach(from).contains(to)) {
                    Some(from) => self.why_illegal(from, to, promotion),
                    None => format!("no {} can go to {to}", role.unwrap_or(Role::Pawn)),
                };
                Err(MoveError::Illegal(text.to_owned(), reason))
            }
        }
    }

    /// The legal move between two squares, castling apart.
    fn plain_move(&self, from: Square, to: Square, promotion: Option<Role>) -> Option<Move> {
        let is_pawn = self.piece_at(from).map(Piece::role) == Some(Role::Pawn);
        let kind = match promotion {
            None if is_pawn && self.en_passant() == Some(to) => MoveKind::EnPassant,
            None => MoveKind::Normal,
            Some(Role::Knight) => MoveKind::PromoteToKnight,
            Some(Role::Bishop) => MoveKind::PromoteToBishop,
            Some(Role::Rook) => MoveKind::PromoteToRook,
            Some(Role::Queen) => MoveKind::PromoteToQueen,
            Some(Role::Pawn | Role::King) => return None,
        };
        Some(Move::new(from, to, kind)).filter(|&mv| self.is_legal(mv))
    }
}

/// `Some(true)` for short castling in any spelling, `Some(false)` for long.
fn castling_wing(text: &str) -> Option<bool> {
    let mut rings = 0_usize;
    for letter in text.chars().filter(|&letter| letter != '-') {
        rings += matches!(letter, 'O' | 'o' | '0').then_some(1)?;
    }
    matches!(rings, 2 | 3).then_some(rings == 2)
}

fn parse_pattern(text: &str) -> Option<SanPattern> {
    let is_decoration = |letter: &u8| b"x:-=()/".contains(letter);
    if text.ends_with(['x', '-', '=', '(', '/']) {
        return None;
    }
    let mut buffer = [0; 6];
    let mut length = 0;
    for letter in text.bytes().filter(|letter| !is_decoration(letter)) {
        *buffer.get_mut(length)? = letter;
        length += 1;
    }
    let mut letters = &buffer[..length];

    let promotion = Role::from_letter((*letters.last()?).into());
    if promotion.is_some() {
        letters.split_off_last();
    }
    let role = Role::from_letter((*letters.first()?).into()).filter(|_| letters[0] != b'b');
    if role.is_some() {
        letters.split_off_first();
    }
    let (origin, target) = letters.split_at_checked(letters.len().checked_sub(2)?)?;
    let to = Square::from_name(str::from_utf8(target).ok()?)?;
    let is_pawn = role.is_none_or(|role| role == Role::Pawn);
    let origins = match *origin {
        [] if is_pawn => Bitboard::file(to.file()),
        [] => Bitboard::FULL,
        [file @ b'a'..=b'h'] => Bitboard::file(file - b'a'),
        [rank @ b'1'..=b'8'] if !is_pawn => Bitboard::rank(rank - b'1'),
        _ => Square::from_name(str::from_utf8(origin).ok()?)?.into(),
    };
    let role = role.or(origins.has_several().then_some(Role::Pawn));
    Some(SanPattern { role, origins, to, promotion })
}
