// Taking it away: the data, the picture and the Python.

import { find } from "./dom.js";

// All that the style sheet says about the picture, which a file must carry itself.
const STYLES = [
  ...["fill", "fill-opacity", "fill-rule", "opacity", "paint-order"],
  ...["stroke", "stroke-width", "stroke-opacity", "stroke-dasharray", "stroke-linecap"],
  ...["stroke-linejoin", "font-family", "font-size", "font-weight"],
  ...["text-anchor", "dominant-baseline"],
];
const PNG_WIDTH = 2400;

/**
 * @param {Element} root
 * @param {import("./store.js").Store} store
 * @param {Host} host
 */
export function saving(root, store, host) {
  /** @type {(ask: string, use: (text: string) => void) => () => Promise<void>} */
  const fromPython = (ask, use) => async () => {
    const { text, sentence } = await host.ask({ ask, scene: store.state.scene });
    if (text) use(text);
    else store.set({ notice: sentence });
  };
  // The mark at the start tells a spreadsheet that the text is UTF-8.
  const marked = (/** @type {string} */ text) => (/[^\s -~]/.test(text) ? `\ufeff${text}` : text);
  find(root, "#csv").onclick = fromPython("csv", (text) => save("csv", new Blob([marked(text)])));

  const code = find(root, "#code");
  find(root, "#python").onclick = fromPython("python", (text) => {
    code.value = text;
    /** @type {HTMLDialogElement} */ (find(root, "#program")).showModal();
    code.select();
  });
  find(root, "#download").onclick = () => save("py", new Blob([code.value]));

  /** @type {SVGSVGElement} */
  const svg = find(root, "#picture");
  find(root, "#svg").onclick = () => save("svg", standalone(svg));
  find(root, "#png").onclick = async () => save("png", await rastered(standalone(svg)));
}

/** @param {SVGSVGElement} svg */
function standalone(svg) {
  const copy = document.createElementNS("http://www.w3.org/2000/svg", "svg");
  const { width, height } = svg.getBoundingClientRect();
  const size = { width, height, viewBox: `0 0 ${width} ${height}` };
  for (const [name, value] of Object.entries(size)) copy.setAttribute(name, `${value}`);
  copy.append(...svg.cloneNode(true).childNodes);
  const copies = copy.querySelectorAll("*");
  svg.querySelectorAll("*").forEach((element, i) => {
    const style = getComputedStyle(element);
    for (const name of STYLES) copies[i].setAttribute(name, style.getPropertyValue(name));
  });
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
