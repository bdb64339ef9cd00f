// The formulation, primal against dual, and the weights.

import { draw, find, h } from "./dom.js";
import { listed, maths, number } from "./format.js";

const WAITING = ["", "Waiting for Python…", "What is dimmed is out of date."];

/** @type {(root: Element, shown: Shown, stale: boolean) => void} */
export function showReadout(root, { state, solved, fit }, stale) {
  draw(find(root, "#formulation"), formulation(state, fit?.numbers));
  const [look, headline, detail] = stale || !solved ? WAITING : verdict(solved);
  draw(
    find(root, "#verdict"),
    h("b", { class: look }, headline),
    h("span", { class: "quiet" }, detail),
  );
  draw(find(root, "#weights"), solved && fit && weights(solved.question.scene, fit.numbers));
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
function verdict({ question, answer: { optimum, rival, run, witness, doubt } }) {
  if (witness) return ["", "No hard margin exists", whyNotSeparable(question.scene)];
  if (!optimum) return ["", "Not solved", ""];
  const { primal, dual, gap } = (rival ?? optimum).numbers;
  if (run) {
    const last = run.history.length - 1;
    const end = run.converged ? "SMO stops, within its tolerance." : "SMO needs more steps still.";
    const detail = `Step ${run.step} of ${last}. ${run.step < last ? "Not yet optimal." : end}`;
    return ["", `primal ${number(primal, 5)} ≥ dual ${number(dual, 5)}`, detail];
  }
  if (rival) {
    const best = optimum.numbers.primal ?? 0;
    const excess =
      primal === null
        ? "not feasible"
        : `${number(Math.max(100 * (primal / best - 1), 0), 3)}% above the optimum`;
    return [
      "",
      `yours ${number(primal, 5)} ≥ optimum ${number(best, 5)}`,
      `Your line is ${excess}.`,
    ];
  }
  const detail = `${doubt ? "Value certified" : "✓ Certified"}: the duality gap is ${number(gap, 1)}.`;
  return [
    doubt ? "" : "certified",
    `primal ${number(primal, 6)} = dual ${number(dual, 6)}`,
    detail,
  ];
}

/** @param {Scene} scene */
function whyNotSeparable({ bias, kernel, A }) {
  const where = kernel.name !== "linear" || A ? " of the features" : "";
  const cause = bias ? `A point lies in both hulls${where}` : "The hull of the yφ(x) holds 0";
  return `${cause}, so the primal is infeasible and the dual unbounded. Lower C, or move a ringed point.`;
}

/** @type {(scene: Scene, numbers: Numbers) => Child} */
function weights({ A }, { w, z, b, bInterval, margin }) {
  const [low, high] = bInterval;
  const scale = Math.max(1, Math.abs(b));
  const texts = [
    w && w.length <= 3 && `w = (${listed(w)})`,
    z && A && `z = (${listed(z)})`,
    high - low > 1e-9 * scale
      ? `any b in [${listed(bInterval, scale)}]`
      : `b = ${listed([b], scale)}`,
    `margin = ${number(margin)}`,
  ];
  return texts.map((text) => text && h("span", {}, text));
}
