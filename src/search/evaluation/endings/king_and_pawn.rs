//! King and pawn against king (KPK), solved exactly by retrograde analysis when first needed.

use std::sync::LazyLock;

use crate::chess::{Bitboard, Color, Position, Role, Square, attacks};

/// By the square of White's pawn, then of White's king: where Black's king loses, with White to
/// move and with Black to move.
type Bitbase = Vec<[[Bitboard; 2]; Square::COUNT]>;

static BITBASE: LazyLock<Bitbase> = LazyLock::new(solve);

/// `None` for a draw. The value stays below that of a mating piece, so the pawn does promote.
pub fn winning_value(position: &Position, strong: Color) -> Option<i32> {
    let seen = |square: Square| strong.pick(square, square.flipped());
    let pawn = seen(position.role(Role::Pawn).lowest());
    let (king, defender) = (seen(position.king(strong)), seen(position.king(!strong)));
    let turn = usize::from(position.side_to_move() != strong);
    let is_won = BITBASE[pawn.index()][king.index()][turn].contains(defender);
    is_won.then(|| 900 + 100 * i32::from(pawn.rank()) - 10 * i32::from(king.distance(pawn)))
}

/// A pawn only goes forward, so its squares are solved from the seventh rank back.
fn solve() -> Bitbase {
    let mut bitbase = vec![[[Bitboard::EMPTY; 2]; Square::COUNT]; Square::COUNT];
    for pawn in (8..56).rev().map(Square::from_index) {
        let kings = !Bitboard::of(pawn);
        for king in kings {
            bitbase[pawn.index()][king.index()][0] = wins_by_pawn_move(&bitbase, pawn, king);
        }
        let table = &mut bitbase[pawn.index()];
        loop {
            let before = *table;
            for king in kings {
                let steps = (attacks::king(king) & kings).into_iter();
                let won = steps.fold(table[king.index()][0], |won, to| won | table[to.index()][1]);
                let guarded = attacks::pawn(Color::White, pawn);
                let won = won & !(attacks::king(king) | guarded | king | pawn);
                table[king.index()] = [won, lost_with_the_move(won, king, pawn, guarded)];
            }
            if *table == before {
                break;
            }
        }
    }
    bitbase
}

fn wins_by_pawn_move(bitbase: &Bitbase, pawn: Square, king: Square) -> Bitboard {
    let (ahead, further) = (pawn.offset(8), pawn.offset(16));
    if king == ahead {
        return Bitboard::EMPTY;
    }
    if pawn.rank() == 6 {
        // A queen or a rook always wins, unless it is taken at once or stalemates.
        let occupied = Bitboard::of(king);
        let by_rook = attacks::rook(ahead, occupied);
        let by_queen = by_rook | attacks::bishop(ahead, occupied);
        let with = |guarded| lost_with_the_move(!Bitboard::of(ahead), king, ahead, guarded);
        return with(by_rook) | with(by_queen);
    }
    let after = |square: Square| bitbase[square.index()][king.index()][1];
    let can_leap = pawn.rank() == 1 && king != further;
    after(ahead) | if can_leap { after(further) & !Bitboard::of(ahead) } else { Bitboard::EMPTY }
}

/// Where Black's king, to move, is mated or can only step onto `won`. White's other piece stands on
/// `piece` and attacks `guarded`.
fn lost_with_the_move(won: Bitboard, king: Square, piece: Square, guarded: Bitboard) -> Bitboard {
    let open = !(attacks::king(king) | guarded | king);
    let can_move = attacks::kings(open);
    (can_move | guarded) & !attacks::kings(open & !won) & !(attacks::king(king) | king | piece)
}
