// What is shown, how the address holds that, and what each button and key does.

/** @type {{ tables: Table[], lessons: Lesson[], games: Game[] }} */
const { tables, lessons, games } = JSON.parse(byId("data").textContent);

/** @type {Pick<View, "picked" | "choices" | "attempt">} */
const NO_ATTEMPT = { picked: null, choices: [], attempt: null };
/** @type {View} */
const view = { game: null, nodes: null, mainLine: [], node: null, isFlipped: false, ...NO_ATTEMPT };

const errors = () => view.mainLine.filter((node) => node.tries);
/** @param {Game} game @param {string} id */
const address = (game, id) => `#game=${games.indexOf(game) + 1}&move=${id}`;
const isTurned = () => view.isFlipped !== view.game.isFlipped;

function draw() {
  document.body.classList.toggle("in-line", Boolean(view.node.title));
  document.body.classList.toggle("trying", Boolean(view.node.isRetry));
  drawBoard();
  drawNames();
  drawGraph();
  drawNote();
  markCurrentMove();
}

// A step replaces the address, so that Back returns to the last game and not the last move.
/** @param {TreeNode} node */
function go(node) {
  if (!node) return;
  Object.assign(view, NO_ATTEMPT, { node });
  if (node.isAnswer) node.main.isRevealed = true;
  draw();
  history.replaceState(null, "", address(view.game, node.id) + (isTurned() ? "&flip" : ""));
}

/** @param {Game} game @param {string} id */
function jump(game, id) {
  history.pushState(null, "", address(game, id) + (game === view.game && isTurned() ? "&flip" : ""));
  followAddress();
  scrollTo(0, 0);
}

/** @param {Game} game */
function openGame(game) {
  Object.assign(view, { game, node: null });
  document.title = `${game.title} - Game review`;
  for (const part of document.querySelectorAll(".of-game")) part.toggleAttribute("hidden", !game.line);
  fill("opening", [game.opening]);
  fill("details", [game.details]);
  if (!game.line) return;
  Object.assign(view, buildTree(game));
  drawMoves();
  drawErrors();
  fill("players", [table(game.players)]);
}

function followAddress() {
  const place = new URLSearchParams(location.hash.slice(1));
  const game = games[Number(place.get("game")) - 1] ?? games[0];
  if (game !== view.game) openGame(game);
  view.isFlipped = game.isFlipped !== place.has("flip");
  control("games").value = String(games.indexOf(game));
  if (game.line) go(view.nodes.get(place.get("move")) ?? view.mainLine[0]);
}

/** @param {Step[]} steps */
function tryMoves(steps) {
  Object.assign(view, NO_ATTEMPT, steps.length === 1 ? { attempt: steps[0] } : { choices: steps });
  draw();
}

/** @param {Step} step */
function coordinates({ squares, rook, san }) {
  /** @param {number} square */
  const name = (square) => "abcdefgh"[square % 8] + (Math.floor(square / 8) + 1);
  const plain = [squares[1], rook ?? squares[1]].map((to) => name(squares[0]) + name(to));
  return [...plain, plain[0] + (san.match(/=(.)/)?.[1] ?? "")];
}

