// The note, the moves, and the lists and tables below them.

/** @type {Record<string, string>} */
const SIGNS = { only_move: "!", inaccuracy: "?!", mistake: "?", blunder: "??" };
/** @type {Record<string, string>} */
const SHORT_HEADS = { Inaccuracies: "?!", Mistakes: "?", Blunders: "??" };

// The game's own glyph comes before the review's.
/** @param {TreeNode} node */
function moveText(node) {
  const glyphs = node.glyphs ?? "";
  return node.san + (/^[!?]/.test(glyphs) ? "" : (SIGNS[node.mark] ?? "")) + glyphs;
}

/** @param {TreeNode} node */
const numbered = (node) => `${node.number} ${moveText(node)}`;
/** @param {string} text */
const commentText = (text) => text && element("span", { className: "comment" }, ` ${text} `);
/** @param {TreeNode} error */
const lossText = (error) => element("span", { className: "loss" }, ` Costs ${error.loss} points.`);
// An engine's score, depth and time, as matches write them.
/** @param {TreeNode} node */
const scoreComment = (node) => node.comment?.match(/^(book$|[-+]?[M#]?-?[\d.]+\/\d+)(?=( [\d.]+m?s)?$)/)?.[0];
/** @param {TreeNode} node */
const prose = (node) => !scoreComment(node) && node.comment;
/** @param {string} text @param {() => void} onclick */
const action = (text, onclick) => element("button", { className: "action", type: "button", onclick }, text);

/** @param {TreeNode} node @param {string} text */
function moveButton(node, text, onclick = () => go(node)) {
  const button = element("button", { className: `move ${node.mark ?? ""}`, onclick }, text);
  button.dataset.node = node.id;
  return button;
}

/** @param {TreeLine} line @returns {Part[]} */
function lineParts(line) {
  const parts = line.nodes.flatMap((node, index) => {
    const previous = line.nodes[index - 1];
    const needsNumber = !isBlack(node) || !previous || previous.comment || previous.variations.length > 0;
    return [
      moveButton(node, needsNumber ? numbered(node) : moveText(node)),
      commentText(node.comment),
      ...node.variations.flatMap((inner) => ["(", ...lineParts(inner), ")"]),
    ];
  });
  return [commentText(line.comment), ...parts];
}

/** @param {TreeNode} error */
function errorParts(error) {
  const isShown = control("answers").checked || error.isRevealed;
  const retry = error.retry && action("Try again", actions.retry);
  return [
    !isShown && element("p", {}, retry, action("Show the answer", actions.answer)),
    error.reply &&
      element("p", {}, view.node === error ? "Reply:" : `Reply to ${error.san}:`, ...lineParts(error.reply)),
    isShown && element("p", {}, moveButton(error.answer, "Better:"), ...lineParts(error.better)),
    isShown && retry,
  ];
}

/** @param {TreeNode} error */
function retryParts(error) {
  const { attempt, choices } = view;
  const best = error.better.nodes[0].san;
  let status = `${isBlack(error) ? "Black" : "White"} to move. Find a better move than ${error.san}.`;
  if (attempt?.isGood)
    status = attempt.san === best ? `Yes, ${best} is best.` : `Yes, ${attempt.san} is as good as ${best}.`;
  else if (attempt?.san === error.san) status = `${error.san} is the move of the game. Try another.`;
  else if (attempt) status = `There is better than ${attempt.san}. Try another.`;
  const typed = element("input", { placeholder: "or type it", ariaLabel: "Your move", autocapitalize: "off" });
  /** @param {Event} event */
  const onsubmit = (event) => {
    event.preventDefault();
    tryTyped(typed);
  };
  typed.oninput = () => typed.setCustomValidity("");
  return [
    element("p", { className: "status" }, status),
    element("p", {}, ...choices.map((step) => action(step.san, () => tryMoves([step])))),
    !attempt?.isGood && element("form", { onsubmit }, typed, " "),
    action(attempt?.isGood ? "Show the line" : "Show the answer", actions.answer),
    action("Back to the game", actions.leave),
  ];
}

function drawNote() {
  const { node } = view;
  const { main } = node;
  if (node.isRetry) return fill("note", retryParts(main));
  const shown = node.san ? node : main;
  const heading = shown.san ? `${numbered(shown)}${shown.score ? ` (${shown.score})` : ""}` : "Start";
  const title = node.isBefore ? `Instead of ${heading}` : heading;
  const verdict = shown === main && element("span", { className: main.mark ?? "" }, main.verdict);
  const isOfError = main.better && node.title !== "a variation";
  fill("note", [
    element("p", {}, element("strong", {}, title), " ", verdict, verdict && main.loss && lossText(main)),
    node.comment && element("p", {}, element("em", {}, node.comment)),
    ...(isOfError ? errorParts(main) : []),
    node.title && element("p", { className: "status" }, `In ${node.title} `, action("Back to the game", actions.leave)),
  ]);
}

function drawMoves() {
  /** @param {Part[]} parts */
  const aside = (parts) => parts.some(Boolean) && element("div", { className: "aside" }, ...parts);
  const cells = view.mainLine.slice(1).flatMap((node) => {
    const startsRow = !isBlack(node) || node.ply === 1 || prose(node.parent) || node.parent.variations.length > 0;
    const button = moveButton(node, moveText(node));
    button.classList.toggle("black", isBlack(node));
    const small = scoreComment(node) ?? node.clock;
    if (small) button.append(element("span", { className: "clock-small" }, small));
    return [
      startsRow && element("span", { className: "number" }, `${parseInt(node.number, 10)}.`),
      button,
      aside([commentText(prose(node))]),
      ...node.variations.map((line) => aside(lineParts(line))),
    ];
  });
  fill("moves", [aside([commentText(view.mainLine[0].comment)]), ...cells]);
}

// A list scrolls only as far as it must, so that a move stays under the pointer that chose it.
function markCurrentMove() {
  for (const list of [byId("moves"), byId("note")]) {
    const buttons = [...list.querySelectorAll("button")];
    /** @param {TreeNode} node */
    const buttonOf = (node) => buttons.find((button) => button.dataset.node === node.id);
    const current = buttonOf(view.node) ?? buttonOf(view.node.main);
    for (const button of buttons) button.ariaCurrent = button === current ? "true" : null;
    if (!current) {
      list.scrollTop = 0;
      continue;
    }
    const [inner, outer] = [current, list].map((it) => it.getBoundingClientRect());
    list.scrollTop += Math.min(inner.top - outer.top, 0) + Math.max(inner.bottom - outer.bottom, 0);
  }
}

function drawErrors() {
  /** @param {TreeNode} node */
  const item = (node) =>
    element(
      "li",
      {},
      moveButton(node, numbered(node), () => jump(view.game, node.id)),
      " ",
      node.verdict,
      node.loss && lossText(node),
    );
  fill("errors", errors().length > 0 ? errors().map(item) : [element("li", {}, "None.")]);
}

/** @param {Table} table */
function table({ head, rows }) {
  const heads = head.map((title) => element("th", { title }, SHORT_HEADS[title] ?? title));
  const body = rows.map((row) => element("tr", {}, ...row.map((text) => element("td", {}, text))));
  return element("div", { className: "scroller" }, element("table", {}, element("tr", {}, ...heads), ...body));
}

/** @param {Lesson} lesson */
function lesson({ title, advice, examples }) {
  /** @param {Lesson["examples"][0]} it */
  const example = (it) => {
    const game = games[it.game];
    const text = `Game ${game.label}, ${it.move}`;
    return element(
      "li",
      {},
      action(text, () => jump(game, String(it.ply))),
      it.note,
    );
  };
  return element(
    "li",
    {},
    element("strong", {}, title),
    element("p", {}, advice),
    element("ul", {}, ...examples.map(example)),
  );
}

/** @param {Game} game */
const gameText = (game) => `${game.label}. ${game.title}`;
/** @param {Game} game @param {number} index */
const option = (game, index) => element("option", { value: String(index) }, gameText(game));

function drawResults() {
  const words = control("search").value.toLowerCase().split(/\s+/).filter(Boolean);
  /** @param {Game} game */
  const fits = (game) =>
    words.every((word) => ` ${game.title} ${game.details} ${game.opening}`.toLowerCase().includes(` ${word}`));
  /** @param {Game} game */
  const open = (game) => {
    control("search").value = "";
    drawResults();
    jump(game, "0");
  };
  const found = games.filter(fits).map((game) => action(gameText(game), () => open(game)));
  byId("results").hidden = words.length === 0;
  fill("results", found.length > 0 ? found : ["No game fits."]);
}
