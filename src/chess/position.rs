//! The state of the board, and making a move on it.

use std::hash::{Hash, Hasher};

use super::{Bitboard, Castling, Color, Move, MoveKind, Piece, Role, Square, attacks, zobrist};

/// A legal arrangement of pieces, with the side to move, its rights and the move counters.
///
/// It reads and prints as FEN.
///
/// ```
/// let position: spielmann::Position = "4k3/8/8/8/8/8/8/4K2R w K - 0 1".parse()?;
/// assert_eq!(position.legal_moves().len(), 15);
/// assert_eq!(position.to_string(), "4k3/8/8/8/8/8/8/4K2R w K - 0 1");
/// # Ok::<(), spielmann::FenError>(())
/// ```
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Position {
    by_role: [Bitboard; 6],
    by_color: [Bitboard; 2],
    board: [Option<Piece>; Square::COUNT],
    key: u64,
    pawn_key: u64,
    non_pawn_keys: [u64; 2],
    checkers: Bitboard,
    pinned: Bitboard,
    castling_rooks: Bitboard,
    /// Set only when the capture is legal, as the repetition rule requires.
    en_passant: Option<Square>,
    side_to_move: Color,
    pub(super) halfmove_clock: u16,
    pub(super) fullmove_number: u32,
}

/// Like equality, a set or a map tells apart positions that differ only in their move counters.
///
/// ```
/// use spielmann::Position;
/// let set = std::collections::HashSet::from([Position::start(), Position::start()]);
/// assert_eq!(set.len(), 1);
/// ```
impl Hash for Position {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.key.hash(state);
    }
}

impl Position {
    /// The side whose turn it is.
    ///
    /// ```
    /// use spielmann::{Color, Position};
    /// assert_eq!(Position::start().side_to_move(), Color::White);
    /// ```
    pub fn side_to_move(&self) -> Color {
        self.side_to_move
    }

    /// Whether the side to move is in check.
    ///
    /// ```
    /// assert!(!spielmann::Position::start().is_check());
    /// ```
    pub fn is_check(&self) -> bool {
        self.checkers.any()
    }

    /// What stands on a square.
    ///
    /// ```
    /// use spielmann::{Piece, Position, Square};
    /// let on = |name| Position::start().piece_at(Square::from_name(name).unwrap());
    /// assert_eq!((on("e1"), on("e4")), (Some(Piece::WhiteKing), None));
    /// ```
    pub fn piece_at(&self, square: Square) -> Option<Piece> {
        self.board[square.index()]
    }

    pub(crate) fn board(&self) -> &[Option<Piece>; Square::COUNT] {
        &self.board
    }

    /// Every piece with its square, from a1 to h8.
    pub(crate) fn pieces(&self) -> impl Iterator<Item = (Piece, Square)> {
        self.occupied().into_iter().filter_map(|square| Some((self.piece_at(square)?, square)))
    }

    pub(crate) fn occupied(&self) -> Bitboard {
        self.by_color[0] | self.by_color[1]
    }

    pub(crate) fn side(&self, color: Color) -> Bitboard {
        self.by_color[color.index()]
    }

    pub(crate) fn role(&self, role: Role) -> Bitboard {
        self.by_role[role.index()]
    }

    pub(crate) fn of(&self, color: Color, role: Role) -> Bitboard {
        self.side(color) & self.role(role)
    }

    pub(crate) fn diagonal_sliders(&self) -> Bitboard {
        self.role(Role::Bishop) | self.role(Role::Queen)
    }

    pub(crate) fn straight_sliders(&self) -> Bitboard {
        self.role(Role::Rook) | self.role(Role::Queen)
    }

    pub(crate) fn king(&self, color: Color) -> Square {
        self.of(color, Role::King).lowest()
    }

    /// The knights, bishops, rooks and queens of a side.
    pub(crate) fn non_pawn_pieces(&self, color: Color) -> Bitboard {
        self.side(color) & !(self.role(Role::Pawn) | self.role(Role::King))
    }

    /// A side's material by textbook values, in pawns.
    pub(crate) fn material(&self, color: Color) -> i32 {
        Role::ALL.into_iter().map(|role| role.pawns() * self.of(color, role).len() as i32).sum()
    }

    pub(crate) fn checkers(&self) -> Bitboard {
        self.checkers
    }

    /// The pieces of the side to move that shield their king from a slider.
    pub(crate) fn pinned(&self) -> Bitboard {
        self.pinned
    }

    pub(crate) fn castling_rooks(&self) -> Bitboard {
        self.castling_rooks
    }

    pub(crate) fn en_passant(&self) -> Option<Square> {
        self.en_passant
    }

    pub(crate) fn halfmove_clock(&self) -> u16 {
        self.halfmove_clock
    }

    pub(crate) fn fullmove_number(&self) -> u32 {
        self.fullmove_number
    }

    /// Equal for positions that the repetition rule counts as the same.
    pub(crate) fn key(&self) -> u64 {
        self.key
    }

    pub(crate) fn pawn_key(&self) -> u64 {
        self.pawn_key
    }

    pub(crate) fn non_pawn_key(&self, color: Color) -> u64 {
        self.non_pawn_keys[color.index()]
    }

    /// The piece that makes a legal move.
    pub(crate) fn mover(&self, mv: Move) -> Piece {
        self.piece_at(mv.from()).expect("a legal move starts from a piece")
    }

    /// The piece that a legal move takes.
    pub(crate) fn victim(&self, mv: Move) -> Option<Piece> {
        self.piece_at(mv.capture_square()).filter(|_| !mv.is(MoveKind::Castle))
    }

