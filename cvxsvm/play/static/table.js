// The KKT table. Support vectors come first, and the selected point before them.

import { draw, find, h } from "./dom.js";
import { number, sign } from "./format.js";
import { side } from "./marks.js";

const KINDS = ["free", "bound", "none"];

/** @type {(root: Element, store: import("./store.js").Store) => (shown: Shown) => void} */
export function kktTable(root, store) {
  const table = find(root, "#table");
  table.onclick = ({ target }) => {
    const row = /** @type {Element} */ (target).closest("tr")?.dataset.row;
    const index = Number(row);
    if (index in store.state.scene.points) store.set({ selected: { kind: "point", index } });
  };
  return ({ state: { selected }, solved, fit }) => {
    const chosen = selected?.kind === "point" ? selected.index : -1;
    const [points = [], witness] = [solved?.question.scene.points, solved?.answer.witness];
    draw(table, fit ? conditions(points, fit.numbers, chosen) : witness && shares(points, witness));
  };
}

/** @type {(points: Point[], numbers: Numbers, chosen: number) => Child} */
function conditions(points, { alpha, yf, xi, mu, kinds }, chosen) {
  const weighted = points.some(({ weight }) => weight !== 1);
  /** @type {[string, string, unknown, (i: number) => string][]} */
  const all = [
    ["point", "Its row, counting from 0", true, (i) => `${i}`],
    ["y", "Its class", true, (i) => sign(points[i].y)],
    ["s", "Its weight", weighted, (i) => number(points[i].weight, 3)],
    ["α", "Its multiplier", alpha, (i) => number(alpha?.[i] ?? 0, 3)],
    ["yf", "1 on its margin, and negative if it is misclassified", true, (i) => fixed(yf[i])],
    ["ξ", "Its slack, max(0, 1 − yf)", true, (i) => fixed(xi[i])],
    ["μ", "The slack’s multiplier, C − α", mu, (i) => number(mu?.[i] ?? null, 3)],
    ["kind", "none: α = 0. free: 0 < α < C. bound: α = C", kinds, (i) => kinds?.[i] ?? ""],
  ];
  const columns = all.filter(([, , known]) => known);
  /** @param {number} i */
  const rank = (i) => (i === chosen ? -1 : kinds ? KINDS.indexOf(kinds[i]) : Number(!xi[i]));
  const rows = [...points.keys()]
    .sort((i, j) => rank(i) - rank(j))
    .map((i) => {
      const look = `${side(points[i].y)} is-${kinds?.[i] ?? "any"}${i === chosen ? " chosen" : ""}`;
      return h(
        "tr",
        { class: look, "data-row": i },
        columns.map(([, , , cell]) => h("td", {}, cell(i))),
      );
    });
  const heads = columns.map(([name, title]) => h("th", { title }, name));
  return [h("thead", {}, h("tr", {}, heads)), h("tbody", {}, rows)];
}

/**
 * In place of the table, the weights that make one point of both classes.
 * @type {(points: Point[], witness: number[]) => Child}
 */
function shares(points, witness) {
  const rows = witness.map((share, i) => {
    const cells = [`${i}`, sign(points[i].y), number(share, 3)].map((text) => h("td", {}, text));
    return share > 0 && h("tr", { class: side(points[i].y), "data-row": i }, cells);
  });
  const heads = ["point", "y", "share in the mean"].map((name) => h("th", {}, name));
  return [h("thead", {}, h("tr", {}, heads)), h("tbody", {}, rows)];
}

/**
 * A score, to three decimals. Only one that is exactly 0 or 1 is written without them.
 * @param {number} value
 */
function fixed(value) {
  if (Number.isInteger(value) || Math.abs(value) >= 100) return number(value, 3);
  return value.toFixed(3).replace("-", "−");
}
