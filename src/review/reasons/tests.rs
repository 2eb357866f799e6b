//! Reasons for scripted lines, so that no engine has a say.

use super::*;
use crate::review::chances::Scale;
use crate::review::tests::proofs::assert_proved;

/// Each line is its score for the mover, then its moves. `start` may be followed by `; moves`.
fn reason(start: &str, best: &str, played: &str) -> Option<String> {
    let (fen, earlier) = start.split_once(';').unwrap_or((start, ""));
    let game = Game::parse(fen, earlier);
    let [mut best, mut played] = [best, played].map(|text| {
        let (score, moves) = text.split_once(' ').unwrap();
        let score = match score.strip_prefix('#') {
            Some(moves) => Score::Mate(moves.parse().unwrap()),
            None => Score::Centipawns(score.parse().unwrap()),
        };
        let whole = Game::parse(fen, &format!("{earlier} {moves}"));
        ScoredLine::new(score, whole.moves()[game.moves().len()..].to_vec(), Scale::STANDARD)
    });
    let lines = Lines::new(&game, &best, &played);
    let proof = lines.event().or_else(|| lines.lesser_reason([false; 2]))?;
    let ([better, worse], reason) = (lines.shown_plies(Some(&proof)), proof.0);
    best.moves.truncate(better);
    played.moves.truncate(worse);
    assert_proved(&game, &reason, if reason.is_missed { &best.moves } else { &played.moves });
    Some(reason.to_string())
}

/// Each case is `start | better line | played line | reason`.
fn check(cases: &[&str]) {
    let wrong = |case: &&str| {
        let parts: Vec<&str> = case.split('|').map(str::trim).collect();
        let found = reason(parts[0], parts[1], parts[2]).unwrap_or_default();
        (found != parts[3]).then(|| format!("{case}\n    gave: {found}\n"))
    };
    let wrong: String = cases.iter().filter_map(wrong).collect();
    assert!(wrong.is_empty(), "{wrong}");
}

#[test]
fn mates_and_draws() {
    check(&[
        "startpos; f3 e5 | -60 e4 | #-1 g4 Qh4 | allows mate in 1",
        "startpos; e4 e5 Bc4 Nc6 Qh5 | 30 g6 | #-1 Nf6 Qxf7 | allows mate in 1, which was threatened",
        "startpos; e4 e5 Bc4 Nc6 Qh5 Nf6 | #1 Qxf7 | -40 Qe2 Bc5 | misses mate in 1",
        "r5k1/5ppp/8/8/8/8/5PPP/1R4K1 w | 0 h3 | #-2 Rb2 Ra1 Rb1 Rxb1 | allows mate in 2 on the back rank",
        "7k/8/8/8/8/8/P7/K5Q1 w | #5 Qg5 | 0 Qg6 | allows a draw by stalemate",
        "7k/8/5K2/8/8/8/P7/6Q1 w | #1 Qg7 | 0 Qg6 | misses mate in 1",
        "7k/8/8/8/8/8/R7/K7 w - - 0 1; Rb2 Kg8 Ra2 Kh8 Rb2 Kg8 | 900 Rb7 | 0 Ra2 Kh8 \
         | allows a draw by threefold repetition",
        "8/8/4k3/4p3/8/8/P7/K1B5 b - - 99 90 | -50 e4 | -400 Kd5 | allows a draw by the fifty-move rule",
        // A mate that the line does not show is not claimed.
        "startpos; f3 e5 | -60 e4 | #-4 c3 Nf6 | ",
    ]);
}

