//! Positions that hold however long the stronger side tries, which no search can see to the end.

use crate::chess::{Bitboard, Color, Position, Role, Square, attacks};

/// Pawns of one rook's file, with no piece but bishops that miss the corner, cannot drive a king
/// from that corner.
pub fn holds_the_corner(position: &Position, strong: Color) -> bool {
    let (pawns, bishops) = (position.of(strong, Role::Pawn), position.of(strong, Role::Bishop));
    let corner = Square::new(pawns.lowest().file(), strong.relative_rank(7));
    matches!(corner.file(), 0 | 7)
        && (pawns & !Bitboard::file(corner.file())).is_empty()
        && position.non_pawn_pieces(strong) == bishops & !shade_of(corner)
        && position.king(!strong).distance(corner) <= 1
}

/// Against a lone queen: a rook on its third rank, guarded by an unmoved pawn beside its king,
/// keeps the other king out for good. A rook's pawn leaves the king too little room.
pub fn rook_holds_off_queen(position: &Position, strong: Color) -> bool {
    let (weak, rooks) = (!strong, position.of(!strong, Role::Rook));
    let rank = |square: Square| weak.relative_rank(square.rank());
    let guards = position.of(weak, Role::Pawn)
        & attacks::king(position.king(weak))
        & attacks::pawns(strong, rooks)
        & !(Bitboard::file(0) | Bitboard::file(7));
    has_lone_queen(position, strong)
        && guards.any()
        && rank(rooks.lowest()) == 2
        && rank(position.king(weak)) <= 1
        && rank(position.king(strong)) >= 3
}

/// Against a lone queen: a rook's or bishop's pawn about to promote draws by stalemate, if its own
/// king is beside it and the other king is far.
pub fn pawn_holds_off_queen(position: &Position, strong: Color) -> bool {
    let (weak, pawn) = (!strong, position.role(Role::Pawn).lowest());
    has_lone_queen(position, strong)
        && position.side(weak) == Bitboard::of(position.king(weak)) | pawn
        && position.of(weak, Role::Pawn).any()
        && matches!(pawn.file(), 0 | 2 | 5 | 7)
        && weak.relative_rank(pawn.rank()) == 6
        && position.king(weak).distance(pawn) == 1
        && position.king(strong).distance(pawn) > 4
}

/// No pawn can ever move, no king or rook can get at one, and no bishop is of a shade to attack one.
pub fn is_blockade(position: &Position) -> bool {
    let pawns = position.role(Role::Pawn);
    let is_shut_out = |color: Color| {
        let (own, theirs) = (position.of(color, Role::Pawn), position.of(!color, Role::Pawn));
        let (bishops, guarded) = (position.of(color, Role::Bishop), attacks::pawns(!color, theirs));
        let (king, rooks) = (position.of(color, Role::King), position.of(color, Role::Rook));
        (own.forward(color) & !pawns).is_empty()
            && (guarded & own).is_empty()
            && position.non_pawn_pieces(color) == bishops | rooks
            && (walk(rooks, !own, rook_steps) & position.side(!color)).is_empty()
            // A bishop could take a pawn, or be given up to one, on their shade alone.
            && bishops.into_iter().all(|bishop| (shade_of(bishop) & theirs).is_empty())
            && (walk(king, !(own | guarded), attacks::kings) & theirs).is_empty()
    };
    pawns.any() && position.en_passant().is_none() && Color::ALL.into_iter().all(is_shut_out)
}

/// Every square that pieces can reach with such steps, by way of `open`.
fn walk(pieces: Bitboard, open: Bitboard, steps: fn(Bitboard) -> Bitboard) -> Bitboard {
    let mut reached = pieces;
    loop {
        let further = reached | steps(reached) & open;
        if std::mem::replace(&mut reached, further) == further {
            return reached;
        }
    }
}

fn rook_steps(from: Bitboard) -> Bitboard {
    from.west() | from.east() | from.forward(Color::White) | from.forward(Color::Black)
}

fn has_lone_queen(position: &Position, color: Color) -> bool {
    position.side(color).len() == 2 && position.of(color, Role::Queen).any()
}

fn shade_of(square: Square) -> Bitboard {
    let light = Bitboard::LIGHT_SQUARES;
    if light.contains(square) { light } else { !light }
}
