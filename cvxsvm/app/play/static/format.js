// Numbers and names as text.

import { h } from "./dom.js";
import { clamp } from "./vectors.js";

// The letters that a class's name is given on a button, and how many are kept before a gap in it.
const [NAME, HEAD] = [14, 5];
// In the picture a name is whole, unless it is longer than this. A letter is about so many ems wide.
export const [WHOLE, LETTER] = [80, 0.6];

/**
 * A number to so many digits. Null is JSON's infinity.
 * @type {(value: number | null, digits?: number) => string}
 */
export function number(value, digits = 4) {
  if (value === null) return "∞";
  const short = Number(value.toPrecision(digits));
  const [plain, powered] = [`${short}`, short.toExponential().replace("+", "")];
  const usual = short === 0 || (Math.abs(short) >= 1e-4 && Math.abs(short) < 1e6);
  return (usual || plain.length < powered.length ? plain : powered).replaceAll("-", "−");
}

/**
 * A number for a field with room for so many characters. It is whole if it fits, as what was typed
 * usually does. Otherwise it has as many of four digits as leave its exponent in sight.
 * @type {(value: number | null, room: number) => string}
 */
export function fitted(value, room) {
  const forms = [15, 4, 3, 2].map((digits) => number(value, digits));
  return forms.find((text) => text.length <= room) ?? number(value, 1);
}

/**
 * What was typed, such as −0.5, 0,5, 1e−3, 1/3 or inf. It is NaN if it is none of these, or is
 * ambiguous: 1,000 may be one or a thousand.
 * @param {string} text
 */
export function parsed(text) {
  if (/^\s*\+?(∞|inf(inity)?)\s*$/i.test(text)) return Infinity;
  const [top, bottom = 1, extra] = text.split("/").map((part) => {
    const plain = part.trim().replace(/[−–]/g, "-");
    const decimal = /^[+-]?(\d+[.,]?\d*|[.,]\d+)(e[+-]?\d+)?$/i.test(plain);
    const grouped = /^[+-]?[1-9]\d{0,2},\d{3}$/.test(plain);
    return decimal && !grouped ? Number(plain.replace(",", ".")) : NaN;
  });
  return extra === undefined && Number.isFinite(top / bottom) ? top / bottom : NaN;
}

/**
 * The digits that a number of this size needs, if four are to be left for changes within a span.
 * @type {(size: number, span: number) => number}
 */
export const digitsFor = (size, span) =>
  span ? clamp(4 + Math.ceil(Math.log10(Math.abs(size) / span)), 4, 17) : 4;

/**
 * Numbers that belong together. One that is only rounding beside the others is shown as 0.
 * @type {(values: number[], digits: number, scale?: number) => string}
 */
export function listed(values, digits, scale = Math.hypot(...values)) {
  return values
    .map((value) => number(Math.abs(value) < 1e-13 * scale ? 0 : value, digits))
    .join(", ");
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
 * @type {(scene: Scene, y: number, most?: number) => string}
 */
export function className(scene, y, most = NAME) {
  if (`${scene.classes.map(Number)}` === "-1,1") return sign(y);
  // NumPy writes the label 1 as 1.000000000000000000e+00.
  const names = scene.classes.map((name) =>
    /^-?\d\.\d{18}e[+-]\d+$/.test(name) ? `${Number(name)}` : name,
  );
  return toldApart(names, most)[Number(y > 0)];
}

/**
 * Two names, shortened so that the first letter in which they differ is kept.
 * @type {(names: string[], most: number) => string[]}
 */
function toldApart(names, most) {
  const [first, second] = names.map((name) => [...name]);
  const longest = Math.max(first.length, second.length);
  let shared = 0;
  while (shared < longest && first[shared] === second[shared]) shared++;
  if (longest <= most || shared < most - 1) return names.map((name) => shortened(name, most));
  const tail = most - HEAD - 1;
  const [head, from] = [first.slice(0, HEAD).join(""), Math.min(shared, longest - tail)];
  return [first, second].map((name) => `${head}…${shortened(name.slice(from).join(""), tail)}`);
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