#[test]
fn each_tactic_is_named_whether_it_is_allowed_or_missed() {
    check(&[
        "2b1k3/pp6/8/8/8/8/PP6/3QK3 w | 600 Qd4 a6 | -400 Qg4 Bxg4 Kd2 Kd7 \
         | leaves the queen on g4 hanging to Bxg4",
        "startpos; e4 e5 Nf3 Qh4 | 900 Nxh4 d5 Nf3 | 150 Nc3 Qe7 Bc4 \
         | misses a chance to win the queen on h4, which is hanging",
        "startpos; e4 e5 Nf3 Nc6 d4 d6 d5 | -30 Nce7 c4 g6 | -350 h6 dxc6 bxc6 Nc3 Nf6 \
         | ignores the threat of dxc6, which wins the knight on c6 for a pawn",
        "r3k3/5ppp/3b4/3N4/8/8/5PPP/5RK1 b | 0 Kd7 g3 | -500 Bf8 Nc7 Kd7 Nxa8 Bd6 Rd1 \
         | loses the rook on a8 to a fork after Nc7+",
        "r3kb2/5ppp/8/3N4/8/8/5PPP/5RK1 w | 500 Nc7 Kd7 Nxa8 Bd6 Rd1 | 0 h3 Kd7 \
         | misses a chance to win the rook on a8 with a fork",
        "4k3/4n1pp/3p4/8/8/5P2/6PP/R4K2 b; Nc6 Re1 | -150 Kd7 h3 | -450 Ne5 f4 Kd7 fxe5 dxe5 h3 \
         | loses the knight on e5 for a pawn to a pin after f4",
        "7r/8/3k4/p7/8/8/5P1P/2B2K2 b | 200 Rxh2 Kg1 | -400 Ke5 Bb2 Ke4 Bxh8 a4 Ke2 \
         | loses the rook on h8 to a skewer after Bb2+",
        "startpos; e4 e5 Nf3 Nf6 Nxe5 Nxe4 Qe2 | -90 Qe7 Qxe4 d6 d4 dxe5 Qxe5 \
         | -700 Nf6 Nc6 Be7 Nxd8 Kxd8 d4 | loses the queen on d8 for a knight to a discovered attack after Nc6+",
        "6k1/1p3ppp/2n5/1B2b3/8/7P/5PP1/4R1K1 b | -100 f6 g3 | -450 h6 Bxc6 bxc6 Rxe5 Kf8 Rc5 \
         | loses the bishop on e5 for want of a defender after Bxc6",
        "2k5/ppp5/8/8/8/4B3/PPP5/2K5 w | 300 Kd2 Kd7 | 0 Bxa7 b6 Kd2 Kb7 Bxb6 Kxb6 Kc3 \
         | takes a pawn, but gets the bishop on a7 trapped after b6",
        "8/8/8/3k4/p7/8/4K2P/8 w | 0 Kd3 a3 Kc3 a2 Kb2 | -800 h3 a3 Kd2 a2 Kc2 a1=Q h4 Qh1 \
         | lets the pawn on a4 promote",
        // White still wins, so the new queen is not the story.
        "8/8/8/3k4/p7/8/4K2P/8 w | 600 Kd3 a3 Kc3 a2 Kb2 | 200 h3 a3 Kd2 a2 Kc2 a1=Q h4 Qh1 | ",
        "startpos; d4 d5 Nf3 Bg4 h3 Bxf3 | 30 exf3 e6 Bd3 | -400 a3 Bh5 g4 Bg6 | does not take back on f3",
    ]);
}

