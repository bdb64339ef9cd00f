// The shapes that the modules share, with each other and with Python. Only tsc reads this file.
// JSON has no infinity, so a number that may be infinite is null then.

/** A point of the plane: of the data, or of the screen. */
type Vec = number[];
/** The lower and the upper corner of a rectangle of the data. */
type View = Vec[];
type Curves = Vec[][];

type Point = { x: Vec; y: number; weight: number };
type Kernel = { name: string; gamma?: number; degree?: number; coef0?: number };

/** The problem. It is never changed in place, so undo need only keep the old ones. */
interface Scene {
  points: Point[];
  C: number | null;
  A: Vec[] | null;
  kernel: Kernel;
  bias: boolean;
  classes: string[];
  columns: string[];
}

interface Opening {
  version: number;
  scene: Scene;
  presets: { title: string; scene: Scene }[];
  givenKernel: string | null;
  mostPoints: number;
  mostBytes: number;
}

/** What to solve, and where it will be drawn. `features` is the shape of a second pane. */
interface Question {
  scene: Scene;
  view: View;
  features?: number;
  line?: Vec[];
  step?: number;
}

interface Numbers {
  primal: number | null;
  halfNorm: number;
  loss: number | null;
  sumAlpha: number | null;
  dual: number | null;
  gap: number | null;
  margin: number | null;
  w: number[] | null;
  z: Vec | null;
  b: number;
  bInterval: number[];
  yf: number[];
  xi: number[];
  alpha: number[] | null;
  mu: (number | null)[] | null;
  kinds: string[] | null;
}

interface Drawing {
  boundary: Curves;
  margins: Curves;
  negative: Curves;
  positive: Curves;
  slab: Curves;
  biases: Curves;
  slacks: Curves;
  ball: Vec[] | null;
}

/** A decision function, with a drawing for each pane. */
type Fit = { numbers: Numbers; drawings: Drawing[] };
/** SMO: the dual value after each step from 0 on, and the rows that this step changed. */
type Run = { step: number; history: number[]; pair: number[]; converged: boolean };

/** `rival` is the user's line, or a step of SMO. `basis` holds the second pane's axes as columns. */
interface Answer {
  sentence?: string;
  warning?: string;
  remark?: string;
  panes?: { view: View; points: Vec[] }[];
  rank?: number;
  basis?: Vec[] | null;
  optimum?: Fit;
  rival?: Fit;
  run?: Run;
  witness?: number[];
}

/** An answer is only ever drawn with the question that it answers. */
type Solved = { question: Question; answer: Answer };

interface State {
  scene: Scene;
  /** The part of the plane that must be in view. */
  frame: View;
  mode: string;
  /** The class that a new point gets. */
  adding: number;
  /** A point's row, or a handle of the user's line. */
  selected: { kind: "point" | "handle"; index: number } | null;
  /** Two handles on the user's line, and one on its margin f = +1. */
  line: Vec[] | null;
  reveal: boolean;
  step: number;
  /** A sentence about the last action, which the next edit clears. */
  notice: string;
  /** Why Python is out of reach, if it is. */
  lost: string;
}

/** A rectangle of the screen that shows a view. */
type Pane = { left: number; top: number; width: number; height: number; view: View };
type Layout = { width: number; height: number; em: number; legendRows: number; panes: Pane[] };

/** All that is drawn. `fit` is the rival if there is one, and else the optimum. */
interface Shown {
  state: State;
  layout: Layout;
  solved: Solved | null;
  fit: Fit | undefined;
  breakpoints: number[] | null;
}

/** What the page and the widget each provide. */
interface Host {
  files: Record<string, string>;
  ask(message: object): Promise<any>;
  kept?: unknown;
  keep(kept: { version: number; scene: Scene }): void;
  isDark(): boolean;
  /** Why Python is out of reach, or "" if it is not. */
  lost(): string | Promise<string>;
}

type Gesture = { drag?: (to: Vec) => void; click?: () => void };

/** An element that is yet to be made. */
type Sketch = { tag: string; attributes: Attributes; children: Child[] };
type Attributes = Record<string, string | number>;
type Child = Sketch | string | false | null | undefined | Child[];
