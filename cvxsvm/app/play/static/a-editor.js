// The ellipse of A: every z = Aᵀw with ‖w‖ = 1. Its two handles are the rows of A.

import { draw, fill, find, h, inputs, onDrag } from "./dom.js";
import { disc } from "./marks.js";
import { clamp, decade, distance, dot, minus, nearest, plus, scaled, snapped } from "./vectors.js";

const IDENTITY = [[1, 0], [0, 1]]; // prettier-ignore
// In the editor's own lengths: how far out it reaches, and how near a press must be to take a handle.
const [RADIUS, REACH] = [90, 22];
// Likewise, the least width that can be told from none.
const THIN = 4;
// The characters that a field of the matrix has room for.
const ROOM = 7;
const CIRCLE = Array.from({ length: 72 }, (_, i) => {
  return [Math.cos((i * Math.PI) / 36), Math.sin((i * Math.PI) / 36)];
});

/** @type {(A: Vec[], w: Vec) => Vec} */
const transposed = (A, w) => plus(scaled(A[0], w[0]), A[1], w[1]);

/** @type {(root: Element, store: import("./store.js").Store) => (shown: Shown) => void} */
export function aEditor(root, store) {
  /** @type {SVGSVGElement} */
  const svg = find(root, "#A-editor");
  const fields = inputs(root, "#matrix");
  let [A, extent, dragging] = [IDENTITY, 0, false];
  /** @param {Vec} z */
  const toEditor = (z) => scaled([z[0], -z[1]], RADIUS / extent);

  /**
   * The point of the ellipse that is taken follows the pointer, and its conjugate stays put.
   * @param {Vec} at
   */
  function press(at) {
    const [start, handle] = [A, nearest(A.map(toEditor), at, REACH)];
    const outline = CIRCLE.map((w) => toEditor(transposed(start, w)));
    const w = IDENTITY[handle] ?? CIRCLE[nearest(outline, at)];
    const step = decade(extent) / 20;
    const thin = (THIN / RADIUS) * extent;
    let wasWide = widthOf(start) >= thin;
    dragging = true;
    return (/** @type {Vec} */ to) => {
      const z = scaled(
        [to[0], -to[1]].map((v) => clamp(v, -RADIUS, RADIUS)),
        extent / RADIUS,
      );
      const shift = minus(z, transposed(start, w));
      const rows = start.map((row, i) =>
        plus(row, shift, w[i]).map((v, k) =>
          Math.abs(v - row[k]) < step / 2 ? row[k] : snapped(v, step),
        ),
      );
      const wide = widthOf(rows) >= thin;
      wasWide ||= wide;
      store.edit({ A: wasWide && !wide ? closed(rows, start, thin) : rows });
    };
  }
  onDrag(svg, press, () => {
    dragging = false;
    store.changed();
  });

  fields.forEach((field, i) => {
    field.onchange = () => {
      const [row, column] = [Math.floor(i / 2), i % 2];
      delete field.dataset.filled;
      if (!(Math.abs(field.valueAsNumber) <= 1e150)) store.changed();
      else store.commit({ A: A.with(row, A[row].with(column, field.valueAsNumber)) });
    };
  });
  find(root, "#identity").onclick = () => store.commit({ A: null });
  find(root, "#flatten").onclick = () => store.commit({ A: flattened(A) });

  return ({ state: { scene }, solved }) => {
    const { square, rank, optimum } = solved?.answer ?? {};
    const given = scene.A ?? IDENTITY;
    A = given.length === 2 ? given : (square ?? IDENTITY);
    const size = Math.hypot(...A.flat()) || 1;
    if (!dragging && (size > extent || size < extent / 2.5)) extent = 1.15 * size;
    fields.forEach((field, i) => fill(field, entry(A.flat()[i])));

    const { z, margin } = optimum?.numbers ?? {};
    const tip = z && margin ? toEditor(scaled(z, margin)) : null;
    const outline = CIRCLE.map((w) => toEditor(transposed(A, w)));
    draw(
      svg,
      h("path", {
        class: "grid",
        d: `M-100,0H100M0,-100V100${disc([0, 0], Math.min(RADIUS / extent, 200))}`,
      }),
      h("path", { class: "ellipse", d: `M${outline.join("L")}z` }),
      h("g", { class: "answer" }, tip && arrow(tip)),
      A.map((row) => h("path", { class: "handle", d: disc(toEditor(row), 8) })),
    );
    const confined = scene.kernel.name === "linear" ? "z is" : "Ax is";
    const meaning = ["A is 0.", `Rank 1: ${confined} confined to a line.`][rank ?? 2];
    const stand = given.length === 2 ? "" : ` This A acts as your ${given.length} × 2 one does.`;
    draw(
      find(root, "#rank"),
      meaning ?? "Drag the ellipse. It is every z\u00a0=\u00a0Aᵀw with ‖w‖\u00a0=\u00a01.",
      stand,
    );
  };
}

/**
 * An entry of A, with as many digits as leave its exponent in sight.
 * @param {number} value
 */
function entry(value) {
  const forms = [4, 3, 2, 1].flatMap((digits) => {
    const short = Number(value.toPrecision(digits));
    return [`${short}`, short.toExponential().replace("+", "")];
  });
  return forms.find((text) => text.length <= ROOM) ?? "";
}

/**
 * About the ellipse's shorter half-axis.
 * @param {Vec[]} A
 */
function widthOf([first, second]) {
  const area = Math.abs(dot(first, [second[1], -second[0]]));
  return area / (Math.hypot(...first, ...second) || 1);
}

/**
 * The thin ellipse of a drag, closed to a line. If one row has moved, the other stays as it is, and
 * the first goes to 0 or on to the other's line, if it is `near`.
 * @type {(rows: Vec[], start: Vec[], near: number) => Vec[]}
 */
function closed(rows, start, near) {
  const kept = rows.findIndex((row, i) => distance(row, start[i]) === 0);
  if (kept < 0) return flattened(rows);
  const [moved, other] = [rows[1 - kept], rows[kept]];
  const foot = scaled(other, dot(moved, other) / (dot(other, other) || 1));
  const end = [[0, 0], foot].find((z) => distance(z, moved) < near);
  return rows.with(1 - kept, end ?? moved);
}

/**
 * A with its shorter row at 0, which has rank 1 exactly.
 * @param {Vec[]} A
 */
const flattened = (A) => A.with(Math.hypot(...A[0]) < Math.hypot(...A[1]) ? 0 : 1, [0, 0]);

/** @param {Vec} tip */
function arrow(tip) {
  const along = scaled(tip, 1 / (Math.hypot(...tip) || 1));
  const across = [along[1], -along[0]];
  const [left, right] = [-5, 5].map((by) => plus(plus(tip, along, -11), across, by));
  const [x, y] = plus(scaled(tip, 0.6), across, 15);
  return [
    h("path", { class: "arrow", d: `M0,0L${tip}M${left}L${tip}L${right}` }),
    h("text", { x, y }, "z"),
  ];
}