/** @param {HTMLInputElement} input */
function tryTyped(input) {
  /** @param {string} san */
  const bare = (san) => san.replace(/^\s*\d+\.+|[-x+#=!?\s]/g, "").replaceAll("0", "O");
  /** @param {(text: string) => string} fold */
  const find = (fold) =>
    view.node.main.tries.filter((step) =>
      [step.san, ...coordinates(step)].some((name) => fold(bare(name)) === fold(bare(input.value))),
    );
  const found = [find((text) => text), find((text) => text.toLowerCase())].find((steps) => steps.length > 0);
  if (found) {
    tryMoves(found);
    return focusOnEntry();
  }
  input.setCustomValidity("That is no legal move here. Write it as in Nf3 or g1f3.");
  input.reportValidity();
}

// Otherwise the letters of the next move would be taken for keys.
const focusOnEntry = () => byId("note").querySelector("input")?.focus();

// A move is two clicks or one drag.
/** @param {PointerEvent} event */
function touch(event) {
  if (!view.node.isRetry || view.attempt?.isGood) return;
  const [square, { tries }] = [squareUnder(event), view.node.main];
  const own = square === undefined ? [] : tries.filter(({ squares }) => squares[0] === view.picked);
  const moves = own.filter(({ squares, rook }) => square !== view.picked && [squares[1], rook].includes(square));
  if (moves.length > 0) return tryMoves(moves);
  if (event.type !== "pointerdown") return;
  // The squares are drawn again, so the release must go to the board itself.
  byId("board").setPointerCapture(event.pointerId);
  view.picked = tries.some(({ squares }) => squares[0] === square) ? square : null;
  drawBoard();
}

/** @param {TreeNode} node */
function lastOfLine(node) {
  while (node.next) node = node.next;
  return node;
}

/** @type {Record<string, () => void>} */
const actions = {
  first: () => go(view.mainLine[0]),
  back: () => go(view.node.parent),
  forward: () => go(view.node.next),
  last: () => go(lastOfLine(view.node)),
  error: () => go(errors().find((node) => node.ply > view.node.main.ply)),
  "previous-error": () => go(errors().findLast((node) => node.ply < view.node.main.ply)),
  retry: () => go(view.node.main.retry),
  answer: () => go(view.node.main.answer),
  reply: () => go(view.node.main.reply?.nodes[0]),
  leave: () => go(view.node.main),
  flip: () => {
    view.isFlipped = !view.isFlipped;
    go(view.node);
  },
};

// Each key's name in events, its name on the page, its action and what that does.
const KEYS = [
  ["ArrowLeft", "\u2190", "back", "Previous move"],
  ["ArrowRight", "\u2192", "forward", "Next move, of the game or of a line"],
  ["Home", "Home", "first", "The start"],
  ["End", "End", "last", "The end of the game or of a line"],
  ["e", "e", "error", "Next error"],
  ["p", "p", "previous-error", "Previous error"],
  ["t", "t", "retry", "Try the error again"],
  ["a", "a", "answer", "Show the answer"],
  ["r", "r", "reply", "Show the reply that punishes it"],
  ["Escape", "Esc", "leave", "Back to the game"],
  ["f", "f", "flip", "Flip the board"],
];

for (const { id } of document.querySelectorAll("nav button")) byId(id).onclick = actions[id];
document.onkeydown = (event) => {
  const name = KEYS.find(([key]) => key === event.key)?.[2];
  const isTyping = /** @type {Element} */ (event.target).matches("input:not([type=checkbox])");
  const isForPage = !isTyping || (name === "leave" && view.node?.isRetry);
  if (!name || !view.node || !isForPage || event.ctrlKey || event.altKey || event.metaKey) return;
  event.preventDefault();
  actions[name]();
  if (name === "retry") focusOnEntry();
};
byId("board").onpointerdown = byId("board").onpointerup = touch;
byId("graph").onclick = (event) => {
  const box = byId("graph").getBoundingClientRect();
  go(view.mainLine[Math.round(((event.clientX - box.left) / box.width) * (view.mainLine.length - 1))]);
};
byId("games").onchange = () => jump(games[Number(control("games").value)], "0");
byId("search").oninput = drawResults;
byId("answers").onchange = () => view.node && draw();
window.onpopstate = followAddress;

byId("search").hidden = games.length < 2;
byId("overall").hidden = games.length < 2 && !lessons;
byId("coaching").hidden = !lessons?.length;
fill("games", games.map(option));
fill("summary", tables.map(table));
fill("lessons", (lessons ?? []).map(lesson));
fill(
  "keys",
  KEYS.flatMap(([, name, , text]) => [element("dt", {}, name), element("dd", {}, text)]),
);
followAddress();
