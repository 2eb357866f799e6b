"use strict";
const { players, games } = JSON.parse(document.getElementById("data").textContent);
const SIGNS = { only_move: "!", inaccuracy: "?!", mistake: "?", blunder: "??" };
const GRAPH = { width: 600, height: 110 };
const byId = (id) => document.getElementById(id);

// `played` plies of `game` are on the board, unless `detour` is a step of one of their side lines.
const view = { game: games[0], played: 0, detour: null, isFlipped: false };

function element(name, properties, ...children) {
  const made = Object.assign(document.createElement(name), properties);
  made.append(...children);
  return made;
}

function shape(name, attributes, ...children) {
  const made = document.createElementNS(byId("board").namespaceURI, name);
  Object.entries(attributes).forEach(([key, value]) => made.setAttribute(key, value));
  made.append(...children);
  return made;
}

function corner(square) {
  const [file, rank] = [square % 8, Math.floor(square / 8)];
  return view.isFlipped ? { x: 700 - 100 * file, y: 100 * rank } : { x: 100 * file, y: 700 - 100 * rank };
}

function arrow(squares) {
  const [from, to] = squares.map(corner);
  const angle = (Math.atan2(to.y - from.y, to.x - from.x) * 180) / Math.PI;
  const d = `M24-9H${Math.hypot(to.x - from.x, to.y - from.y) - 48}v-15l38 24l-38 24v-15H24Z`;
  const transform = `translate(${from.x + 50} ${from.y + 50}) rotate(${angle})`;
  return shape("path", { class: "arrow", d, transform, fill: "#1f8a4c", opacity: 0.8 });
}

function drawBoard(step) {
  const drawn = [...step.board].flatMap((letter, square) => {
    const { x, y } = corner(square);
    const shade = (square + Math.floor(square / 8)) % 2;
    const fill = (step.squares?.includes(square) ? ["#c4b95e", "#f0de8a"] : ["#7f9fae", "#e6e9df"])[shade];
    const label = (text, dx, dy) => shape("text", { x: x + dx, y: y + dy, "font-size": 18, fill: "#2b3640" }, text);
    const piece = `#${letter === letter.toUpperCase() ? "w" : "b"}${letter.toUpperCase()}`;
    return [
      shape("rect", { x, y, width: 100, height: 100, fill, "shape-rendering": "crispEdges" }),
      x === 0 && label(1 + Math.floor(square / 8), 3, 18),
      y === 700 && label("abcdefgh"[square % 8], 87, 95),
      letter !== "." && shape("use", { href: piece, x, y }),
    ];
  });
  byId("squares").replaceChildren(...[...drawn, step.better && arrow(step.better[0].squares)].filter(Boolean));
}

function drawGraph() {
  const plies = view.game.plies;
  const x = (played) => (played * GRAPH.width) / Math.max(plies.length, 1);
  let chances = plies[0]?.chances ?? 50;
  const heights = [{}, ...plies].map((ply) => GRAPH.height * (1 - (chances = ply.chances ?? chances) / 100));
  const points = `0,${GRAPH.height} ${heights.map((y, played) => `${x(played)},${y}`).join(" ")} ${GRAPH.width},${GRAPH.height}`;
  const dot = (ply, index) => shape("circle", { class: ply.mark, cx: x(index + 1), cy: heights[index + 1], r: 4.5 });
  byId("graph").replaceChildren(
    shape("polygon", { points, fill: "#e6e9df" }),
    shape("path", { d: `M0 ${GRAPH.height / 2}H${GRAPH.width}`, stroke: "#7f9fae" }),
    shape("path", { d: `M${x(view.played)} 0V${GRAPH.height}`, stroke: "#d99a1e", "stroke-width": 2 }),
    ...plies.flatMap((ply, index) => (ply.better ? dot(ply, index) : [])),
  );
}

function moveButton(text, className, isCurrent, onclick) {
  return element("button", { className: `move ${className}`, ariaCurrent: isCurrent ? "true" : null, onclick }, text);
}

