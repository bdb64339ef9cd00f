// The formulation, primal against dual, and the weights.

import { draw, find, h } from "./dom.js";
import { digitsFor, listed, maths, number } from "./format.js";
import { dot, midpoint, minus } from "./vectors.js";
import { frameOf } from "./view.js";

const WAITING = ["", "Waiting for Python…", "What is dimmed is out of date."];
const LOST = ["", "Python is out of reach", "Nothing more can be solved."];
const CUT_SHORT = "The page follows SMO no further. Lower C, or run cvxsvm.smo in Python.";
// The most entries of w that there is room for.
const LISTED = 8;
// As a share of the optimum, an excess that may be only rounding.
const ROUNDING = 1e-9;
// Best biases that are nearer than this are one, and have no band in the picture.
const ONE_BIAS = 2e-9;

/** @type {(root: Element, shown: Shown, stale: boolean) => void} */
export function showReadout(root, { state, solved, fit }, stale) {
  draw(find(root, "#formulation"), formulation(state, fit?.numbers));
  const [look, headline, detail] = state.lost ? LOST : stale || !solved ? WAITING : verdict(solved);
  draw(
    find(root, "#verdict"),
    h("b", { class: look }, headline),
    h("span", { class: "quiet" }, detail),
  );
  draw(find(root, "#weights"), solved && fit && weights(solved.question, fit.numbers));
}

/** @type {(state: State, numbers?: Numbers) => Child} */
function formulation({ scene: { points, C, A, kernel, bias }, mode }, numbers) {
  const linear = kernel.name === "linear";
  const s = points.some(({ weight }) => weight !== 1) ? "sᵢ" : "";
  const input = A ? "Axᵢ" : "xᵢ";
  const phi = linear ? input : `φ(${input})`;
  const inZ = linear && A && mode === "map";
  const score = `${inZ ? "zᵀxᵢ" : `wᵀ${phi}`}${bias ? " + b" : ""}`;
  const norm = inZ ? "½ zᵀ(AᵀA)†z" : "½‖w‖²";
  const slack = C === null ? "" : " − ξᵢ, ξᵢ ≥ 0";
  const box = C === null ? "αᵢ ≥ 0" : `0 ≤ αᵢ ≤ C${s}`;
  const { halfNorm = 0, loss = null, sumAlpha = null } = numbers ?? {};
  const half = number(halfNorm);
  return [
    problem(
      `min ${norm}${C === null ? "" : ` + C Σ ${s}ξᵢ`}`,
      `yᵢ(${score}) ≥ 1${slack}${inZ ? ", z ∈ col(Aᵀ)" : ""}`,
      numbers && (loss === null ? half : `${half} + ${number(loss)}`),
    ),
    problem(
      `max Σ αᵢ − ${linear ? `½‖Σ αᵢyᵢ${phi}‖²` : "½ ΣΣ αᵢαⱼyᵢyⱼKᵢⱼ"}`,
      `${box}${bias ? ", Σ αᵢyᵢ = 0" : ""}`,
      sumAlpha !== null && `${number(sumAlpha)} − ${half}`,
    ),
  ];
}

/** @type {(objective: string, constraints: string, terms: Child) => Child} */
const problem = (objective, constraints, terms) => [
  h("span", { class: "maths" }, maths(objective)),
  h("span", { class: "answer terms" }, terms),
  h("span", { class: "maths constraints" }, "with ", maths(constraints)),
];

/**
 * A look, a headline and a detail. Only the certified optimum is given an equals sign.
 * @param {Solved} solved
 */
