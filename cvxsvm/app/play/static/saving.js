// Taking it away: the data, the picture and the Python.

import { find } from "./dom.js";

// All that the style sheet says about the picture, which a file must carry itself.
const STYLES = [
  ...["fill", "fill-opacity", "fill-rule", "opacity", "paint-order"],
  ...["stroke", "stroke-width", "stroke-opacity", "stroke-dasharray", "stroke-linecap"],
  ...["stroke-linejoin", "font-family", "font-size", "font-weight"],
  ...["text-anchor", "dominant-baseline"],
];
// In pixels: the width of a PNG, and the room around a picture for labels that overhang it.
const [PNG_WIDTH, BORDER] = [2400, 16];

/**
 * @param {Element} root
 * @param {import("./store.js").Store} store
 * @param {Host} host
 */
export function saving(root, store, host) {
  find(root, "#csv").onclick = () => save("csv", new Blob([csv(store.state.scene)]));

  const code = find(root, "#code");
  find(root, "#python").onclick = async () => {
    const { text, sentence } = await host.ask({ ask: "python", scene: store.state.scene });
    if (text) {
      code.value = text;
      /** @type {HTMLDialogElement} */ (find(root, "#program")).showModal();
      code.select();
    } else store.set({ notice: sentence });
  };
  find(root, "#download").onclick = () => save("py", new Blob([code.value]));

  /** @type {SVGSVGElement} */
  const svg = find(root, "#picture");
  find(root, "#svg").onclick = () => save("svg", standalone(svg));
  find(root, "#png").onclick = async () => save("png", await rastered(standalone(svg)));
}

/**
 * A row a point, with the label last. It is made here, so that it can be saved with Python gone.
 * @param {Scene} scene
 */
function csv({ points, columns, classes }) {
  /** @param {string} name */
  function cell(name) {
    // A spreadsheet would run a formula, but not a number or a bare sign.
    const formula = /^\s*[=+@-]/.test(name) && !/^[+-]([\d.]+(e[+-]?\d+)?)?$/i.test(name);
    const inert = formula ? `'${name}` : name;
    return /[",\r\n]/.test(inert) ? `"${inert.replaceAll('"', '""')}"` : inert;
  }
  const weighted = points.some(({ weight }) => weight !== 1);
  const head = [...columns, weighted ? ["weight"] : [], "label"].flat().map(cell);
  const rows = points.map(({ x, y, weight }) =>
    [x, weighted ? weight : [], cell(classes[Number(y > 0)])].flat(),
  );
  const text = [head, ...rows].map((row) => `${row}\r\n`).join("");
  return /[^\s -~]/.test(text) ? `\ufeff${text}` : text; // the mark tells a spreadsheet of UTF-8
}

/** @param {SVGSVGElement} svg */
function standalone(svg) {
  const copy = document.createElementNS("http://www.w3.org/2000/svg", "svg");
  const box = svg.getBoundingClientRect();
  const [width, height] = [box.width + 2 * BORDER, box.height + 2 * BORDER];
  const size = { width, height, viewBox: `${-BORDER} ${-BORDER} ${width} ${height}` };
  for (const [name, value] of Object.entries(size)) copy.setAttribute(name, `${value}`);
  copy.append(...svg.cloneNode(true).childNodes);
  const copies = copy.querySelectorAll("*");
  svg.querySelectorAll("*").forEach((element, i) => {
    const style = getComputedStyle(element);
    for (const name of STYLES) copies[i].setAttribute(name, style.getPropertyValue(name));
  });
  for (const [name, value] of Object.entries({ x: -BORDER, y: -BORDER, width, height }))
    find(copy, ".paper").setAttribute(name, `${value}`);
  for (const ring of copy.querySelectorAll(".selected")) ring.remove();
  return new Blob([new XMLSerializer().serializeToString(copy)], { type: "image/svg+xml" });
}

/** @param {Blob} svg */
async function rastered(svg) {
  const image = new Image();
  image.src = URL.createObjectURL(svg);
  await image.decode();
  const canvas = new OffscreenCanvas(PNG_WIDTH, (PNG_WIDTH * image.height) / image.width);
  canvas.getContext("2d")?.drawImage(image, 0, 0, canvas.width, canvas.height);
  URL.revokeObjectURL(image.src);
  return canvas.convertToBlob();
}

/** @type {(suffix: string, contents: Blob) => void} */
function save(suffix, contents) {
  const link = document.createElement("a");
  link.href = URL.createObjectURL(contents);
  link.download = `playground.${suffix}`;
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
}
