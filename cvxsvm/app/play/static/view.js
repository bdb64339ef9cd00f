// Between the plane of the data and the screen.

import { LETTER, WHOLE } from "./format.js";
import { clamp, decade, midpoint, minus, plus, scaled, snapped } from "./vectors.js";

// Features whose spreads differ by more than this are not drawn to one scale.
const UNLIKE = 8;
const ROOM = 1.25;

/**
 * A rectangle around the points, with some room.
 * @param {Scene} scene
 * @returns {View}
 */
export function frameOf({ points }) {
  if (!points.length) return around([0, 0], [10, 6]);
  const [low, high] = [Math.min, Math.max].map((end) =>
    [0, 1].map((k) => end(...points.map(({ x }) => x[k]))),
  );
  const span = minus(high, low);
  const some = Math.max(...span) || Math.max(4, 1e-6 * Math.hypot(...low));
  const spans = span.map((length, k) => ROOM * Math.max(length || some, 1e-12 * Math.abs(low[k])));
  return around(midpoint(low, high), spans);
}

/** @type {(centre: Vec, span: Vec) => View} */
const around = (centre, span) => [plus(centre, span, -0.5), plus(centre, span, 0.5)];

/** @type {(view: View, times: number) => View} */
export const widened = ([low, high], times) =>
  around(midpoint(low, high), scaled(minus(high, low), times));

/** @type {(view: View, x: Vec) => boolean} */
export const contains = ([low, high], x) => x.every((v, k) => low[k] <= v && v <= high[k]);

/**
 * Where the panes go in a picture of this size. The second has the inputs' view until it is solved.
 * @param {View} frame
 * @param {string} mode
 * @param {string[]} classes
 * @param {{ width: number, height: number, em: number }} size
 * @returns {Layout}
 */
export function layOut(frame, mode, classes, size) {
  const { em } = size;
  const count = mode === "map" ? 2 : 1;
  const letters = Math.min(classes.join("").length, 2 * WHOLE);
  const legendRows = Math.ceil(((46 + LETTER * letters) * em) / size.width);
  const [gutter, top] = [3.4 * em, count > 1 ? 1.7 * em : 2];
  const width = Math.max(size.width / count - gutter - 2, em);
  const height = Math.max(size.height - top - (2.6 + 1.6 * legendRows) * em, em);
  const [across, up] = minus(frame[1], frame[0]);
  const unit = Math.max(across / width, up / height);
  const alike = across < UNLIKE * up && up < UNLIKE * across;
  const view = alike ? around(midpoint(frame[0], frame[1]), [unit * width, unit * height]) : frame;
  const panes = Array.from({ length: count }, (_, i) => {
    return { left: gutter + (i * size.width) / count, top, width, height, view };
  });
  return { ...size, legendRows, panes };
}

/** @type {(pane: Pane, x: Vec) => Vec} */
export function toScreen({ left, top, width, height, view: [low, high] }, x) {
  return [
    left + (width * (x[0] - low[0])) / (high[0] - low[0]),
    top + (height * (high[1] - x[1])) / (high[1] - low[1]),
  ];
}

/** @type {(pane: Pane, at: Vec) => Vec} */
export function toData({ left, top, width, height, view: [low, high] }, at) {
  return [
    low[0] + ((at[0] - left) / width) * (high[0] - low[0]),
    high[1] - ((at[1] - top) / height) * (high[1] - low[1]),
  ];
}

/**
 * Where a point that is put here goes: inside the pane, with no more digits than a pixel has.
 * @type {(pane: Pane, at: Vec) => Vec}
 */
export function place(pane, at) {
  const { left, top, width, height, view } = pane;
  const inside = [
    clamp(at[0], left + 6, left + width - 6),
    clamp(at[1], top + 6, top + height - 6),
  ];
  const span = minus(view[1], view[0]);
  const pixel = [span[0] / width, span[1] / height];
  return toData(pane, inside).map((value, k) => snapped(value, decade(2 * pixel[k])));
}

/** @type {(pane: Pane, curves: Curves) => string} */
export function pathOf(pane, curves) {
  /** @param {Vec} x */
  function text(x) {
    const at = toScreen(pane, x);
    return `${Math.round(10 * at[0]) / 10},${Math.round(10 * at[1]) / 10}`;
  }
  return curves.map((curve) => `M${curve.map(text).join("L")}`).join("");
}
