// Why there is no hard margin: a weighted mean of one class is also a weighted mean of the other.

import { h } from "./dom.js";
import { disc, side, star } from "./marks.js";
import { mean, minus, scaled } from "./vectors.js";
import { pathOf, toScreen } from "./view.js";

/**
 * The hulls and their common point, joined to the points whose mean it is. Without a bias there is
 * one hull, of the yᵢxᵢ, and it holds 0. Under a kernel they meet out of sight, so only the points
 * are marked.
 * @param {Pane} pane
 * @param {Vec[]} places
 * @param {Scene} scene
 * @param {number[]} witness
 * @param {number} r
 * @returns {Child}
 */
export function hulls(pane, places, { points, bias, kernel }, witness, r) {
  const kept = [...points.keys()].filter((i) => points[i].weight > 0);
  const rings = kept
    .filter((i) => witness[i] > 0)
    .map((i) => disc(toScreen(pane, places[i]), 2 * r));
  const marked = h("path", { class: "witness", d: rings.join("") });
  if (kernel.name !== "linear") return marked;
  const groups = (bias ? [-1, 1] : [0]).map((y) => {
    const rows = kept.filter((i) => !bias || points[i].y === y);
    const members = rows.map((i) => scaled(places[i], bias ? 1 : points[i].y));
    const weights = rows.map((i) => witness[i]);
    const common = mean(members, weights);
    const spokes = members.filter((_, k) => weights[k] > 0).map((x) => [x, common]);
    return [
      h("path", { class: `hull ${y ? side(y) : ""}`, d: `${pathOf(pane, [corners(members)])}z` }),
      h("path", { class: "spoke", d: pathOf(pane, spokes) }),
      h("path", { class: "common", d: star(toScreen(pane, common), 2.8 * r) }),
    ];
  });
  return [[0, 1, 2].map((layer) => groups.map((group) => group[layer])), marked];
}

/**
 * The corners of the convex hull, by Andrew's monotone chain.
 * @param {Vec[]} points
 */
function corners(points) {
  const sorted = points.toSorted((a, b) => a[0] - b[0] || a[1] - b[1]);
  return [sorted, sorted.toReversed()].flatMap((run) => {
    /** @type {Vec[]} */
    const chain = [];
    for (const point of run) {
      while (chain.length > 1 && !turnsLeft(chain.slice(-2), point)) chain.pop();
      chain.push(point);
    }
    return chain;
  });
}

/** @type {(edge: Vec[], point: Vec) => boolean} */
function turnsLeft([from, to], point) {
  const [u, v] = [minus(to, from), minus(point, from)];
  return u[0] * v[1] > u[1] * v[0];
}
