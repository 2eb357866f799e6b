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
  const retry = action("Try again", actions.retry);
  return [
    !isShown && element("p", {}, retry, action("Show the answer", actions.answer)),
    error.reply && element("p", {}, "Reply:", ...lineParts(error.reply)),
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
  const heading = main.san ? `${numbered(main)}${main.score ? ` (${main.score})` : ""}` : "Start";
  fill("note", [
    node.title && element("p", { className: "status" }, `In ${node.title} `, action("Back to the game", actions.leave)),
    element(
      "p",
      {},
      element("strong", {}, heading),
      " ",
      element("span", { className: main.mark ?? "" }, main.verdict),
    ),
    ...(main.better ? errorParts(main) : []),
    node.comment && element("p", {}, element("em", {}, node.comment)),
  ]);
}

function drawMoves() {
  /** @param {Part[]} parts */
  const aside = (parts) => parts.some(Boolean) && element("div", { className: "aside" }, ...parts);
  const cells = view.mainLine.slice(1).flatMap((node) => {
    const startsRow = !isBlack(node) || node.ply === 1 || node.parent.comment || node.parent.variations.length > 0;
    const button = moveButton(node, moveText(node));
    button.classList.toggle("black", isBlack(node));
    if (node.clock) button.append(element("span", { className: "clock-small" }, node.clock));
    return [
      startsRow && element("span", { className: "number" }, `${parseInt(node.number, 10)}.`),
      button,
      aside([commentText(node.comment)]),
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
    );
  fill("errors", errors().length > 0 ? errors().map(item) : [element("li", {}, "None.")]);
}

/** @param {Table} table */
function table({ head, rows }) {
  const heads = head.map((title) => element("th", { title }, SHORT_HEADS[title] ?? title));
  const body = rows.map((row) => element("tr", {}, ...row.map((text) => element("td", {}, text))));
  return element("div", { className: "scroller" }, element("table", {}, element("tr", {}, ...heads), ...body));
}

/** @param {Source} source */
const sourceText = (source) => `${source.file ? `${source.file} ` : ""}${source.game}`;

/** @param {Lesson} lesson */
function lesson({ title, advice, examples }) {
  /** @param {Lesson["examples"][0]} it */
  const example = (it) => {
    const game = games.find(({ source }) => source.file === it.file && source.game === it.game);
    const text = `Game ${sourceText(it)}, ${it.move}`;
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

// The game on the board stays in the picker, whatever is searched for.
function drawPicker() {
  const words = control("search").value.toLowerCase().split(/\s+/);
  /** @param {Game} game */
  const fits = (game) =>
    words.every((word) => [game.title, game.details, game.opening].join(" ").toLowerCase().includes(word));
  /** @param {Game} game @param {number} value */
  const option = (game, value) =>
    (game === view.game || fits(game)) &&
    element("option", { value: String(value) }, `${sourceText(game.source)}. ${game.title}`);
  fill("games", games.map(option));
  control("games").value = String(games.indexOf(view.game));
}
