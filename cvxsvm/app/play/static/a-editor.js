// The editor of A: its entries, and the ellipse of every z = Aᵀw with ‖w‖ = 1, whose handles are
// the rows of A.

import { draw, fill, find, h, inputs, onGesture } from "./dom.js";
import { fitted } from "./format.js";
import { disc } from "./marks.js";
import { HUGE } from "./ranges.js";
import { clamp, decade, distance, dot, minus, nearest, plus, scaled, snapped } from "./vectors.js";

const IDENTITY = [[1, 0], [0, 1]]; // prettier-ignore
// In the editor's own lengths: how far out it reaches, and how near a press must be to take a handle.
const [RADIUS, REACH] = [90, 22];
// Likewise, the least width that can be told from none.
const THIN = 4;
// As a share of A's size, a width that is only rounding.
const ROUNDING = 1e-15;
// The characters that a field of the matrix has room for.
const ROOM = 7;
const CIRCLE = Array.from({ length: 72 }, (_, i) => {
  return [Math.cos((i * Math.PI) / 36), Math.sin((i * Math.PI) / 36)];
});

/** @type {(A: Vec[], w: number[]) => Vec} */
const transposed = (A, w) => A.reduce((z, row, i) => plus(z, row, w[i]), [0, 0]);

/** @type {(root: Element, store: import("./store.js").Store) => (shown: Shown) => void} */
export function aEditor(root, store) {
  /** @type {SVGSVGElement} */
  const svg = find(root, "#A-editor");
  const matrix = find(root, "#matrix");
  let [A, extent, dragging] = [IDENTITY, 0, false];
  /** The w whose Aᵀw are the outline. */
  let around = CIRCLE;
  /** @param {Vec} z */
  const toEditor = (z) => scaled([z[0], -z[1]], RADIUS / extent);

  /**
   * The point of the ellipse that is taken moves as the pointer does, and its conjugate stays put.
   * @param {Vec} at
   */
  function press(at) {
    const [start, handle] = [A, nearest(A.map(toEditor), at, REACH)];
    const outline = around.map((w) => toEditor(transposed(start, w)));
    const w = handle < 0 ? around[nearest(outline, at)] : A.map((_, i) => Number(i === handle));
    const step = decade(extent) / 20;
    const thin = (THIN / RADIUS) * extent;
    let wasWide = widthOf(start) >= thin;
    dragging = true;
    /** @param {Vec} to */
    function drag(to) {
      const taken = toEditor(transposed(start, w));
      const inside = plus(taken, minus(to, at)).map((v) => clamp(v, -RADIUS, RADIUS));
      const [across, down] = minus(inside, taken);
      const shift = scaled([across, -down], extent / RADIUS);
      const rows = start.map((row, i) =>
        plus(row, shift, w[i]).map((v, k) =>
          Math.abs(v - row[k]) < step / 2 ? row[k] : snapped(v, step),
        ),
      );
      const wide = widthOf(rows) >= thin;
      wasWide ||= wide;
      store.edit({ A: wasWide && !wide ? closed(rows, start, thin) : rows });
    }
    return { drag };
  }
  onGesture(svg, press, () => {
    dragging = false;
    store.changed();
  });

  matrix.onchange = ({ target }) => {
    const field = /** @type {HTMLInputElement} */ (target);
    const i = inputs(root, "#matrix").indexOf(field);
    const row = Math.floor(i / 2);
    store.enter(field, "An entry of A must be a number, such as −0.5, 1/3 or 1000.", (value) => {
      return Math.abs(value) <= HUGE && { A: A.with(row, A[row].with(i % 2, value)) };
    });
  };
  find(root, "#identity").onclick = () => store.commit({ A: null });
  find(root, "#flatten").onclick = () => store.commit({ A: flattened(A) });

  return ({ state: { scene }, solved }) => {
    const { basis, rank, optimum } = solved?.answer ?? {};
    A = scene.A ?? IDENTITY;
    const plane = basis?.length === A.length ? basis : A.map((_, i) => IDENTITY[i] ?? [0, 0]);
    around = CIRCLE.map((u) => plane.map((row) => dot(row, u)));
    const size = Math.hypot(...A.flat()) || 1;
    if (!dragging && (size > extent || size < extent / 2.5)) extent = 1.15 * size;
    const names = A.flatMap((_, i) => [1, 2].map((k) => `A, row ${i + 1}, column ${k}`));
    draw(
      matrix,
      names.map((name) => h("input", { type: "text", "aria-label": name })),
    );
    const entries = A.flat();
    inputs(root, "#matrix").forEach((field, i) => fill(field, fitted(entries[i], ROOM)));

    const { z, margin } = optimum?.numbers ?? {};
    const tip = z && margin ? toEditor(scaled(z, margin)) : null;
    const outline = around.map((w) => toEditor(transposed(A, w)));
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
    draw(
      find(root, "#rank"),
      meaning ?? "Drag the ellipse. It is every z\u00a0=\u00a0Aᵀw with ‖w‖\u00a0=\u00a01.",
    );
  };
}

/**
 * The direction of the ellipse's longer axis, which is the leading eigenvector of AᵀA.
 * @param {Vec[]} A
 */
function axisOf(A) {
  const size = Math.hypot(...A.flat()) || 1;
  const [[p, q], [, r]] = [0, 1].map((k) =>
    transposed(
      A,
      A.map((row) => row[k] / size),
    ),
  );
  const gap = Math.abs(p - r) / 2 + Math.hypot((p - r) / 2, q);
  return p >= r ? [1, q / gap || 0] : [q / gap, 1];
}

/** @type {(z: Vec, along: Vec) => Vec} */
const projected = (z, along) => scaled(along, dot(z, along) / dot(along, along));

/**
 * The ellipse's shorter half-axis.
 * @param {Vec[]} A
 */
function widthOf(A) {
  const along = axisOf(A);
  return Math.hypot(...A.map((row) => distance(row, projected(row, along))));
}

/**
 * The nearest matrix of rank 1, whose ellipse is the longer axis of this one's.
 * @param {Vec[]} A
 */
function flattened(A) {
  const along = axisOf(A);
  return widthOf(A) <= ROUNDING * Math.hypot(...A.flat())
    ? A
    : A.map((row) => projected(row, along));
}

/**
 * The thin ellipse of a drag, closed to a line. If one row has moved, the others stay as they are,
 * and it goes to 0 or on to their line, if that is `near`.
 * @type {(rows: Vec[], start: Vec[], near: number) => Vec[]}
 */
function closed(rows, start, near) {
  const [i, another] = [...rows.keys()].filter((k) => distance(rows[k], start[k]) > 0);
  if (i === undefined || another) return flattened(rows);
  const foot = projected(rows[i], axisOf(rows.toSpliced(i, 1)));
  return rows.with(i, [[0, 0], foot].find((z) => distance(z, rows[i]) < near) ?? rows[i]);
}

/** @param {Vec} tip */
function arrow(tip) {
  const along = scaled(tip, 1 / (Math.hypot(...tip) || 1));
  const across = [along[1], -along[0]];
  const [left, right] = [-5, 5].map((by) => plus(plus(tip, along, -11), across, by));
  return [
    h("path", { class: "arrow", d: `M0,0L${tip}M${left}L${tip}L${right}` }),
    h("text", { x: -56, y: -86 }, "→ z/‖w‖"),
  ];
}
