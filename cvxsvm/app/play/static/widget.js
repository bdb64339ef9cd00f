// The host for a notebook: messages go through the widget's model, and Python keeps the scene.

/**
 * Import one of the modules that Python sent as text. Each gets an address of its own, which takes
 * the place of its name wherever it is imported.
 * @param {string} name
 * @param {Record<string, string>} files
 */
async function load(name, files) {
  /** @type {Record<string, string>} */
  const addresses = {};
  /** @type {(file: string) => string} */
  const addressOf = (file) => {
    const text = files[file].replace(/from "\.\/(.+)";/g, (_, one) => `from "${addressOf(one)}";`);
    return (addresses[file] ??= URL.createObjectURL(new Blob([text], { type: "text/javascript" })));
  };
  const module = await import(addressOf(name));
  Object.values(addresses).forEach(URL.revokeObjectURL);
  return module;
}

/** @param {{ model: any, el: HTMLElement }} widget */
async function render({ model, el }) {
  const files = model.get("_files");
  /** @type {typeof import("./app.js")} */
  const { mount } = await load("app.js", files);
  /** @type {Map<number, (reply: unknown) => void>} */
  const waiting = new Map();

  // JupyterLab shows its kernel. Other notebooks only mark the widget when theirs has gone.
  const kernel = model.widget_manager?.kernel;
  let ended = false;
  /** @type {(sender: unknown, status: string) => void} */
  const noteStatus = (_, status) => void (ended ||= /restarting|dead/.test(status));
  kernel?.statusChanged?.connect(noteStatus);

  function lost() {
    if (ended || kernel?.isDisposed || el.closest(".jupyter-widgets-disconnected"))
      return "The kernel has stopped or restarted. Run the cell again.";
    return /connecting|disconnected/.test(kernel?.connectionStatus)
      ? "Jupyter does not answer."
      : "";
  }

  /** @param {object} message */
  async function ask(message) {
    if (lost()) return { sentence: lost(), lost: true };
    const id = Math.random();
    model.send({ id, message });
    return new Promise((resolve) => waiting.set(id, resolve));
  }

  /** @param {{ id: number, reply: unknown, kept: Scene | null }} content */
  function hear({ id, reply, kept }) {
    if (waiting.has(id)) waiting.get(id)?.(reply);
    else if (kept) app.adopt(kept); // from another view of this widget
    waiting.delete(id);
  }

  model.on("msg:custom", hear);
  const app = mount(el, {
    files,
    ask,
    lost,
    keep: ({ scene }) => ask({ ask: "keep", scene }),
    // Notebooks name their themes in different ways, but a dark one always has light text.
    isDark: () => Number(getComputedStyle(el).color.match(/[\d.]+/g)?.[1]) > 128,
  });
  return () => {
    model.off("msg:custom", hear);
    kernel?.statusChanged?.disconnect(noteStatus);
    app.close();
  };
}

export default { render };
