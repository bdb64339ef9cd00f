// Where a scene comes from: the examples, a file, or the history.

import { assign, discardTyping, draw, find, h } from "./dom.js";
import { shortened } from "./format.js";

// A line of a refusal that ends in the flags that mend the file. The playground has no other model.
const REMEDY = /^\s*To .*?, pass (?!.*--model)(--.*)$/gm;
// A sparse file can have a million columns, which no menu could hold.
const MOST_COLUMNS = 2000;

/** @type {(root: HTMLElement, store: import("./store.js").Store, host: Host) => (shown: Shown) => void} */
export function sources(root, store, host) {
  const { presets } = store.opening;
  const menu = find(root, "#presets");
  const texts = presets.map(({ scene }) => JSON.stringify(scene));
  draw(
    menu,
    h("option", { value: -1, hidden: "" }, "Choose an example…"),
    presets.map(({ title }, value) => h("option", { value }, shortened(title, 40))),
  );
  menu.onchange = () => store.load(presets[Number(menu.value)].scene);

  opener(root, store, host);

  const [undo, redo] = [find(root, "#undo"), find(root, "#redo")];
  undo.onclick = () => store.undo();
  redo.onclick = () => store.redo();
  root.addEventListener("keydown", (event) => {
    const key = event.key.toLowerCase();
    if (!(event.ctrlKey || event.metaKey) || !["y", "z"].includes(key)) return;
    if (root.querySelector("dialog[open]")) return;
    event.preventDefault(); // a field's own history would bring back a value that is not the scene's
    if (discardTyping(/** @type {HTMLInputElement} */ (event.target))) return;
    if (key === "y" || event.shiftKey) store.redo();
    else store.undo();
  });

  return ({ state }) => {
    assign(menu, { value: texts.indexOf(JSON.stringify(state.scene)) });
    undo.ariaDisabled = `${!store.past.length}`;
    redo.ariaDisabled = `${!store.future.length}`;
  };
}

/**
 * Open…, with a dialog for what a file still needs: the flags that its refusal names, or two columns.
 * @type {(root: HTMLElement, store: import("./store.js").Store, host: Host) => void}
 */
function opener(root, store, host) {
  const [chooser, flags] = [find(root, "#file"), find(root, "#flags input")];
  /** @type {HTMLDialogElement} */
  const dialog = find(root, "#opening");
  const menus = [...dialog.querySelectorAll("select")];
  const [remedies, flagsRow, columnsRow] = ["#remedies", "#flags", "#columns"].map((id) =>
    find(root, id),
  );
  flags.oninput = () => (columnsRow.hidden = true); // other flags may leave other columns

  /** @type {(file: File, picked?: number[]) => Promise<void>} */
  async function read(file, picked) {
    const { name } = file;
    const reply =
      file.size > store.opening.mostBytes
        ? { sentence: `${name} is too large to open here. Use cvxsvm play FILE.` }
        : await host.ask({
            ask: "read",
            name,
            base64: await encoded(file),
            flags: flags.value,
            picked,
          });
    const { scene, account, columns = [], sentence = "" } = reply;
    if (scene) {
      // A file holds only points, so the rest of the problem stays.
      const { C, A, kernel, bias } = store.state.scene;
      const lines = [account, "C, A, the kernel and the bias are as they were."];
      if (picked) lines.push("Only the two features picked are used, and each point has weight 1.");
      dialog.close();
      store.load({ ...scene, C, A, kernel, bias }, lines.join("\n"));
      return;
    }
    const among = columns.length > MOST_COLUMNS ? ` of the first ${MOST_COLUMNS}` : "";
    draw(
      find(root, "#needs"),
      sentence || `${name} has ${columns.length} features. Pick two${among}.`,
    );
    const offered = [...sentence.matchAll(REMEDY)].map(([, remedy]) => remedy);
    draw(
      remedies,
      offered.map((value) => h("button", { type: "button", value }, `Open with ${value}`)),
    );
    flagsRow.hidden = !flags.value && !sentence.includes(" --");
    columnsRow.hidden = !columns.length;
    find(root, "#retry").hidden = columnsRow.hidden && flagsRow.hidden;
    /** @type {Sketch[]} */
    const options = columns
      .slice(0, MOST_COLUMNS)
      .map((/** @type {string} */ column) => h("option", {}, column));
    menus.forEach((menu, k) => {
      draw(menu, options);
      menu.selectedIndex = k;
    });
    find(root, "#opening form").onsubmit = (event) => {
      event.preventDefault();
      read(file, columnsRow.hidden ? undefined : menus.map((menu) => menu.selectedIndex));
    };
    remedies.onclick = ({ target }) => {
      if (!(target instanceof HTMLButtonElement)) return;
      flags.value = `${flags.value} ${target.value}`.trim();
      read(file);
    };
    if (!dialog.open) dialog.showModal();
  }

  find(root, "#open").onclick = () => chooser.click();
  find(root, "#cancel").onclick = () => dialog.close();
  chooser.onchange = () => {
    const file = chooser.files?.[0];
    chooser.value = flags.value = "";
    if (file) read(file);
  };
}

/** @param {Blob} file */
async function encoded(file) {
  const bytes = new Uint8Array(await file.arrayBuffer());
  return btoa(Array.from(bytes, (byte) => String.fromCharCode(byte)).join(""));
}