    /// Captures and queen promotions are noisy; every other move is quiet.
    pub(crate) fn is_noisy(&self, mv: Move) -> bool {
        self.side(!self.side_to_move).contains(mv.to())
            || mv.is(MoveKind::EnPassant)
            || mv.is(MoveKind::PromoteToQueen)
    }

    /// The position after a move that is known to be legal.
    #[inline(always)]
    pub(crate) fn after(&self, mv: Move) -> Self {
        let mut next = *self;
        next.make(mv);
        next
    }

    /// The position after passing the turn, which must not be done in check.
    pub(crate) fn after_pass(&self) -> Self {
        let mut next = *self;
        next.begin_turn();
        next.end_turn();
        next
    }

    /// Makes a legal move in place, which spares the search a copy.
    #[inline(always)]
    pub(crate) fn make(&mut self, mv: Move) {
        let (us, from, to, mover) = (self.side_to_move, mv.from(), mv.to(), self.mover(mv));
        self.begin_turn();
        self.remove(mover, from);
        if let Some(castling) = Castling::of(mv) {
            self.remove(Piece::new(us, Role::Rook), castling.rook_from);
            self.put(Piece::new(us, Role::Rook), castling.rook_to);
            self.put(mover, castling.king_to);
        } else {
            if let Some(victim) = self.piece_at(mv.capture_square()) {
                self.remove(victim, mv.capture_square());
                self.halfmove_clock = 0;
            }
            self.put(mv.promotion().map_or(mover, |role| Piece::new(us, role)), to);
        }

        let mut lost_rights = Bitboard::of(from) | to;
        if mover.role() == Role::King {
            lost_rights |= Bitboard::rank(us.relative_rank(0));
        }
        self.toggle_castling(self.castling_rooks & lost_rights);
        self.end_turn();

        if mover.role() == Role::Pawn {
            self.halfmove_clock = 0;
            if from.index() ^ to.index() == 16 {
                self.offer_en_passant(from.offset(us.pawn_step()));
            }
        }
    }

    fn begin_turn(&mut self) {
        self.key ^= zobrist::en_passant(self.en_passant.take());
        self.halfmove_clock = self.halfmove_clock.saturating_add(1);
        self.fullmove_number = self.fullmove_number.saturating_add(self.side_to_move.pick(0, 1));
    }

    #[inline(always)]
    fn end_turn(&mut self) {
        self.side_to_move = !self.side_to_move;
        self.key ^= zobrist::BLACK_TO_MOVE;
        self.find_checks_and_pins();
    }

    /// A board without pieces: not yet a legal position.
    pub(super) fn empty(side_to_move: Color) -> Self {
        Self {
            by_role: [Bitboard::EMPTY; 6],
            by_color: [Bitboard::EMPTY; 2],
            board: [None; Square::COUNT],
            key: side_to_move.pick(0, zobrist::BLACK_TO_MOVE),
            pawn_key: 0,
            non_pawn_keys: [0; 2],
            checkers: Bitboard::EMPTY,
            pinned: Bitboard::EMPTY,
            castling_rooks: Bitboard::EMPTY,
            en_passant: None,
            side_to_move,
            halfmove_clock: 0,
            fullmove_number: 1,
        }
    }

    #[inline(always)]
    pub(super) fn put(&mut self, piece: Piece, square: Square) {
        self.toggle(piece, square);
        self.board[square.index()] = Some(piece);
    }

    #[inline(always)]
    fn remove(&mut self, piece: Piece, square: Square) {
        self.toggle(piece, square);
        self.board[square.index()] = None;
    }

    #[inline(always)]
    fn toggle(&mut self, piece: Piece, square: Square) {
        self.by_role[piece.role().index()] ^= square;
        self.by_color[piece.color().index()] ^= square;
        let key = zobrist::piece(piece, square);
        let pawn_part = if piece.role() == Role::Pawn { key } else { 0 };
        self.key ^= key;
        self.pawn_key ^= pawn_part;
        self.non_pawn_keys[piece.color().index()] ^= key ^ pawn_part;
    }

    pub(super) fn toggle_castling(&mut self, rooks: Bitboard) {
        self.castling_rooks ^= rooks;
        self.key ^= zobrist::castling(rooks);
    }

    /// Records the square that a pawn skipped, if the side to move can legally capture on it.
    pub(super) fn offer_en_passant(&mut self, square: Square) {
        let us = self.side_to_move;
        let capturers = attacks::pawn(!us, square) & self.of(us, Role::Pawn);
        if capturers.into_iter().any(|from| self.en_passant_is_safe(from, square)) {
            self.en_passant = Some(square);
            self.key ^= zobrist::en_passant(self.en_passant);
        }
    }

    #[inline(always)]
    pub(super) fn find_checks_and_pins(&mut self) {
        let us = self.side_to_move;
        let (king, theirs) = (self.king(us), self.side(!us));
        let leapers = attacks::knight(king) & self.role(Role::Knight)
            | attacks::pawn(us, king) & self.role(Role::Pawn);
        let aimed_sliders = attacks::diagonals(king) & self.diagonal_sliders()
            | attacks::straights(king) & self.straight_sliders();

        self.checkers = leapers & theirs;
        self.pinned = Bitboard::EMPTY;
        for slider in aimed_sliders & theirs {
            let shields = attacks::between(king, slider) & self.occupied();
            if shields.is_empty() {
                self.checkers |= slider;
            } else if !shields.has_several() {
                self.pinned |= shields & !theirs;
            }
        }
    }
}
