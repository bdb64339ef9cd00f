// Adding, moving, flipping and deleting points: by pointer, by keyboard and by the toolbar.

import { draw, find, inputs, onGesture } from "./dom.js";
import { className, digitsFor, number } from "./format.js";
import { grabLine, handlesOf, withHandle } from "./line.js";
import { minus, nearest, plus } from "./vectors.js";
import { contains, frameOf, place, toData, toScreen, widened } from "./view.js";

// In pixels, an arrow's step without and with Shift.
const [STEP, FINE_STEP] = [10, 1];
// In ems, how near a mouse and a finger must be to take hold. A point's ring or square is within it.
const [REACH, TOUCH_REACH] = [1.2, 1.5];
/** @type {Record<string, Vec>} */
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };
const KEYS = "N, P: select. Arrows: move. A: add. F: flip.";

export class Editor {
  /** @type {Shown | undefined} */
  #shown;
  /** The rows under the last two presses. A double-click flips only a point that both were on. */
  #pressed = [-1, -1];

  /**
   * @param {Element} root
   * @param {import("./store.js").Store} store
   * @param {() => Layout} layout
   */
  constructor(root, store, layout) {
    this.root = root;
    this.store = store;
    this.layout = layout;
    /** @type {SVGSVGElement} */
    const svg = (this.svg = find(root, "#picture"));
    onGesture(svg, (at, event) => this.#press(at, event));
    svg.ondblclick = () => Math.min(...this.#pressed) >= 0 && this.#flip();
    svg.addEventListener("keydown", (event) => this.#key(event) && event.preventDefault());
    find(root, "#conditions").addEventListener("keydown", (event) => {
      if (this.#row >= 0 && this.#key(event)) event.preventDefault();
    });
    svg.onfocus = svg.onblur = () => store.changed();

    for (const radio of inputs(root, "#adding")) {
      radio.onchange = () => store.set({ adding: Number(radio.value) });
    }
    find(root, "#flip").onclick = () => this.#flip();
    find(root, "#delete").onclick = () => this.#delete();
    find(root, "#clear").onclick = () => this.#keepOnly([]);
    find(root, "#wider").onclick = () => store.set({ frame: widened(store.state.frame, 1.5) });
    find(root, "#fit").onclick = () => store.set({ frame: frameOf(store.state.scene) });
  }

  /** @param {Shown} shown */
  show(shown) {
    const { scene, adding } = (this.#shown = shown).state;
    for (const radio of inputs(this.root, "#adding")) {
      radio.checked = Number(radio.value) === adding;
      draw(/** @type {Element} */ (radio.nextSibling), className(scene, Number(radio.value)));
    }
    const point = scene.points[this.#row];
    find(this.root, "#flip").disabled = find(this.root, "#delete").disabled = !point;
    find(this.root, "#clear").disabled = !scene.points.length;
    let hint = "Drag a point, or click to add one.";
    if (point) {
      const [low, high] = frameOf(scene);
      const x = point.x.map((value, k) => number(value, digitsFor(value, high[k] - low[k])));
      hint = `Point ${this.#row + 1}: (${x.join(", ")})`;
    }
    if (this.#handles.length) hint = "Drag the line, a margin or a handle.";
    draw(find(this.root, "#hint"), this.svg.matches(":focus-visible") ? KEYS : hint);
  }

  get #pane() {
    return this.layout().panes[0];
  }

  /** The selected point's row, or −1. */
  get #row() {
    const { selected } = this.store.state;
    return selected?.kind === "point" ? selected.index : -1;
  }

  /** Where the line's handles are on the screen, if it is shown. */
  get #handles() {
    return handlesOf(this.store.state, this.#pane);
  }

  /** Where the selected point or handle is on the screen. */
  get #selectedAt() {
    const { selected, scene } = this.store.state;
    if (selected?.kind === "handle") return this.#handles[selected.index];
    return selected ? toScreen(this.#pane, scene.points[selected.index].x) : undefined;
  }

  /** @type {(at: Vec, event: PointerEvent) => Gesture} */
  #press(at, event) {
    const [pane, { scene, adding }] = [this.#pane, this.store.state];
    const reach = (event.pointerType === "touch" ? TOUCH_REACH : REACH) * this.layout().em;
    const places = scene.points.map(({ x }) => toScreen(pane, x));
    const [handle, row] = [nearest(this.#handles, at, reach), nearest(places, at, reach)];
    this.#pressed = [this.#pressed[1], row];
    if (handle >= 0 || row >= 0) {
      this.store.set({
        selected: handle < 0 ? { kind: "point", index: row } : { kind: "handle", index: handle },
      });
      const grip = minus(this.#selectedAt ?? at, at);
      return { drag: (to) => this.#move(plus(to, grip)) };
    }
    // The sentence lets presses through, so that it hides no point from a drag.
    const { left, top, right, bottom } = find(this.root, "#sentence").getBoundingClientRect();
    const onSentence = left <= event.x && event.x <= right && top <= event.y && event.y <= bottom;
    if (onSentence) return { click: () => this.store.set({ notice: "" }) };
    if (!this.#shown || !contains(pane.view, toData(pane, at))) return {};
    const moved = grabLine(this.#shown, at, reach);
    if (moved) return { drag: (to) => this.store.set({ line: moved(to) }) };
    return { click: () => this.#add(at, event.shiftKey ? -adding : adding) };
  }

  /**
   * Act on a key, and say whether it was one of ours.
   * @param {KeyboardEvent} event
   */
  #key({ key, shiftKey, ctrlKey, metaKey, altKey }) {
    if (ctrlKey || metaKey || altKey) return false;
    const at = this.#selectedAt;
    const { left, top, width, height } = this.#pane;
    const letter = key.toLowerCase();
    if (key in ARROWS && at)
      this.#move(plus(at, ARROWS[key], shiftKey ? FINE_STEP : STEP), ARROWS[key]);
    else if (key in ARROWS || letter === "n") this.#select(1);
    else if (letter === "p") this.#select(-1);
    else if (letter === "f") this.#flip();
    else if (key === "Delete" || key === "Backspace") this.#delete();
    else if (key === "Escape") this.store.set({ selected: null });
    else if (letter === "a") {
      const beside = at ? plus(at, [2 * STEP, 0]) : [left + width / 2, top + height / 2];
      this.#add(beside, this.store.state.adding);
    } else return false;
    return true;
  }

  /**
   * Select the next or the previous among the handles and the points.
   * @param {number} by
   */
  #select(by) {
    const { selected, scene } = this.store.state;
    /** @type {NonNullable<State["selected"]>[]} */
    const all = this.#handles.map((_, index) => ({ kind: "handle", index }));
    for (const index of scene.points.keys()) all.push({ kind: "point", index });
    const now = all.findIndex(
      ({ kind, index }) => kind === selected?.kind && index === selected.index,
    );
    this.store.set({
      selected: all.at(now < 0 ? Math.min(by, 0) : (now + by) % all.length) ?? null,
    });
  }

  /** @type {(at: Vec, y: number) => void} */
  #add(at, y) {
    const { points } = this.store.state.scene;
    const { mostPoints } = this.store.opening;
    if (points.length >= mostPoints) {
      this.store.set({ notice: `The playground holds ${mostPoints} points. Delete one first.` });
      return;
    }
    const added = [...points, { x: place(this.#pane, at), y, weight: 1 }];
    this.store.commit({ points: added }, { selected: { kind: "point", index: points.length } });
  }

  /**
   * Move what is selected. A point keeps any coordinate that the move is not `along`.
   * @type {(to: Vec, along?: Vec) => void}
   */
  #move(to, along = [1, 1]) {
    const { selected, scene, line } = this.store.state;
    if (selected?.kind === "handle" && line) {
      this.store.set({ line: withHandle(line, this.#pane, selected.index, to) });
    } else if (selected) {
      const point = scene.points[selected.index];
      const x = place(this.#pane, to).map((value, k) => (along[k] ? value : point.x[k]));
      this.store.edit({ points: scene.points.with(selected.index, { ...point, x }) });
    }
  }

  #flip() {
    const { points } = this.store.state.scene;
    const point = points[this.#row];
    if (point) this.store.commit({ points: points.with(this.#row, { ...point, y: -point.y }) });
  }

  #delete() {
    if (this.#row >= 0) this.#keepOnly(this.store.state.scene.points.toSpliced(this.#row, 1));
  }

  /** @param {Point[]} points */
  #keepOnly(points) {
    this.store.commit({ points }, { selected: null });
    this.svg.focus({ preventScroll: true }); // as the button is about to be disabled
  }
}
