// What the sliders span, which follows the size of the data.

import { minus, snapped } from "./vectors.js";
import { frameOf } from "./view.js";

// A frame's diagonal is about this many times a typical point's distance from its centre.
const DIAGONAL = 5;
// A typed number stays within these, so that its square can be held.
export const [TINY, HUGE] = [1e-150, 1e150];

/**
 * The squared size of a typical feature vector. It comes from the points, never from the zoom.
 * @param {Scene} scene
 */
export function squaredSpread(scene) {
  const [{ A }, frame] = [scene, frameOf(scene)];
  const [across, up] = minus(frame[1], frame[0]);
  const parts = A?.flatMap((row) => [row[0] * across, row[1] * up]) ?? [across, up];
  return (Math.hypot(...parts) / DIAGONAL) ** 2 || 1;
}

/** The powers of ten at the ends of a slider. They hold still unless the value leaves them. */
export class Decades {
  #usual = "";
  low = 0;
  high = 0;

  /** @type {(low: number, high: number, value: number | null) => void} */
  cover(low, high, value) {
    if (this.#usual !== `${[low, high]}`)
      [this.#usual, this.low, this.high] = [`${[low, high]}`, low, high];
    if (value === null) return;
    const power = snapped(Math.log10(value), 1e-9);
    if (power < this.low) this.low = Math.floor(power) - 1;
    if (power > this.high) this.high = Math.ceil(power) + 1;
  }
}
