// The state, and the history of its scenes.

import { parsed, shortened } from "./format.js";
import { frameOf } from "./view.js";

export class Store {
  /** @type {{ scene: Scene, frame: View }[]} */
  past = [];
  /** @type {{ scene: Scene, frame: View }[]} */
  future = [];
  /** Whether a gesture is under way. All its edits are undone together. */
  editing = false;

  /**
   * @param {Opening} opening
   * @param {() => void} changed Called after any change.
   * @param {(scene: Scene) => void} keep Called once a change to the scene is complete.
   */
  constructor(opening, changed, keep) {
    this.opening = opening;
    this.changed = changed;
    this.keep = keep;
    /** @type {State} */
    this.state = { ...start(opening.scene), adding: 1, reveal: false, notice: "", lost: "" };
  }

  /** @param {Partial<State>} changes */
  set(changes) {
    this.state = { ...this.state, ...changes };
    this.changed();
  }

  /**
   * Change the scene, as a part of a gesture that `finish` ends.
   * @param {Partial<Scene>} changes
   * @param {Partial<State>} [others]
   */
  edit(changes, others) {
    const { scene, frame } = this.state;
    if (!this.editing) this.past.push({ scene, frame });
    this.editing = true;
    this.set({ scene: { ...scene, ...changes }, notice: "", ...others });
  }

  finish() {
    if (!this.editing) return;
    this.editing = false;
    // A gesture that changed nothing is no step of the history.
    if (JSON.stringify(this.past.at(-1)?.scene) === JSON.stringify(this.state.scene))
      this.past.pop();
    else this.future = [];
    this.keep(this.state.scene);
    this.changed();
  }

  /**
   * A whole gesture at once.
   * @param {Partial<Scene>} changes
   * @param {Partial<State>} [others]
   */
  commit(changes, others) {
    this.finish();
    this.edit(changes, others);
    this.finish();
  }

  /** @type {(scene: Scene, notice?: string) => void} */
  load(scene, notice = "") {
    this.commit({}, { ...start(scene), notice });
  }

  /**
   * Change the scene by the number in a field. If `changes` gives nothing, say what is `wanted`.
   * @type {(field: HTMLInputElement, wanted: string, changes: (value: number) => Partial<Scene> | false) => void}
   */
  enter(field, wanted, changes) {
    const found = changes(parsed(field.value));
    delete field.dataset.filled; // so that the field goes back to the scene's own value
    if (found) this.commit(found);
    else this.set({ notice: `“${shortened(field.value, 20)}” was not taken. ${wanted}` });
  }

  undo() {
    this.#travel(this.past, this.future);
  }

  redo() {
    this.#travel(this.future, this.past);
  }

  /** @type {(from: Store["past"], to: Store["past"]) => void} */
  #travel(from, to) {
    this.finish();
    const { scene, frame, selected, line } = this.state;
    const then = from.pop();
    if (!then) return;
    to.push({ scene, frame });
    const sameRows = then.scene.points.length === scene.points.length;
    // Edits share their names of columns. Another file or example has its own, and needs a new line.
    const sameSource = then.scene.columns === scene.columns;
    this.set({
      ...then,
      selected: sameRows ? selected : null,
      line: sameSource ? line : null,
      notice: "",
    });
    this.keep(then.scene);
  }
}

/** @param {Scene} scene */
function start(scene) {
  const mode = scene.A ? "map" : "optimum";
  return { scene, frame: frameOf(scene), mode, selected: null, line: null, step: 0 };
}