#[test]
fn material_is_claimed_only_as_the_line_wins_it() {
    check(&[
        // The rook is gone at once, though the checks go on and the score has not fallen by a rook.
        "rnb1kbnr/pp3ppp/8/4N3/4q3/6P1/PPPP3P/RNBQKB1R w KQkq | -150 Qe2 Qxe2 Bxe2 Nc6 \
         | -330 Be2 Qxh1 Bf1 Qe4 Qe2 Qxe2 Bxe2 | leaves the rook on h1 hanging to Qxh1+",
        // White need not give the knight.
        "startpos; e4 e5 Nf3 Nc6 Bc4 | 0 Bc5 Ng1 Nf6 Nf3 d6 Nxe5 Nxe5 Be2 Be6 | -200 d6 d3 Be7 | ",
        // Nor need Black leave the knight on d4.
        "startpos; e4 e5 Bc4 Nc6 d3 | 0 Nf6 Nf3 | -200 Nd4 Nc3 a6 Nb1 a5 c3 a4 cxd4 Ra7 Nc3 | ",
        "5rk1/5pPp/8/8/8/8/5P1P/3R2K1 b | -100 Re8 h3 | -500 h6 gxf8=Q Kxf8 h3 Ke7 \
         | ignores the threat of gxf8=Q+, which wins the rook on f8 for a pawn",
        // A move that takes a pawn has not missed one.
        "4k3/8/8/p4P2/2p5/3b4/1P1N4/4K3 b; Kd7 Kf2 | 150 Kd6 Ke3 Bxf5 Kd4 Be6 Kc3 \
         | 0 Bxf5 Nxc4 a4 Ke3 Ke6 | takes a pawn, but leaves the pawn on c4 hanging to Nxc4",
        // A pawn that a run of captures wins is no mere trade.
        "3qk3/ppp2ppp/2nb4/4N3/3P4/8/PPP2PPP/2BQK3 b | 150 Nxe5 dxe5 Bxe5 Qxd8 Kxd8 Kd1 \
         | 0 a6 Nf3 h6 c3 | misses a chance to win the pawn on d4",
        // The pawn on g2 falls in both lines.
        "4Rbr1/1p1k4/3p4/8/8/8/PPP3PP/1K1R4 w | 560 Rde1 Rxg2 Rxf8 Rg7 a3 Kc7 \
         | 300 Re4 Rxg2 h4 Be7 a3 Kc7 | misses a chance to win the bishop on f8 for a pawn",
        // The attacked rook could simply retreat, so the other is given by choice.
        "6k1/4qp2/2p1p3/3nR3/8/8/5PPP/3R2K1 b | -70 Qf6 Rdxd5 cxd5 Re3 Kg7 h3 | -270 Kg7 Ree1 Kg8 h3 | ",
        // Black has three free moves before the rook goes.
        "r3k2r/1p3p1p/p2p2p1/3PbqB1/8/8/PP3PPP/R2Q1RK1 w kq | 110 f4 h5 Qa4 b5 Qb4 O-O Be7 Bf6 Bxf8 Rxf8 a3 \
         | -110 Qa4 b5 Qb4 Qxg5 f4 Bxf4 Qxf4 Qxf4 Rxf4 Kd7 a3 | ",
        // A pawn that is taken back a move later is not lost.
        "r2qkbnr/pp1b1ppp/2n1p3/1BppP3/3P4/2P2N2/PP3PPP/RNBQK2R b KQkq | 150 a6 Bxc6 Bxc6 O-O \
         | 40 cxd4 Bxc6 Bxc6 Nxd4 Bc5 O-O | ",
        // The bishop is lost in both lines.
        "r2qk2r/ppp3pp/3b1p2/3pp1B1/2PP4/N2bPP2/PP4PP/R2Q1RK1 w kq | 160 Qxd3 fxg5 dxe5 Bxe5 \
         | 50 Bxf6 Qxf6 Qxd3 exd4 exd4 | ",
        // A rook that costs a bishop does not hang.
        "5rk1/6p1/8/2B5/8/8/6PP/R5K1 w | 500 Bxf8 Kxf8 h3 Kg8 | 300 Be3 Re8 Kf2 Kf7 \
         | misses a chance to win the rook on f8 for a bishop",
        // The pawn is the small change of a knight for a bishop.
        "6k1/6bp/6p1/6B1/4n2P/8/8/2RQK3 b | -200 Kh8 Qd2 Kg8 Qd1 | -300 Nc3 Qd2 h6 Rxc3 hxg5 hxg5 Kh7 Rc7 | ",
        // An even trade loses nothing, and a pawn does not explain a lost game.
        "startpos; e4 e5 Nf3 Nc6 | 30 Bc4 Bc5 | -100 Nc3 Nd4 Nxd4 exd4 Ne2 Nf6 | ",
        "startpos; e4 e5 Nf3 | 0 Nc6 Bc4 | -900 a6 Nxe5 Nc6 Nf3 Nf6 | ",
    ]);
}

