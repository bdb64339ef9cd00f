// The playground, put together. A change to the store goes to the solver at once, and all that is
// shown is drawn again from the two of them: at the next frame, or as soon as an answer comes.

import { aEditor } from "./a-editor.js";
import { CSlider } from "./c-slider.js";
import { draw, find, inputs, remembered, withStorage } from "./dom.js";
import { Editor } from "./editing.js";
import { kernelControls } from "./kernel.js";
import { firstLine, linePanel } from "./line.js";
import { picture } from "./picture.js";
import { showReadout, whyNoBoundary } from "./readout.js";
import { saving } from "./saving.js";
import { Solver } from "./solver.js";
import { sources } from "./sources.js";
import { stepsPanel } from "./steps.js";
import { Store } from "./store.js";
import { kktTable } from "./table.js";
import { contains, frameOf, layOut } from "./view.js";

// In milliseconds, how often the host is asked for its theme and its connection.
const WATCH = 500;
const THEME = "cvxsvm contrary theme";
const SAVE = "The points are still here: save them with CSV.";

/**
 * Whether a key is a notebook's own, as for running a cell or saving. Plain letters are not, or
 * editing a point could delete the cell. Nor are undo and the keys that edit a field.
 * @param {KeyboardEvent} event
 */
function isNotebooks({ key, shiftKey, ctrlKey, metaKey, altKey }) {
  if (key === "Enter") return shiftKey || ctrlKey || metaKey || altKey;
  return (ctrlKey || metaKey) && !/^([acvxyz]|Arrow.*|Home|End|Backspace|Delete)$/i.test(key);
}

/**
 * Show a playground in an element. A shadow root keeps its styles and ids apart from the page's.
 * @param {HTMLElement} parent
 * @param {Host} host
 */
export function mount(parent, host) {
  const shell = parent.appendChild(document.createElement("div"));
  shell.className = "cvxsvm-playground";
  const closing = new AbortController();
  const { signal } = closing;
  // JupyterLab reads this attribute, perhaps before the key gets here. Others need the key stopped.
  /** @param {KeyboardEvent} event */
  const claim = (event) => shell.toggleAttribute("data-lm-suppress-shortcuts", !isNotebooks(event));
  addEventListener("keydown", claim, { capture: true, signal });
  shell.addEventListener("keydown", (event) => isNotebooks(event) || event.stopPropagation());
  const shadow = shell.attachShadow({ mode: "open" });
  shadow.innerHTML = `<style>${host.files["style.css"]}</style>${host.files["layout.html"]}`;
  const root = /** @type {HTMLElement} */ (shadow.getElementById("root"));

  let contrary = withStorage((storage) => storage.getItem(THEME)) === "true";
  const theme = () => (root.dataset.theme = host.isDark() === contrary ? "light" : "dark");
  find(root, "#theme").onclick = () => {
    contrary = !contrary;
    withStorage((storage) => storage.setItem(THEME, `${contrary}`));
    theme();
  };
  theme();

  draw(find(root, "#sentence"), "Waiting for Python…");
  /** @type {App | undefined} */
  let app;
  const opened = host.ask({ ask: "open", kept: host.kept }).then((opening) => {
    draw(find(root, "#sentence"), opening.sentence);
    if (opening.scene) app = new App(root, host, opening);
  });
  async function watch() {
    theme();
    const lost = await host.lost();
    if (app) app.setLost(lost);
    else if (lost) draw(find(root, "#sentence"), lost);
    if (!signal.aborted) setTimeout(watch, WATCH);
  }
  setTimeout(watch, WATCH);
  return {
    root,
    /** @param {Scene} scene */
    adopt: (scene) => opened.then(() => app?.store.set({ scene, selected: null })),
    close() {
      closing.abort();
      opened.then(() => app?.solver.close());
    },
  };
}

class App {
  #size = { width: 0, height: 0, em: 0 };
  #due = false;
  #layOut = remembered(layOut);

