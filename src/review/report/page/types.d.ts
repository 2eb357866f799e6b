// The data that mod.rs writes, and the tree that tree.js makes of it.

interface Step {
  number: string;
  san: string;
  glyphs: string;
  /** The move's origin and target. */
  squares: number[];
  /** Each square that changes, with its new letter. */
  changes: [number, string][];
  comment: string;
  clock: string;
  chances: number;
  score: string;
  mark: string;
  verdict: string;
  arrows: Drawing[];
  rings: Drawing[];
  /** Of an error: the points of winning chances that it lost. */
  loss: number;
  /** Of an error of the player's: every legal move in its place. */
  tries: Step[];
  isGood: boolean;
  /** Of castling: the rook's square. */
  rook: number;
}

/** What the game's annotator has drawn on the board. */
interface Drawing {
  colour: string;
  squares: number[];
}

/** The lines that begin at a step. */
interface Branches<Line> {
  variations: Line[];
  reply: Line;
  better: Line;
}

interface DataLine {
  comment: string;
  plies: (Step & Branches<DataLine>)[];
}

interface TreeLine {
  comment: string;
  nodes: TreeNode[];
}

interface TreeNode extends Partial<Step & Branches<TreeLine>> {
  /** Its name in the address: the ply, then for each side line its name and a step in it. */
  id: string;
  /** A letter or a dot for each square. */
  board: string[];
  /** Where the arrow keys lead. */
  parent?: TreeNode;
  next?: TreeNode;
  /** The node of the game's own line that it belongs to. */
  main?: TreeNode;
  ply?: number;
  /** What its line is called, if that is not the game's own. */
  title?: string;
  /** The position before an error is a node of its own, to try again and to show the answer. */
  retry?: TreeNode;
  answer?: TreeNode;
  isBefore?: boolean;
  isRetry?: boolean;
  isAnswer?: boolean;
  isRevealed?: boolean;
}

interface Table {
  head: string[];
  rows: string[][];
}

interface Lesson {
  title: string;
  advice: string;
  examples: { game: number; move: string; ply: number; note: string }[];
}

interface Game {
  /** Its number, after its file's name if there are several. */
  label: string;
  title: string;
  details: string;
  opening: string;
  names: string[];
  isFlipped: boolean;
  players: Table;
  board: string;
  chances: number;
  /** Missing if the game could not be read. */
  line?: DataLine;
}

interface View {
  game: Game;
  nodes: Map<string, TreeNode>;
  mainLine: TreeNode[];
  node: TreeNode;
  isFlipped: boolean;
  /** While an error is tried again: the square of the piece in hand. */
  picked: number;
  /** The promotions to choose from. */
  choices: Step[];
  /** The last move tried. */
  attempt: Step;
}

/** What an element is filled with. Whatever is false is left out. */
type Part = Node | string | false;