#[test]
fn without_a_tactic_a_lasting_change_is_named() {
    check(&[
        "startpos; e4 e5 | 30 Nf3 Nc6 | -120 Ke2 Nf6 d3 Bc5 | loses the right to castle",
        "6k1/5ppp/8/p7/2p5/8/1P3PPP/1R4K1 w | 0 Kf1 Kf8 | -130 b3 c3 Kf1 Kf8 Ke2 \
         | gives Black a passed pawn on the c-file",
        // What happens in the better line too is no reason.
        "startpos; e4 e5 | 0 Ke2 Nf6 d3 Bc5 | -120 Ke2 Nc6 d3 Bc5 | ",
        "startpos; e4 e6 Nf3 d5 Nc3 Nc6 | 40 d4 Nf6 | -80 e5 d4 Ne2 Bc5 | lets d4 drive the knight from c3",
        "startpos; e4 e5 Bc4 Nc6 Nc3 | 0 Nf6 d3 | -120 d6 Qh5 g6 Qd1 | allows Qh5, which threatens mate",
        "startpos; Nf3 Nf6 Nc3 d5 d4 Ne4 | 60 Bf4 e6 | -200 Nxe4 dxe4 Ng1 e6 | trades a knight that was better kept",
        "startpos; e4 e5 Nf3 Nc6 d4 exd4 | 30 Nxd4 Nf6 | -90 Qxd4 Nf6 Qd1 Bc5 | takes on d4 with the wrong piece",
    ]);
}

#[test]
fn a_perpetual_check_and_a_move_in_between_are_named() {
    check(&[
        "6k1/6p1/8/7Q/8/8/qrr5/7K w | 0 Qe8 Kh7 Qh5 Kg8 Qe8 | -900 Qf3 Rh2 | misses a draw by perpetual check",
        "6k1/6p1/8/7Q/8/2r5/qr6/7K b | 900 Qf7 | 0 Rcc2 Qe8 Kh7 Qh5 Kg8 Qe8 | allows a draw by perpetual check",
        "3r2k1/5pp1/7p/3n4/8/1PN4P/1B3PP1/3R2K1 b | -300 Kh7 Kh2 \
         | -800 Nxc3 Rxd8 Kh7 Bxc3 Kg6 Kh2 | loses the rook on d8 to Rxd8+, a move in between",
    ]);
}

#[test]
fn a_reason_must_tell_the_moves_apart_and_agree_with_the_score() {
    check(&[
        // Both moves drive the queen away.
        "startpos; e4 e5 Qg4 | 80 Nf6 Qg3 d5 | -60 Nh6 Qg3 d6 | ",
        // The line gives the queen away, so the pawn that was not taken is not the story.
        "3r2k1/5pp1/7p/4p3/8/5N1P/5PP1/2Q3K1 w | 600 Nxe5 Rd5 | 280 Kh2 f6 Qd2 Rxd2 Kg3 Rd1 | ",
        // A passed pawn that a later exchange leaves behind is an accident of the line.
        "6k1/6pp/8/pp6/8/PP6/6PP/6K1 w | 0 Kf2 Kf7 | -150 h3 a4 b4 h6 Kf2 Kf7 | ",
        // A knight is offered, so the tempo on the queen is not the story.
        "startpos; e4 e5 Nf3 d6 d4 exd4 Qxd4 a6 Ng5 c6 | 0 Nf3 Nf6 | -120 Nxh7 c5 Qe3 Rxh7 | ",
        // A level game has not lost a bishop, whatever happens late in its line.
        "startpos; e4 e5 Bc4 | 20 Nf6 d3 | -60 Bb4 c3 Nf6 cxb4 d5 | ",
    ]);
}
