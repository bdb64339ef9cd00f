// Making and finding elements. Text is only ever set as text, so a label can never become markup.

// In pixels, how far a mouse and a finger may stray in a click.
const [SLOP, TOUCH_SLOP] = [4, 10];

/** @type {(tag: string, attributes?: Attributes, ...children: Child[]) => Sketch} */
export const h = (tag, attributes = {}, ...children) => ({ tag, attributes, children });

/**
 * What each element was last given. Reading that back from the document would be far slower.
 * @type {WeakMap<Element, { node: ChildNode, as: Sketch | string }[]>}
 */
const drawn = new WeakMap();

/**
 * Make an element's children like these, changing only what differs from the last time.
 * @param {Element} parent
 * @param {Child[]} children
 */
export function draw(parent, ...children) {
  const before = drawn.get(parent) ?? [];
  const now = flattened(children).map((as, i) => {
    const old = before[i];
    if (old?.as === as) return old;
    if (old && tagOf(old.as) === tagOf(as)) return { node: updated(old.node, as, old.as), as };
    const made =
      typeof as === "string" ? new Text() : document.createElementNS(parent.namespaceURI, as.tag);
    if (old) old.node.replaceWith(made);
    else parent.append(made);
    return { node: updated(made, as, ""), as };
  });
  for (const { node } of before.slice(now.length)) node.remove();
  drawn.set(parent, now);
}

/** @param {Sketch | string} child */
const tagOf = (child) => (typeof child === "string" ? "" : child.tag);

/** @type {(children: Child[], found?: (Sketch | string)[]) => (Sketch | string)[]} */
function flattened(children, found = []) {
  for (const child of children) {
    if (Array.isArray(child)) flattened(child, found);
    else if (child) found.push(child);
  }
  return found;
}

/** @type {(node: ChildNode, as: Sketch | string, was: Sketch | string) => ChildNode} */
function updated(node, as, was) {
  if (typeof as === "string") {
    node.nodeValue = as;
    return node;
  }
  const element = /** @type {Element} */ (node);
  const old = typeof was === "string" ? {} : was.attributes;
  for (const name in old) if (!(name in as.attributes)) element.removeAttribute(name);
  for (const name in as.attributes) {
    if (old[name] !== as.attributes[name]) element.setAttribute(name, `${as.attributes[name]}`);
  }
  draw(element, as.children);
  return node;
}

/**
 * A function that is not worked out again while its arguments are the very same.
 * @template {unknown[]} Arguments
 * @template Result
 * @param {(...given: Arguments) => Result} work
 * @returns {(...given: Arguments) => Result}
 */
export function remembered(work) {
  /** @type {{ given: Arguments, result: Result } | undefined} */
  let last;
  return (...given) => {
    if (!last?.given.every((value, i) => value === given[i]))
      last = { given, result: work(...given) };
    return last.result;
  };
}

/**
 * @template {Element} [Kind=HTMLInputElement]
 * @param {Element} root
 * @param {string} selector
 */
export const find = (root, selector) => /** @type {Kind} */ (root.querySelector(selector));

/** @type {(root: Element, selector: string) => HTMLInputElement[]} */
export const inputs = (root, selector) => [...find(root, selector).querySelectorAll("input")];

/**
 * Set those of an element's properties that differ. Setting the others would lay it out again.
 * @type {(element: Element, properties: Record<string, string | number | boolean>) => void}
 */
export function assign(element, properties) {
  for (const [name, value] of Object.entries(properties)) {
    if (`${Reflect.get(element, name)}` !== `${value}`) Reflect.set(element, name, value);
  }
}

/**
 * Show a value in a field, but leave alone what the user is typing there.
 * @param {HTMLInputElement} field
 * @param {string} value
 */
export function fill(field, value) {
  if (field.dataset.filled !== value) field.value = field.dataset.filled = value;
}

/**
 * Put back what a field was filled with, and say whether anything had been typed over that.
 * @param {HTMLInputElement} field
 */
export function discardTyping(field) {
  const { filled } = field.dataset;
  if (filled === undefined || field.value === filled) return false;
  field.value = filled;
  return true;
}

/**
 * Follow one pointer from each press on an element to its release. `press` gives what to do with
 * each move of a drag, and what to do if it turns out to be a click.
 * @param {SVGSVGElement} svg
 * @param {(at: Vec, event: PointerEvent) => Gesture} press
 * @param {() => void} [release]
 */
export function onGesture(svg, press, release) {
  /** @type {(Gesture & { down: PointerEvent, moved?: boolean }) | null} */
  let gesture = null;
  /** @type {Gesture["click"]} */
  let click;
  svg.addEventListener("pointerdown", (event) => {
    if (gesture || event.button !== 0) return;
    gesture = { down: event, ...press(positionIn(svg, event), event) };
    svg.setPointerCapture(event.pointerId);
  });
  svg.addEventListener("pointermove", (event) => {
    if (gesture?.down.pointerId !== event.pointerId) return;
    const strayed = Math.hypot(event.x - gesture.down.x, event.y - gesture.down.y);
    gesture.moved ||= strayed > (event.pointerType === "touch" ? TOUCH_SLOP : SLOP);
    if (gesture.moved) gesture.drag?.(positionIn(svg, event));
  });
  // A finger that holds something drags it, and any other scrolls the page.
  svg.addEventListener("touchmove", (event) => gesture?.drag && event.preventDefault(), {
    passive: false,
  });
  for (const end of /** @type {const} */ (["pointerup", "pointercancel", "lostpointercapture"])) {
    svg.addEventListener(end, (event) => {
      if (gesture?.down.pointerId !== event.pointerId) return;
      click = end === "pointerup" && !gesture.moved ? gesture.click : undefined;
      gesture = null;
      release?.();
    });
  }
  // The second half of a double-click is ignored, as its first may have closed what was on top.
  svg.addEventListener("click", ({ detail }) => detail < 2 && click?.());
}

/**
 * A browser may forbid storage, and the playground works without it.
 * @param {(storage: Storage) => unknown} use
 */
export function withStorage(use) {
  try {
    return use(sessionStorage);
  } catch {
    return null;
  }
}

/** @type {(svg: SVGSVGElement, event: MouseEvent) => Vec} */
function positionIn(svg, event) {
  const point = new DOMPoint(event.clientX, event.clientY);
  const { x, y } = point.matrixTransform(svg.getScreenCTM()?.inverse());
  return [x, y];
}
