// A pane's grid, numbers and names.

import { h } from "./dom.js";
import { LETTER, number, shortened, WHOLE } from "./format.js";
import { decade, snapped } from "./vectors.js";
import { toScreen } from "./view.js";

/** @type {(pane: Pane, names: string[], em: number) => Sketch} */
export function axes(pane, names, em) {
  const { left, top, width, height, view } = pane;
  const [across, up] = [width, height].map((length, k) => {
    return ticks(view[0][k], view[1][k], length / (5 * em));
  });
  const xs = across.values.map((value) => toScreen(pane, [value, 0])[0]);
  const ys = up.values.map((value) => toScreen(pane, [0, value])[1]);
  const grid = [
    ...xs.map((x) => `M${x},${top}v${height}`),
    ...ys.map((y) => `M${left},${y}h${width}`),
  ];
  const [bottom, middle] = [top + height, top + height / 2];
  const turned = `translate(${left - 2.8 * em},${middle}) rotate(-90)`;
  /** @type {(text: string, room: number, where: Attributes) => Sketch} */
  function name(text, room, where) {
    const size = Math.min(0.92 * em, room / (LETTER * text.length));
    return h("text", { class: "name", style: `font-size:${size}px`, ...where }, text);
  }
  return h(
    "g",
    { class: "axes" },
    h("path", { class: "grid", d: grid.join("") }),
    h("rect", { class: "frame", x: left, y: top, width, height }),
    xs.map((x, i) => h("text", { x, y: bottom + 0.8 * em }, across.labels[i])),
    ys.map((y, i) => h("text", { class: "end", x: left - 0.3 * em, y }, up.labels[i])),
    name(across.name(names[0]), width, { x: left + width / 2, y: bottom + 1.8 * em }),
    name(up.name(names[1]), height, { transform: turned }),
  );
}

/**
 * About so many round values. To keep their labels short, the name takes any offset or unit.
 * @param {number} low
 * @param {number} high
 * @param {number} count
 */
function ticks(low, high, count) {
  const rough = (high - low) / Math.max(count, 3);
  const step = decade(rough) * ([1, 2, 5].find((m) => m * decade(rough) >= 0.8 * rough) ?? 10);
  const first = Math.ceil(low / step);
  const length = Math.min(Math.floor(high / step) - first + 1, 3 * count + 3);
  const values = Array.from({ length }, (_, i) => (first + i) * step);
  const offset = Math.abs(first) > 500 ? snapped(low, 100 * decade(step)) : 0;
  const unit = step < 0.01 || step > 500 ? decade(step) : 1;
  /** @param {string} text */
  function name(text) {
    let full = shortened(text, WHOLE);
    if (offset) full += ` ${offset > 0 ? "−" : "+"} ${number(Math.abs(offset), 15)}`;
    return unit === 1 ? full : `${full}, in units of ${number(unit)}`;
  }
  const labels = values.map((value) => number(snapped((value - offset) / unit, 0.01), 6));
  return { values, labels, name };
}
