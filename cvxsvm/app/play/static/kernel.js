// The choice of kernel, its parameters, and the bias.

import { assign, draw, fill, find, h, inputs } from "./dom.js";
import { fitted, maths, shortened } from "./format.js";
import { Decades, HUGE, squaredSpread, TINY } from "./ranges.js";
import { dot, midpoint, snapped } from "./vectors.js";
import { frameOf } from "./view.js";

/** @type {(x: string) => string} */
const inner = (x) => (x === "x" ? "xᵀx′" : `(${x})ᵀ${x}′`);
/** @type {Record<string, (x: string) => string>} */
const FORMULAS = {
  linear: (x) => `k = ${inner(x)}`,
  poly: (x) => `k = (γ ${inner(x)} + c)ᵖ`,
  rbf: (x) => `k = exp(−γ‖${x} − ${x}′‖²)`,
};
const [MOST_DEGREE, MOST_COEF0] = [6, 5];
// The characters that each field has room for.
const ROOM = { gamma: 8, degree: 2, coef0: 5 };
/** @type {Record<string, [string, (value: number) => boolean]>} */
const ALLOWED = {
  gamma: ["γ must be a positive number, such as 0.5 or 1/3.", (v) => v >= TINY && v <= HUGE],
  degree: ["p must be a whole number from 1 to 99.", (v) => v % 1 === 0 && v >= 1 && v <= 99],
  coef0: ["c must be 0 or a positive number.", (v) => v >= 0 && v <= HUGE],
};

/** @type {(root: Element, store: import("./store.js").Store) => (shown: Shown) => void} */
export function kernelControls(root, store) {
  const [menu, bias, range] = [find(root, "#kernel"), find(root, "#bias"), new Decades()];
  const { givenKernel } = store.opening;
  const titles = { linear: "Linear kernel", poly: "Polynomial kernel", rbf: "RBF kernel" };
  draw(
    menu,
    Object.entries(titles).map(([value, title]) => h("option", { value }, title)),
    givenKernel && h("option", { value: "given" }, "Your kernel"),
  );
  menu.onchange = () => store.commit({ kernel: usual(menu.value, store.state.scene) });
  bias.onchange = () => store.commit({ bias: bias.checked });

  const names = /** @type {const} */ (["gamma", "degree", "coef0"]);
  for (const name of names) {
    const [[slider, field], [wanted, allows]] = [inputs(root, `#${name}`), ALLOWED[name]];
    /** @param {number} value */
    const changes = (value) => ({ kernel: { ...store.state.scene.kernel, [name]: value } });
    slider.oninput = () => {
      const stop = slider.valueAsNumber;
      store.edit(changes(name === "gamma" ? Number((10 ** stop).toPrecision(2)) : stop));
    };
    field.onchange = () => store.enter(field, wanted, (value) => allows(value) && changes(value));
  }

  return ({ state }) => {
    const { kernel } = state.scene;
    const { gamma = 1, degree = 1, coef0 = 0 } = kernel;
    const middle = Math.round(Math.log10(usual(kernel.name, state.scene).gamma ?? 1));
    range.cover(middle - 2, middle + 2, gamma);
    const sliders = {
      gamma: { min: range.low, max: range.high, step: 0.1, value: snapped(Math.log10(gamma), 0.1) },
      degree: { min: 1, max: Math.max(MOST_DEGREE, degree), step: 1, value: degree },
      coef0: { min: 0, max: Math.max(MOST_COEF0, coef0), step: 0.25, value: coef0 },
    };
    for (const name of names) {
      const text = fitted(kernel[name] ?? 0, ROOM[name]);
      assign(find(root, `#${name}`), { hidden: !(name in kernel) });
      const [slider, field] = inputs(root, `#${name}`);
      assign(slider, { ...sliders[name], ariaValueText: text });
      fill(field, text);
    }
    assign(menu, { value: kernel.name });
    bias.checked = state.scene.bias;
    const formula = FORMULAS[kernel.name]?.(state.scene.A ? "Ax" : "x");
    draw(find(root, "#formula"), formula ? maths(formula) : shortened(givenKernel ?? "", 50));
  };
}

/**
 * A kernel of this name, with a γ that suits the size of the data.
 * @type {(name: string, scene: Scene) => Kernel}
 */
function usual(name, scene) {
  /** @param {number} squaredSize */
  const gamma = (squaredSize) => Number((2 / squaredSize).toPrecision(1));
  if (name === "rbf") return { name, gamma: gamma(squaredSpread(scene)) };
  if (name !== "poly") return { name };
  const [low, high] = frameOf(scene);
  const centre = midpoint(low, high);
  const offset = Math.hypot(...(scene.A?.map((row) => dot(row, centre)) ?? centre));
  return { name, degree: 3, gamma: gamma(squaredSpread(scene) + offset ** 2), coef0: 1 };
}