function verdict({ question, answer: { optimum, rival, run, witness, warning } }) {
  if (witness && rival)
    return ["", "Your line is not feasible", "No line is, as no hard margin exists. Lower C."];
  if (witness) return ["", "No hard margin exists", whyNotSeparable(question.scene)];
  if (!optimum) return ["", "Not solved", ""];
  const { primal, dual, gap } = (rival ?? optimum).numbers;
  if (run) {
    const last = run.history.length - 1;
    const end = run.converged ? "SMO stops, within its tolerance." : CUT_SHORT;
    const detail = `Step ${run.step} of ${last}. ${run.step < last ? "Not yet optimal." : end}`;
    const missed = rival ? missedMargin(question.scene, rival.numbers) : "";
    return ["", `primal ${number(primal, 5)} ≥ dual ${number(dual, 5)}`, detail + missed];
  }
  if (rival) {
    const best = optimum.numbers.primal ?? 0;
    return [
      "",
      `yours ${number(primal, 5)} ≥ optimum ${number(best, 5)}`,
      `Your line is ${standing(primal, best)}.`,
    ];
  }
  const detail = `${warning ? "Value certified" : "✓ Certified"}: the duality gap is ${number(gap, 1)}.`;
  return [
    warning ? "" : "certified",
    `primal ${number(primal, 6)} = dual ${number(dual, 6)}`,
    detail,
  ];
}

/** @type {(primal: number | null, best: number) => string} */
function standing(primal, best) {
  if (primal === null) return "not feasible. Move it, or narrow its margin";
  const excess = primal / best - 1;
  return excess < ROUNDING
    ? "as good as the optimum"
    : `${number(100 * excess, 3)}% above the optimum`;
}

/**
 * What a step's primal value is, if it has slack that a hard margin forbids.
 * @type {(scene: Scene, numbers: Numbers) => string}
 */
function missedMargin({ C, points }, { xi, primal }) {
  const most = Math.max(...xi.filter((_, i) => points[i].weight));
  if (C !== null || !most) return "";
  const result = primal === null ? "it is not feasible" : "the primal is that of f/(1 − ξ)";
  return ` It misses the margin by ξ = ${number(most, 2)}, so ${result}.`;
}

/**
 * Why the optimum is drawn with no boundary, if it is.
 * @param {Solved} solved
 */
export function whyNoBoundary({ question, answer: { optimum, rival } }) {
  const drawing = optimum?.drawings[0];
  if (rival || !drawing || drawing.boundary.length) return "";
  // If w = 0 at one C, then it minimises the slack alone, and so is optimal at all.
  if (optimum.numbers.margin === null)
    return "There is no boundary: w = 0 at every C, as no w lowers the slack beyond rounding.";
  const relation = drawing.positive.length ? ">" : drawing.negative.length ? "<" : "≈";
  const remedy = question.scene.C === null ? "" : " A larger C may bring one.";
  return `No boundary is in view, as f ${relation} 0 all over it.${remedy}`;
}

/** @param {Scene} scene */
function whyNotSeparable({ bias, kernel, A }) {
  const where = kernel.name !== "linear" || A ? " of the features" : "";
  const cause = bias ? `A point lies in both hulls${where}` : "The hull of the yφ(x) holds 0";
  return `${cause}, so the primal is infeasible and the dual unbounded. Lower C, or move a ringed point.`;
}

/**
 * Far from the origin, zᵀx and b nearly cancel, so they need more digits to give the line.
 * @type {(question: Question, numbers: Numbers) => Child}
 */
function weights({ scene }, { w, z, b, bInterval, margin }) {
  const [{ A }, view] = [scene, frameOf(scene)];
  const [low, high] = bInterval;
  const scale = Math.max(1, Math.abs(b));
  const sizes = (z ?? [0, 0]).map(Math.abs);
  const [centre, span] = [midpoint(view[0], view[1]), minus(view[1], view[0])];
  const digits = digitsFor(dot(sizes, centre.map(Math.abs)), dot(sizes, span));
  // Two digits of the interval's length are enough to tell its ends apart.
  const ends = Math.max(digits, digitsFor(Math.max(-low, high), 100 * (high - low)));
  const texts = [
    w && w.length <= LISTED && `w = (${listed(w, digits)})`,
    z && A && `z = (${listed(z, digits)})`,
    high - low > ONE_BIAS + 4 * Number.EPSILON * scale
      ? `any b in [${listed(bInterval, ends, scale)}]`
      : `b = ${listed([b], digits, scale)}`,
    `margin = ${number(margin)}`,
  ];
  return texts.map((text) => text && h("span", {}, text));
}