function sideLine(title, steps) {
  const button = (step, index) => {
    const number = index === 0 || !step.number.endsWith("...") ? `${step.number} ` : "";
    return moveButton(number + step.san, "", step === view.detour, () => go(view.played, step));
  };
  return element("p", {}, title, ...steps.map(button));
}

function drawNote(ply) {
  const heading = ply.san ? `${ply.number} ${ply.san}${SIGNS[ply.mark] ?? ""}  ${ply.score ? `(${ply.score})` : ""}` : "Start";
  const parts = [
    element("p", {}, element("strong", {}, heading), " ", element("span", { className: ply.mark ?? "" }, ply.note ?? "")),
    ply.refutation?.length > 1 && sideLine("Then:", ply.refutation),
    ply.better && sideLine("Better:", ply.better),
    ply.comment && element("p", {}, element("em", {}, ply.comment)),
  ];
  byId("note").replaceChildren(...parts.filter(Boolean));
}

function drawMoves() {
  const cells = view.game.plies.flatMap((ply, index) => {
    const isBlack = ply.number.endsWith("...");
    return [
      (!isBlack || index === 0) && element("span", { className: "number" }, `${parseInt(ply.number)}.`),
      isBlack && index === 0 && element("span", {}),
      moveButton(ply.san + (SIGNS[ply.mark] ?? ""), ply.mark ?? "", false, () => go(index + 1)),
    ];
  });
  byId("moves").replaceChildren(...cells.filter(Boolean));
}

function markCurrentMove() {
  const list = byId("moves");
  const buttons = [...list.querySelectorAll("button")];
  buttons.forEach((button, index) => (button.ariaCurrent = index + 1 === view.played ? "true" : null));
  list.scrollTop = (buttons[view.played - 1]?.offsetTop ?? 0) - list.clientHeight / 2;
}

function drawTable(id, figures) {
  const row = (cell, texts) => element("tr", {}, ...texts.map((text) => element(cell, {}, text)));
  const cells = (it) => [it.name, `${it.accuracy.toFixed(1)}%`, Math.round(it.average_loss), it.inaccuracies, it.mistakes, it.blunders];
  byId(id).replaceChildren(row("th", ["Player", "Accuracy", "Avg loss", "?!", "?", "??"]));
  figures.forEach((it) => byId(id).append(row("td", cells(it))));
}

function go(played, detour = null) {
  if (!view.game?.plies) return;
  Object.assign(view, { played: Math.max(0, Math.min(played, view.game.plies.length)), detour });
  const ply = view.game.plies[view.played - 1] ?? view.game.start;
  drawBoard(detour ?? ply);
  drawGraph();
  drawNote(ply);
  markCurrentMove();
}

function open(game) {
  view.game = game;
  byId("game").hidden = !game?.plies;
  byId("details").textContent = game?.plies ? game.details : "There is no readable game here.";
  if (!game?.plies) return;
  drawMoves();
  drawTable("players", game.players);
  go(0);
}

const actions = {
  first: () => go(0),
  back: () => go(view.played - 1),
  forward: () => go(view.played + 1),
  last: () => go(Infinity),
  error: () => go(view.game.plies.findIndex((ply, index) => index >= view.played && ply.better) + 1 || view.played),
  flip: () => {
    view.isFlipped = !view.isFlipped;
    go(view.played, view.detour);
  },
};
const keys = { Home: "first", ArrowLeft: "back", ArrowRight: "forward", End: "last", e: "error", f: "flip" };

Object.entries(actions).forEach(([id, action]) => (byId(id).onclick = action));
document.onkeydown = (event) => {
  if (!keys[event.key] || !view.game?.plies || event.ctrlKey || event.altKey || event.metaKey) return;
  event.preventDefault();
  actions[keys[event.key]]();
};
byId("graph").onclick = (event) => {
  const box = byId("graph").getBoundingClientRect();
  go(Math.round(((event.clientX - box.left) / box.width) * view.game.plies.length));
};
byId("games").onchange = (event) => open(games[event.target.selectedIndex]);
games.forEach((game) => byId("games").append(element("option", {}, game.title)));
byId("overall").hidden = games.length < 2;
drawTable("summary", players);
open(games[0]);
