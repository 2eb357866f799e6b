// A game as a tree of positions. A node is a step of the data, with:
//   id      its name in the address: the ply, then for each side line its name and a step in it
//   board   a letter or a dot for each square
//   parent, next   where the arrow keys lead
//   main    the node of the game's own line that it belongs to
//   title   what its line is called, if that is not the game's own

function boardAfter(board, step) {
  const letters = [...board];
  step.changes.forEach(([square, letter]) => (letters[square] = letter));
  return letters;
}

function buildTree(game) {
  const nodes = new Map();

  function addLine(line, start, prefix, place) {
    let parent = start;
    const made = line.plies.map((step, index) => {
      const node = { ...step, id: prefix + (index + 1), parent, board: boardAfter(parent.board, step) };
      Object.assign(node, place ?? { main: node, ply: index + 1 });
      nodes.set(node.id, node);
      if (index > 0) parent.next = node;
      addSideLines(node);
      return (parent = node);
    });
    return { comment: line.comment, nodes: made };
  }

  function addSideLines(node) {
    const add = (line, start, name, title) => addLine(line, start, `${node.id}-${name}-`, { main: node.main, title });
    node.variations = (node.variations ?? []).map((line, index) => add(line, node.parent, index + 1, "a variation"));
    if (node.reply) node.reply = add(node.reply, node, "reply", "the line after the error");
    if (!node.better) return;
    // The position before the error is a node of its own: once to try again, once to show the answer.
    const before = (name, more) => {
      const made = { id: `${node.id}-${name}`, parent: node, main: node, board: node.parent.board, isBefore: true, ...more };
      nodes.set(made.id, made);
      return made;
    };
    node.retry = before("try", { isRetry: true });
    node.answer = before("better", { title: "the better line", isAnswer: true });
    node.better = addLine(node.better, node.answer, `${node.answer.id}-`, { main: node, title: node.answer.title, isAnswer: true });
    node.answer.next = node.better.nodes[0];
  }

  const root = { id: "0", ply: 0, board: [...game.board], comment: game.line.comment, chances: game.chances };
  root.main = root;
  nodes.set(root.id, root);
  const mainLine = [root, ...addLine(game.line, root, "").nodes];
  root.next = mainLine[1];
  return { nodes, mainLine };
}

const isBlack = (step) => step.number.endsWith("...");

