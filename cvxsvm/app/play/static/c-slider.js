// The slider for C. It is logarithmic, its last stop is the hard margin, and it marks the breakpoints.

import { assign, draw, fill, find, h } from "./dom.js";
import { counted, fitted, number } from "./format.js";
import { Decades, HUGE, squaredSpread, TINY } from "./ranges.js";

// Stops to a power of ten, and the stretch at the end that stands for C = ∞.
const [STOPS, HARD] = [40, 20];
// The characters that the field has room for.
const ROOM = 9;

export class CSlider {
  #range = new Decades();
  /** @type {(number | undefined)[]} */
  #neighbours = [];

  /**
   * @param {Element} root
   * @param {import("./store.js").Store} store
   */
  constructor(root, store) {
    this.root = root;
    const [slider, field] = [find(root, "#C-slider"), find(root, "#C-number")];
    slider.oninput = () => store.edit({ C: this.#valueAt(slider.valueAsNumber) });
    slider.onkeydown = (event) => {
      const [{ C }, most] = [store.state.scene, this.#valueAt(this.#stopOf(null) - HARD)];
      const up = C === most && ["ArrowRight", "ArrowUp"].includes(event.key);
      const down = C === null && ["ArrowLeft", "ArrowDown"].includes(event.key);
      if (!up && !down) return;
      event.preventDefault(); // one press crosses the whole of the last stretch
      store.edit({ C: up ? null : most });
    };
    const wanted =
      "C must be a positive number, such as 0.5, 1/3 or 1000, or inf for the hard margin.";
    field.onchange = () =>
      store.enter(field, wanted, (C) =>
        C === Infinity ? { C: null } : C >= TINY && C <= HUGE && { C },
      );
    ["#earlier", "#later"].forEach((id, i) => {
      find(root, id).onclick = () =>
        this.#neighbours[i] && store.commit({ C: this.#neighbours[i] });
    });
  }

  /**
   * Fit the slider to the data, and give its greatest finite C. Features k times as large need a C
   * that is k² times as small.
   * @param {State} state
   */
  fitTo(state) {
    const linear = state.scene.kernel.name === "linear";
    const thousands = Math.round(Math.log10(squaredSpread(state.scene)) / 3);
    const middle = linear ? -3 * thousands : 1;
    this.#range.cover(middle - 3, middle + 3, state.scene.C);
    return 10 ** this.#range.high;
  }

  /** @type {(shown: Shown, tracing: boolean) => void} */
  show({ state, breakpoints, layout }, tracing) {
    const { C } = state.scene;
    const { low, high } = this.#range;
    const stops = { max: this.#stopOf(null), value: Math.round(this.#stopOf(C)) };
    assign(find(this.root, "#C-slider"), { ...stops, ariaValueText: number(C) });
    fill(find(this.root, "#C-number"), fitted(C, ROOM));

    /** @param {number | null} value */
    const x = (value) => `${(100 * this.#stopOf(value)) / this.#stopOf(null)}%`;
    const stride = Math.ceil(((high - low) * 6.5 * layout.em) / layout.width);
    const powers = Array.from(
      { length: (high - low) / stride + 1 },
      (_, i) => 10 ** (low + i * stride),
    );
    const bends = (breakpoints ?? []).filter((value) => value >= 10 ** low);
    draw(
      find(this.root, "#C-marks"),
      [...powers.filter((value) => stride === 1 || value < 10 ** high), null].map((value) =>
        h("text", { x: x(value), y: "88%" }, number(value)),
      ),
      bends.map((value) => h("line", { x1: x(value), x2: x(value), y1: "8%", y2: "58%" })),
    );
    const all = breakpoints ?? [];
    const now = C ?? Infinity;
    this.#neighbours = [all.findLast((value) => value < now), all.find((value) => value > now)];
    find(this.root, "#earlier").ariaDisabled = `${!this.#neighbours[0]}`;
    find(this.root, "#later").ariaDisabled = `${!this.#neighbours[1]}`;
    const unknown = tracing ? "… breakpoints" : "no path";
    draw(find(this.root, "#bends"), breakpoints ? counted(all.length, "breakpoint") : unknown);
  }

  /** @param {number | null} C */
  #stopOf(C) {
    const { low, high } = this.#range;
    return C === null ? STOPS * (high - low) + HARD : STOPS * (Math.log10(C) - low);
  }

  /** @param {number} stop */
  #valueAt(stop) {
    const { low, high } = this.#range;
    if (stop > this.#stopOf(null) - HARD / 2) return null;
    return Number((10 ** Math.min(low + stop / STOPS, high)).toPrecision(3));
  }
}
