// Stepping through SMO, with the dual value's climb to the optimum.

import { assign, draw, find, h } from "./dom.js";
import { number } from "./format.js";
import { disc } from "./marks.js";
import { clamp } from "./vectors.js";

/** @type {(root: Element, store: import("./store.js").Store) => (shown: Shown) => void} */
export function stepsPanel(root, store) {
  const slider = find(root, "#step");
  const [back, forward] = [find(root, "#back"), find(root, "#forward")];
  let last = 0;
  /** @param {number} by */
  const go = (by) => store.set({ step: clamp(Math.min(store.state.step, last) + by, 0, last) });
  back.onclick = () => go(-1);
  forward.onclick = () => go(1);
  slider.oninput = () => store.set({ step: slider.valueAsNumber });

  return ({ state, solved }) => {
    const { run, optimum } = solved?.answer ?? {};
    last = run ? run.history.length - 1 : 0;
    assign(slider, { max: last, value: state.step });
    back.ariaDisabled = `${!run || state.step === 0}`;
    forward.ariaDisabled = `${state.step >= last}`;
    draw(find(root, "#climb"), run && optimum && climb(run, optimum.numbers.primal ?? 1));
  };
}

/** @type {(run: Run, best: number) => Child} */
function climb({ history, step, pair }, best) {
  const [left, width, top, height] = [6, 368, 20, 50];
  const points = history.map((value, i) => {
    return [
      left + (width * i) / Math.max(history.length - 1, 1),
      top + height * (1 - value / best),
    ];
  });
  const change = `changed α of point${pair.length > 1 ? "s" : ""} ${pair.map((i) => i + 1).join(" and ")}`;
  const caption = step ? `Step ${step} ${change}` : "SMO starts from α = 0";
  return [
    h("path", { class: "ghost", d: `M${left},${top}h${width}` }),
    h("text", { x: left, y: 8 }, `The dual climbs to the optimum, ${number(best)}`),
    h("path", { class: "ahead", d: `M${points.join("L")}` }),
    h("path", { class: "arrow", d: `M${points.slice(0, step + 1).join("L")}` }),
    h("path", { class: "handle", d: disc(points[step], 4) }),
    h("text", { class: "end", x: left + width, y: top + height - 4 }, caption),
  ];
}
