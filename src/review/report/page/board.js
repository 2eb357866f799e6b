// The board, the names beside it, and the graph.

const GRAPH = { width: 600, height: 90 };
/** @type {Record<string, string>} */
const INKS = { G: "#1f8a4c", R: "#cf3a2d", B: "#2a6fc9", Y: "#d99a1e" };
/** @param {string} id */
const byId = (id) => document.getElementById(id);
/** @param {string} id */
const control = (id) => /** @type {HTMLInputElement} */ (byId(id));
/** @param {Part[]} parts */
const present = (parts) => /** @type {(Node | string)[]} */ (parts.filter(Boolean));

/**
 * @template {keyof HTMLElementTagNameMap} Name
 * @param {Name} name @param {Partial<HTMLElementTagNameMap[Name]>} properties @param {Part[]} children
 */
function element(name, properties, ...children) {
  const made = Object.assign(document.createElement(name), properties);
  made.append(...present(children));
  return made;
}

/** @param {string} name @param {Record<string, string | number>} attributes @param {string[]} children */
function shape(name, attributes, ...children) {
  const made = document.createElementNS(byId("board").namespaceURI, name);
  for (const [key, value] of Object.entries(attributes)) made.setAttribute(key, String(value));
  made.append(...children);
  return made;
}

/** @param {string} id @param {Part[]} children */
function fill(id, children) {
  byId(id).replaceChildren(...present(children));
}

/** @param {number} square */
function corner(square) {
  const [file, rank] = [square % 8, Math.floor(square / 8)];
  return view.isFlipped ? { x: 700 - 100 * file, y: 100 * rank } : { x: 100 * file, y: 700 - 100 * rank };
}

/** @param {PointerEvent} event */
function squareUnder(event) {
  const box = byId("board").getBoundingClientRect();
  const [x, y] = [event.clientX - box.left, event.clientY - box.top].map(
    (it) => 100 * Math.floor((8 * it) / box.width),
  );
  return [...Array(64).keys()].find((square) => corner(square).x === x && corner(square).y === y);
}

/** @param {{ squares?: number[] }} step @param {string} kind @param {string} colour */
function arrow(step, kind, colour) {
  const [from, to] = step.squares.map(corner);
  const angle = (Math.atan2(to.y - from.y, to.x - from.x) * 180) / Math.PI;
  const d = `M24-9H${Math.hypot(to.x - from.x, to.y - from.y) - 48}v-15l38 24l-38 24v-15H24Z`;
  const transform = `translate(${from.x + 50} ${from.y + 50}) rotate(${angle})`;
  return shape("path", { class: `arrow ${kind}`, d, transform, fill: colour, opacity: 0.8 });
}

// An arrow is always a move in the position that is shown.
/** @param {TreeNode} node */
function arrowOf(node) {
  if (node.isBefore) return node.isAnswer && arrow(node.next, "better", INKS.G);
  return node.reply && arrow(node.reply.nodes[0], "reply", INKS.R);
}

/** @param {TreeNode} node */
function drawings({ arrows = [], rings = [] }) {
  /** @param {Drawing} it */
  const ring = ({ colour, squares }) => {
    const { x, y } = corner(squares[0]);
    const stroke = INKS[colour] ?? INKS.G;
    return shape("circle", { class: "ring", cx: x + 50, cy: y + 50, r: 45, fill: "none", stroke, "stroke-width": 7 });
  };
  return [...rings.map(ring), ...arrows.map((it) => arrow(it, "drawn", INKS[it.colour] ?? INKS.G))];
}

function drawBoard() {
  const { node, attempt, picked } = view;
  const board = attempt?.isGood ? boardAfter(node.board, attempt) : node.board;
  const lit = picked === null ? (attempt ?? (node.isBefore ? node.main.parent : node)).squares : [picked];
  const goals =
    picked === null ? [] : node.main.tries.filter((it) => it.squares[0] === picked).map((it) => it.squares[1]);
  const drawn = board.flatMap((letter, square) => {
    const { x, y } = corner(square);
    const shade = (square + Math.floor(square / 8)) % 2;
    const fill = (lit?.includes(square) ? ["#c4b95e", "#f0de8a"] : ["#7f9fae", "#e6e9df"])[shade];
    /** @param {string} text @param {number} dx @param {number} dy */
    const label = (text, dx, dy) => shape("text", { x: x + dx, y: y + dy, "font-size": 18, fill: "#2b3640" }, text);
    const piece = `#${letter === letter.toUpperCase() ? "w" : "b"}${letter.toUpperCase()}`;
    return [
      shape("rect", { x, y, width: 100, height: 100, fill, "shape-rendering": "crispEdges" }),
      x === 0 && label("12345678"[Math.floor(square / 8)], 3, 18),
      y === 700 && label("abcdefgh"[square % 8], 87, 95),
      letter !== "." && shape("use", { href: piece, x, y }),
      goals.includes(square) && shape("circle", { cx: x + 50, cy: y + 50, r: 14, fill: "#7a4fb5", opacity: 0.7 }),
    ];
  });
  fill("squares", [...drawn, ...drawings(node), arrowOf(node)]);
}

function drawNames() {
  const played = view.mainLine.slice(1, view.node.main.ply + (view.node.isBefore ? 0 : 1));
  (view.isFlipped ? ["far", "near"] : ["near", "far"]).forEach((id, side) => {
    const clock = played.findLast((step) => step.clock && isBlack(step) === (side === 1))?.clock;
    fill(id, [element("span", {}, view.game.names[side]), element("span", { className: "clock" }, clock)]);
  });
}

function drawGraph() {
  /** @param {number} ply */
  const x = (ply) => (ply * GRAPH.width) / Math.max(view.mainLine.length - 1, 1);
  let chances = 50;
  const heights = view.mainLine.map((node) => {
    chances = node.chances ?? chances;
    return GRAPH.height * (1 - chances / 100);
  });
  const edge = `${GRAPH.width},${heights.at(-1)} ${GRAPH.width},${GRAPH.height}`;
  const points = `0,${GRAPH.height} ${heights.map((y, ply) => `${x(ply)},${y}`).join(" ")} ${edge}`;
  /** @param {TreeNode} node */
  const dot = (node) =>
    shape("circle", { class: node.mark, cx: x(node.ply), cy: heights[node.ply], r: 4.5, stroke: "#fff" });
  fill("graph", [
    shape("polygon", { points, fill: "#e6e9df" }),
    shape("path", { d: `M0 ${GRAPH.height / 2}H${GRAPH.width}`, stroke: "#7f9fae" }),
    shape("path", { d: `M${x(view.node.main.ply)} 0V${GRAPH.height}`, stroke: "#d99a1e", "stroke-width": 2 }),
    ...errors().map(dot),
  ]);
}
