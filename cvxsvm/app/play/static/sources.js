// Where a scene comes from: the examples, a file, or the history.

import { assign, discardTyping, draw, find, h } from "./dom.js";
import { shortened } from "./format.js";

/** @type {(root: HTMLElement, store: import("./store.js").Store, host: Host) => (shown: Shown) => void} */
export function sources(root, store, host) {
  const { presets, mostBytes } = store.opening;
  const [menu, chooser] = [find(root, "#presets"), find(root, "#file")];
  const texts = presets.map(({ scene }) => JSON.stringify(scene));
  draw(
    menu,
    h("option", { value: -1, hidden: "" }, "Choose an example…"),
    presets.map(({ title }, value) => h("option", { value }, shortened(title, 40))),
  );
  menu.onchange = () => store.load(presets[Number(menu.value)].scene);

  find(root, "#open").onclick = () => chooser.click();
  chooser.onchange = async () => {
    const file = chooser.files?.[0];
    if (!file) return;
    const { scene, sentence } =
      file.size > mostBytes
        ? { scene: null, sentence: `${file.name} is too large to open here. Use cvxsvm play FILE.` }
        : await host.ask({ ask: "read", name: file.name, base64: await encoded(file) });
    chooser.value = "";
    if (scene) store.load(scene);
    else store.set({ notice: sentence });
  };

  const [undo, redo] = [find(root, "#undo"), find(root, "#redo")];
  undo.onclick = () => store.undo();
  redo.onclick = () => store.redo();
  root.addEventListener("keydown", (event) => {
    const key = event.key.toLowerCase();
    if (!(event.ctrlKey || event.metaKey) || !["y", "z"].includes(key)) return;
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

/** @param {Blob} file */
async function encoded(file) {
  const bytes = new Uint8Array(await file.arrayBuffer());
  return btoa(Array.from(bytes, (byte) => String.fromCharCode(byte)).join(""));
}
