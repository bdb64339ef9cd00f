// The host for `cvxsvm play`: messages go by HTTP, and the tab keeps the scene across a reload.

import { mount } from "./app.js";
import { withStorage } from "./dom.js";

// Each run of the command has its own path, so an old scene never displaces a FILE just named.
const KEY = `cvxsvm ${location.pathname}`;
const LOST = "Python does not answer. Is cvxsvm play still running?";
// In milliseconds, how long Python may be silent. After Ctrl-Z it neither answers nor refuses.
const SILENCE = 10_000;

/** @param {object} message */
async function ask(message) {
  try {
    const response = await fetch("ask", { method: "POST", body: JSON.stringify(message) });
    return await response.json();
  } catch {
    return { sentence: LOST, lost: true };
  }
}

async function lost() {
  const signal = AbortSignal.timeout(SILENCE);
  return (await fetch("page.html", { signal }).catch(() => null))?.ok ? "" : LOST;
}

const texts = ["layout.html", "style.css"].map(async (name) => {
  return [name, await (await fetch(name)).text()];
});
const { root } = mount(document.body, {
  files: Object.fromEntries(await Promise.all(texts)),
  ask,
  kept: withStorage((storage) => JSON.parse(storage.getItem(KEY) ?? "null")),
  keep: (kept) => withStorage((storage) => storage.setItem(KEY, JSON.stringify(kept))),
  isDark: () => matchMedia("(prefers-color-scheme: dark)").matches,
  lost,
});
root.focus();
