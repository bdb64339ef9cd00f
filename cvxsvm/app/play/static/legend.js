// The legend, which names only what is drawn. It is a part of the picture, so it is saved with it.

import { h } from "./dom.js";
import { className, sign, WHOLE } from "./format.js";
import { disc, kindMark, marker, radiusOf, square, star } from "./marks.js";
import { distance, minus, nearest } from "./vectors.js";
import { toScreen } from "./view.js";

// In ems: the width of a key with the space around it.
const KEY = 2.9;
// In pixels, the width of a band that the boundary's own stroke would hide.
const STROKE = 3;
const ruler = /** @type {CanvasRenderingContext2D} */ (
  document.createElement("canvas").getContext("2d")
);

/** @param {Shown} shown */
export function legend(shown) {
  const { width, height, em, legendRows } = shown.layout;
  const all = entries(shown, 0.33 * em);
  ruler.font = `${0.92 * em}px system-ui, sans-serif`; // as in the style sheet
  const each = Math.ceil(all.length / legendRows);
  return Array.from({ length: legendRows }, (_, row) => {
    let length = 0;
    const items = all.slice(row * each, (row + 1) * each).map(([key, text]) => {
      const transform = `translate(${length + em},0)`;
      length += KEY * em + ruler.measureText(text).width;
      return h("g", { transform }, key, h("text", { x: em }, text));
    });
    const scale = Math.min(1, width / length);
    const at = [(width - scale * length) / 2, height - (1.6 * (legendRows - row) - 0.8) * em];
    return h("g", { class: "legend", transform: `translate(${at}) scale(${scale})` }, items);
  });
}

/**
 * Which marks show from under the points and the boundary.
 * @param {Shown} shown
 */
function inSight({ state: { scene }, fit, layout: { panes, em } }) {
  const { margins = [], slacks = [], biases = [] } = fit?.drawings[0] ?? {};
  /** @param {Vec} x */
  const at = (x) => toScreen(panes[0], x);
  const [places, r] = [scene.points.map(({ x }) => at(x)), radiusOf(scene.points.length, em)];
  return {
    margins: margins.some((curve) => curve.some((x) => nearest(places, at(x), 2 * r) < 0)),
    slacks: slacks.some(([from, to]) => distance(at(from), at(to)) > r),
    biases: meanWidth(biases.map((ring) => ring.map(at))) > STROKE,
  };
}

/**
 * Of a band with these closed edges: twice its area, over their length.
 * @param {Curves} rings
 */
function meanWidth(rings) {
  let [twiceArea, length] = [0, 0];
  for (const ring of rings) {
    ring.slice(1).forEach((to, i) => {
      const [across, up] = minus(to, ring[i]);
      twiceArea += to[0] * up - to[1] * across;
      length += Math.hypot(across, up);
    });
  }
  return Math.abs(twiceArea) / (length || 1);
}

/** @type {(shown: Shown, r: number) => [Sketch, string][]} */
function entries(shown, r) {
  const { state, solved, fit } = shown;
  const seen = inSight(shown);
  const { scene } = state;
  /** @type {(look: string, d?: string) => Sketch} */
  const key = (look, d = `M${-2.2 * r},0H${2.2 * r}`) => h("path", { class: look, d });
  const { witness, optimum, rival, run } = solved?.answer ?? {};
  const [drawing, kinds] = [fit?.drawings[0], fit?.numbers.kinds ?? []];
  const cost = scene.points.some(({ weight }) => weight !== 1) ? "Cs" : "C";
  const meeting = scene.A ? "means with the same Ax" : "a point in both hulls";
  const common = scene.bias ? meeting : `in the hull of the yx, ${scene.A ? "mapped to" : "at"} 0`;
  const free = scene.C === null ? "α > 0" : `0 < α < ${cost}`;
  /** @type {[unknown, Sketch, string][]} */
  const possible = [
    [drawing?.boundary.length, key("boundary"), "f = 0"],
    [seen.margins, key("margins"), "f = ±1"],
    [kinds.includes("free"), kindMark([0, 0], "free", r), run ? "free" : `free: ${free}`],
    [kinds.includes("bound"), kindMark([0, 0], "bound", r), run ? "bound" : `bound: α = ${cost}`],
    [seen.slacks, key("slacks"), "slack"],
    [seen.biases, key("biases", square([0, 0], 1.6 * r)), "best biases"],
    [
      state.mode === "map" && drawing?.ball && fit?.numbers.yf.includes(1),
      key("ball", disc([0, 0], 1.8 * r)),
      "margin’s ball",
    ],
    [
      rival && (run || state.reveal) && optimum?.drawings[0].boundary.length,
      key("ghost"),
      "optimum",
    ],
    [run?.pair.length, key("pair", disc([0, 0], 1.8 * r)), "this step"],
    [witness && scene.kernel.name === "linear", key("common", star([0, 0], 2 * r)), common],
    [witness, key("witness", disc([0, 0], 2 * r)), "the points that cannot be separated"],
  ];
  /** @type {[Sketch, string][]} */
  const classes = [-1, 1].map((y) => {
    const name = className(scene, y, WHOLE);
    const text = name === sign(y) ? `y = ${name}` : `${name} (${sign(y)})`;
    return [marker([0, 0], { y, weight: 1 }, 1.2 * r), text];
  });
  return classes.concat(possible.flatMap(([drawn, ...entry]) => (drawn ? [entry] : [])));
}
