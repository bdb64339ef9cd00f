// Arithmetic in the plane.

/** @type {(a: Vec, b: Vec, times?: number) => Vec} */
export const plus = (a, b, times = 1) => [a[0] + times * b[0], a[1] + times * b[1]];

/** @type {(a: Vec, b: Vec) => Vec} */
export const minus = (a, b) => plus(a, b, -1);

/** @type {(a: Vec, times: number) => Vec} */
export const scaled = (a, times) => [a[0] * times, a[1] * times];

/** @type {(a: Vec, b: Vec) => Vec} */
export const midpoint = (a, b) => scaled(plus(a, b), 0.5);

/** @type {(a: Vec, angle: number) => Vec} */
export const rotated = (a, angle) =>
  plus(scaled(a, Math.cos(angle)), [-a[1], a[0]], Math.sin(angle));

/** @type {(a: Vec, b: Vec) => number} */
export const dot = (a, b) => a[0] * b[0] + a[1] * b[1];

/** @type {(a: Vec, b: Vec) => number} */
export const distance = (a, b) => Math.hypot(...minus(a, b));

/** @type {(value: number, low: number, high: number) => number} */
export const clamp = (value, low, high) => Math.min(Math.max(value, low), high);

/** @type {(points: Vec[], weights: number[]) => Vec} */
export function mean(points, weights) {
  const total = weights.reduce((a, b) => a + b, 0);
  return points.reduce((sum, point, i) => plus(sum, point, weights[i] / total), [0, 0]);
}

/**
 * The index of the point that is nearest, or −1 if none is within reach.
 * @type {(points: Vec[], at: Vec, reach?: number) => number}
 */
export function nearest(points, at, reach = Infinity) {
  const distances = points.map((point) => distance(point, at));
  return distances.lastIndexOf(Math.min(reach, ...distances));
}

/**
 * The nearest multiple of a round step, without the stray digits of binary arithmetic.
 * @type {(value: number, step: number) => number}
 */
export const snapped = (value, step) => Number((Math.round(value / step) * step).toPrecision(15));

/**
 * The greatest power of ten that is no more than this.
 * @param {number} value
 */
export const decade = (value) => Number(`1e${Math.floor(Math.log10(value))}`);
