// The KKT table. Support vectors come first, and the selected point before them.

import { draw, find, h, remembered } from "./dom.js";
import { number, sign } from "./format.js";
import { side } from "./marks.js";

const KINDS = ["free", "bound", "none"];
// In ems, a little less than the height of a row.
const ROW = 1.4;

/** @type {(root: Element, store: import("./store.js").Store) => (shown: Shown) => void} */
export function kktTable(root, store) {
  const table = find(root, "#table");
  table.onclick = ({ target }) => {
    const row = /** @type {Element} */ (target).closest("tr")?.dataset.row;
    const index = Number(row);
    if (index in store.state.scene.points) store.set({ selected: { kind: "point", index } });
  };
  const contents = remembered(contentsOf);
  const box = find(root, "#conditions");
  let fold = 0;
  box.onscroll = () => (fold = box.scrollTop + box.clientHeight);
  new ResizeObserver(() => (fold = box.scrollTop + box.clientHeight)).observe(box);
  return ({ state: { selected }, solved, layout }) => {
    const chosen = selected?.kind === "point" ? selected.index : -1;
    // During a drag, the rows below the fold would cost more time than all the rest.
    const most = store.editing ? Math.ceil(fold / (ROW * layout.em)) : Infinity;
    draw(table, solved && contents(solved, chosen, most));
  };
}

/** @type {(solved: Solved, chosen: number, most: number) => Child} */
function contentsOf(
  { question: { scene }, answer: { optimum, rival = optimum, witness } },
  chosen,
  most,
) {
  if (witness && !rival) return witnessTable(scene.points, witness);
  return rival && conditions(scene.points, rival.numbers, chosen, most);
}

/** @type {(points: Point[], numbers: Numbers, chosen: number, most: number) => Child} */
function conditions(points, { alpha, yf, xi, mu, kinds }, chosen, most) {
  const weighted = points.some(({ weight }) => weight !== 1);
  /** @type {[string, string, unknown, (i: number) => string][]} */
  const all = [
    ["point", "Its row, counting from 1", true, (i) => `${i + 1}`],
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
    .slice(0, most)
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
function witnessTable(points, witness) {
  const rows = witness.map((share, i) => {
    const cells = [`${i + 1}`, sign(points[i].y), number(share, 3)].map((text) =>
      h("td", {}, text),
    );
    return share > 0 && h("tr", { class: side(points[i].y), "data-row": i }, cells);
  });
  const heads = ["point", "y", "share"].map((name) => h("th", {}, name));
  return [h("thead", {}, h("tr", {}, heads)), h("tbody", {}, rows)];
}

/**
 * A score, to three decimals. Only one that is exactly 0 or 1 is written without them.
 * @param {number} value
 */
function fixed(value) {
  if (Number.isInteger(value) || Math.abs(value) >= 100) return number(value, 3);
  return value.toFixed(3).replace("-0.000", "0.000").replace("-", "−");
}
