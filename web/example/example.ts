// A game against a level. All that the engine needs is `new Worker`, `postMessage` and `onmessage`.

import { Chessground } from "@lichess-org/chessground";
import type { Key } from "@lichess-org/chessground/types";
import { Chess } from "chess.js";

const byId = (id: string) => document.getElementById(id) as HTMLInputElement;
const engine = new Worker("spielmann.js");
const game = new Chess();
const board = Chessground(byId("board"), {
  premovable: { enabled: false },
  movable: { free: false, rookCastle: false, events: { after: playOwnMove } },
});
let side: "white" | "black" = "white";
// Each `go` gets one answer, and only the last one is for the game on the board.
let answersDue = 0;

function newGame(): void {
  side = byId("side").value === "black" ? "black" : "white";
  game.reset();
  engine.postMessage("stop");
  engine.postMessage("ucinewgame");
  engine.postMessage("setoption name UCI_LimitStrength value true");
  engine.postMessage(`setoption name UCI_Elo value ${byId("level").valueAsNumber}`);
  goOn();
}

function playOwnMove(from: Key, to: Key): void {
  game.move({ from, to, promotion: byId("promotion").value });
  goOn();
}

const turn = () => (game.turn() === "w" ? "white" : "black");

function status(): string {
  if (game.isCheckmate()) return turn() === side ? "Spielmann wins." : "You win.";
  if (game.isGameOver()) return "A draw.";
  return turn() === side ? "Your move." : "Spielmann is thinking.";
}

function goOn(): void {
  const history = game.history({ verbose: true });
  const last = history.at(-1);
  const dests = new Map<Key, Key[]>();
  for (const { from, to } of game.isGameOver() ? [] : game.moves({ verbose: true })) {
    dests.set(from, [...(dests.get(from) ?? []), to]);
  }
  board.set({
    fen: game.fen(),
    orientation: side,
    turnColor: turn(),
    check: game.isCheck(),
    lastMove: last && [last.from, last.to],
    movable: { color: side, dests },
  });
  byId("status").textContent = status();
  byId("moves").textContent = history
    .map(({ san }, ply) => (ply % 2 ? san : `${ply / 2 + 1}. ${san}`))
    .join(" ");
  if (turn() === side || game.isGameOver()) return;
  answersDue += 1;
  engine.postMessage(`position startpos moves ${history.map((move) => move.lan).join(" ")}`);
  engine.postMessage("go movetime 3000");
}

engine.onmessage = ({ data }: MessageEvent<string>) => {
  const [word, move] = data.split(" ");
  if (data.startsWith("info string ERROR")) byId("status").textContent = data;
  if (word !== "bestmove" || --answersDue > 0 || turn() === side) return;
  game.move({ from: move.slice(0, 2), to: move.slice(2, 4), promotion: move[4] });
  goOn();
};
byId("settings").onsubmit = (event) => {
  event.preventDefault();
  newGame();
};
newGame();
