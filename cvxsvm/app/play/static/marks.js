// The points, and what an answer says of each. Shapes repeat all that the colours say.

import { h } from "./dom.js";
import { number } from "./format.js";
import { plus } from "./vectors.js";
import { contains } from "./view.js";

// With more support vectors than this, only the free ones have their α written beside them.
const MOST_LABELS = 14;
// In radii, half the width of a letter in such a label.
const HALF_LETTER = 0.6;
// More points than this are drawn smaller, with finer marks, and their α is left to the table.
export const CROWD = 50;

/**
 * A point's radius, which is less in a crowd.
 * @type {(count: number, em: number) => number}
 */
export const radiusOf = (count, em) =>
  em * (count > 3 * CROWD ? 0.26 : count > CROWD ? 0.33 : 0.42);

/** @type {(at: Vec, r: number) => string} */
export const disc = ([x, y], r) =>
  `M${x - r},${y}a${r},${r} 0 1 0 ${2 * r},0a${r},${r} 0 1 0 ${-2 * r},0`;

/** @type {(at: Vec, r: number) => string} */
export const square = ([x, y], r) => `M${x - r},${y - r}h${2 * r}v${2 * r}h${-2 * r}z`;

/** @type {(at: Vec, r: number) => string} */
const triangle = ([x, y], r) => `M${x},${y - 1.35 * r}l${1.2 * r},${2.1 * r}h${-2.4 * r}z`;

/** @type {(at: Vec, r: number) => string} */
export function star([x, y], r) {
  const corners = Array.from({ length: 10 }, (_, i) => {
    const [angle, reach] = [(i * Math.PI) / 5, i % 2 ? 0.42 * r : r];
    return [x + reach * Math.sin(angle), y - reach * Math.cos(angle)];
  });
  return `M${corners.join("L")}z`;
}

/** @param {number} y */
export const side = (y) => (y > 0 ? "positive" : "negative");

/** @type {(at: Vec, point: Omit<Point, "x">, r: number) => Sketch} */
export function marker(at, { y, weight }, r) {
  const d = (y > 0 ? triangle : disc)(at, r);
  return h("path", { class: `point ${side(y)}${weight ? "" : " weightless"}`, d });
}

/** @type {(at: Vec, kind: string, r: number) => Sketch} */
export function kindMark(at, kind, r) {
  return h("path", { class: kind, d: kind === "free" ? disc(at, 2 * r) : square(at, 1.75 * r) });
}

/**
 * Around each support vector: the mark of its kind, a halo whose area is its α, and that number.
 * @param {Pane} pane
 * @param {Vec[]} places
 * @param {Point[]} points
 * @param {Numbers} numbers
 * @param {number} r
 */
export function supportMarks(pane, places, points, { alpha, kinds }, r) {
  if (!alpha || !kinds) return [];
  const support = [...kinds.keys()].filter((i) => kinds[i] !== "none");
  const few = support.length <= MOST_LABELS;
  const named = few ? support : support.filter((i) => kinds[i] === "free");
  const most = Math.max(...alpha);
  const halos = (points.length <= CROWD ? support : []).map((i) => {
    const d = disc(places[i], r * Math.sqrt(1 + ((few ? 11 : 4) * alpha[i]) / most));
    return h("path", { class: `halo ${side(points[i].y)}`, d });
  });
  const legible = named.length <= MOST_LABELS && points.length <= CROWD;
  const labels = legible ? labelsAt(pane, named, places, alpha, r) : [];
  const marks = support.map((i) => kindMark(places[i], kinds[i], r));
  return [halos, marks, labels].map((layer) => h("g", {}, layer));
}

/**
 * Each α beside its point, clear of the points and of other labels, or else left to the table.
 * @type {(pane: Pane, rows: number[], places: Vec[], alpha: number[], r: number) => Sketch[]}
 */
function labelsAt({ left, top, width, height }, rows, places, alpha, r) {
  const texts = rows.map((i) => `α = ${number(alpha[i], 2)}`);
  const half = HALF_LETTER * r * Math.max(...texts.map(({ length }) => length));
  const [across, down] = [half + 2.2 * r, 3.4 * r];
  const beside = [[0, -down], [0, down], [across, 0], [-across, 0]]; // prettier-ignore
  /** @type {Vec[]} */
  const taken = [];
  const room = [[left + half, top + r], [left + width - half, top + height - r]]; // prettier-ignore
  /** @param {Vec} at */
  const isClear = ([x, y]) =>
    contains(room, [x, y]) &&
    taken.every(([u, v]) => Math.abs(u - x) > 2 * half + r || Math.abs(v - y) > 2.4 * r) &&
    places.every(([u, v]) => Math.abs(u - x) > half + 1.2 * r || Math.abs(v - y) > 2.4 * r);
  return rows.flatMap((i, k) => {
    const at = beside.map((offset) => plus(places[i], offset)).find(isClear);
    if (!at) return [];
    taken.push(at);
    return [h("text", { class: "alpha", x: at[0], y: at[1] }, texts[k])];
  });
}
