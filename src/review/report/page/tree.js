// A game as a tree of positions.

/** @param {string[]} board @param {Step} step */
function boardAfter(board, step) {
  const letters = [...board];
  for (const [square, letter] of step.changes) letters[square] = letter;
  return letters;
}

/** @param {Game} game */
function buildTree(game) {
  /** @type {Map<string, TreeNode>} */
  const nodes = new Map();

  /** @param {DataLine} line @param {TreeNode} start @param {string} prefix @param {Partial<TreeNode>} [place] @returns {TreeLine} */
  function addLine(line, start, prefix, place) {
    let parent = start;
    const made = line.plies.map(({ variations, reply, better, ...step }, index) => {
      /** @type {TreeNode} */
      const node = { ...step, id: prefix + (index + 1), parent, board: boardAfter(parent.board, step) };
      Object.assign(node, place ?? { main: node, ply: index + 1 });
      nodes.set(node.id, node);
      if (index > 0) parent.next = node;
      addSideLines(node, { variations, reply, better });
      parent = node;
      return node;
    });
    return { comment: line.comment, nodes: made };
  }

  /** @param {TreeNode} node @param {Branches<DataLine>} branches */
  function addSideLines(node, { variations, reply, better }) {
    /** @type {(line: DataLine, start: TreeNode, name: string | number, title: string) => TreeLine} */
    const add = (line, start, name, title) => addLine(line, start, `${node.id}-${name}-`, { main: node.main, title });
    node.variations = (variations ?? []).map((line, index) => add(line, node.parent, index + 1, "a variation"));
    if (reply) node.reply = add(reply, node, "reply", "the line after the error");
    if (!better) return;
    /** @type {(name: string, more: Partial<TreeNode>) => TreeNode} */
    const before = (name, more) => {
      const made = {
        id: `${node.id}-${name}`,
        parent: node,
        main: node,
        board: node.parent.board,
        isBefore: true,
        ...more,
      };
      nodes.set(made.id, made);
      return made;
    };
    if (node.tries) node.retry = before("try", { isRetry: true });
    node.answer = before("better", { title: "the better line", isAnswer: true });
    node.better = addLine(better, node.answer, `${node.answer.id}-`, {
      main: node,
      title: node.answer.title,
      isAnswer: true,
    });
    node.answer.next = node.better.nodes[0];
  }

  /** @type {TreeNode} */
  const root = { id: "0", ply: 0, board: [...game.board], comment: game.line.comment, chances: game.chances };
  root.main = root;
  nodes.set(root.id, root);
  const mainLine = [root, ...addLine(game.line, root, "").nodes];
  root.next = mainLine[1];
  return { nodes, mainLine };
}

/** @param {TreeNode} step */
const isBlack = (step) => step.number.endsWith("...");
