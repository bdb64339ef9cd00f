// Numbers and names as text.

import { h } from "./dom.js";

/**
 * A number to so many digits. Null is JSON's infinity.
 * @type {(value: number | null, digits?: number) => string}
 */
export function number(value, digits = 4) {
  if (value === null) return "∞";
  const short = Number(value.toPrecision(digits));
  const plain = short === 0 || (Math.abs(short) >= 1e-4 && Math.abs(short) < 1e6);
  return (plain ? `${short}` : short.toExponential().replace("+", "")).replaceAll("-", "−");
}

/**
 * Numbers that belong together. One that is only rounding beside the others is shown as 0.
 * @type {(values: number[], scale?: number) => string}
 */
export function listed(values, scale = Math.hypot(...values)) {
  return values.map((value) => number(Math.abs(value) < 1e-13 * scale ? 0 : value)).join(", ");
}

/** @type {(text: string, most: number) => string} */
export function shortened(text, most) {
  const letters = [...text];
  return letters.length > most ? `${letters.slice(0, most - 1).join("")}…` : text;
}

/** @param {number} y */
export const sign = (y) => (y > 0 ? "+1" : "−1");

/**
 * The name of a class, or just its sign if that is all that the name says.
 * @type {(scene: Scene, y: number) => string}
 */
export function className(scene, y) {
  const name = scene.classes[Number(y > 0)];
  if (`${scene.classes.map(Number)}` === "-1,1") return sign(y);
  // NumPy writes the label 1 as 1.000000000000000000e+00.
  return shortened(/^-?\d\.\d{18}e[+-]\d+$/.test(name) ? `${Number(name)}` : name, 14);
}

/** @type {(count: number, noun: string) => string} */
export const counted = (count, noun) => `${count} ${noun}${count === 1 ? "" : "s"}`;

/**
 * With real subscripts and superscripts, which are more legible than Unicode's.
 * @param {string} text
 */
export const maths = (text) =>
  text.split(/(ᵢⱼ|[ᵢⱼᵀᵖ†])/).map((part, i) => {
    return i % 2 ? h("ᵀᵖ†".includes(part) ? "sup" : "sub", {}, part.normalize("NFKC")) : part;
  });