  /**
   * @param {HTMLElement} root
   * @param {Host} host
   * @param {Opening} opening
   */
  constructor(root, host, opening) {
    const keep = (/** @type {Scene} */ scene) => host.keep({ version: opening.version, scene });
    const store = new Store(opening, () => this.#ask(), keep);
    this.root = root;
    this.store = store;
    /** @param {object} message */
    const ask = async (message) => {
      const reply = await host.ask(message);
      if (reply.lost) this.setLost(reply.sentence); // the watch can miss a brief loss
      return reply;
    };
    this.solver = new Solver(ask, () => this.#show());
    this.editor = new Editor(root, store, () => this.#layout);
    this.cSlider = new CSlider(root, store);
    this.always = [
      picture(root),
      sources(root, store, host),
      kernelControls(root, store),
      kktTable(root, store),
    ];
    /** @type {Record<string, (shown: Shown) => void>} */
    this.panels = {
      map: aEditor(root, store),
      line: linePanel(root, store),
      smo: stepsPanel(root, store),
    };
    saving(root, store, host);
    for (const radio of inputs(root, "#modes")) {
      radio.onchange = () => store.set({ mode: radio.value, selected: null, notice: "" });
    }
    for (const endOfAGesture of ["pointerup", "pointercancel", "keyup", "change"]) {
      root.addEventListener(endOfAGesture, () => store.finish());
    }
    root.addEventListener("keydown", ({ key }) => key === "Escape" && store.set({ notice: "" }));
    const resized = new ResizeObserver(([entry]) => this.#resize(entry.contentRect));
    resized.observe(find(root, "#stage"));
  }

  /** @param {string} lost Why Python is out of reach, or "" once it is back. */
  setLost(lost) {
    if (lost === this.store.state.lost) return;
    if (!lost) {
      this.solver.reset();
      this.store.keep(this.store.state.scene);
    }
    this.store.set({ lost, notice: "" });
  }

  /** @param {DOMRectReadOnly} stage */
  #resize({ width, height }) {
    if (!width) return; // a notebook hides the cells that are out of sight
    this.#size = { width, height, em: parseFloat(getComputedStyle(this.root).fontSize) };
    this.#ask();
  }

  get #layout() {
    const { frame, mode, scene } = this.store.state;
    return this.#layOut(frame, mode, scene.classes, this.#size);
  }

  #ask() {
    if (!this.#size.width) return;
    const { state } = this.store;
    const { scene, mode, line, step } = state;
    const [pane] = this.#layout.panes;
    const { view } = pane;
    // No point is left out of sight, as after an undo or in a narrower pane.
    if (!scene.points.every(({ x }) => contains(view, x))) {
      this.store.set({ frame: frameOf(scene) });
    } else if (mode === "line" && !line) {
      this.store.set({ line: firstLine(scene) });
    } else {
      /** @type {Record<string, object>} */
      const extra = { map: { features: pane.width / pane.height }, line: { line }, smo: { step } };
      this.solver.want({ scene, view, ...extra[mode] }, this.cSlider.fitTo(state));
      this.#showSoon();
    }
  }

  #showSoon() {
    this.root.ariaBusy = "true";
    if (!this.#due) requestAnimationFrame(() => this.#due && this.#show());
    this.#due = true;
  }

  #show() {
    this.#due = false;
    const { root, solver } = this;
    const { state } = this.store;
    const { solved, breakpoints, stale } = solver;
    const { rival, optimum, sentence, warning } = solved?.answer ?? {};
    const shown = { state, layout: this.#layout, solved, fit: rival ?? optimum, breakpoints };

    root.ariaBusy = `${!solver.current && !state.lost}`;
    root.classList.toggle("stale", stale);
    if (root.dataset.mode !== state.mode) root.dataset.mode = state.mode;
    for (const radio of inputs(root, "#modes")) radio.checked = radio.value === state.mode;
    const said = sentence || warning || (solved && whyNoBoundary(solved));
    const lines = state.lost ? [state.lost, SAVE] : [state.notice, !stale && said];
    draw(find(root, "#sentence"), lines.filter(Boolean).join("\n"));
    find(root, "#open").disabled = find(root, "#python").disabled = !!state.lost;
    showReadout(root, shown, stale);
    this.editor.show(shown);
    this.cSlider.show(shown, solver.tracing);
    for (const show of [...this.always, this.panels[state.mode]]) show?.(shown);
  }
}
