// Making and finding elements. Text is only ever set as text, so a label can never become markup.

/** @type {(tag: string, attributes?: Attributes, ...children: Child[]) => Sketch} */
export const h = (tag, attributes = {}, ...children) => ({ tag, attributes, children });

/**
 * Make an element's children like these, keeping those that are already there.
 * @param {Element} parent
 * @param {Child[]} children
 */
export function draw(parent, ...children) {
  const wanted = flattened(children);
  wanted.forEach((child, i) => {
    let node = /** @type {Node | undefined} */ (parent.childNodes[i]);
    const isText = typeof child === "string";
    if (node?.nodeName.toLowerCase() !== (isText ? "#text" : child.tag)) {
      const made = isText ? new Text() : document.createElementNS(parent.namespaceURI, child.tag);
      if (node) parent.replaceChild(made, node);
      else parent.append(made);
      node = made;
    }
    if (!isText) update(/** @type {Element} */ (node), child);
    else if (node.nodeValue !== child) node.nodeValue = child;
  });
  while (parent.childNodes.length > wanted.length) parent.lastChild?.remove();
}

/** @type {(children: Child[]) => (Sketch | string)[]} */
const flattened = (children) =>
  children.flatMap((child) => (Array.isArray(child) ? flattened(child) : child ? [child] : []));

/** @type {(element: Element, sketch: Sketch) => void} */
function update(element, { attributes, children }) {
  for (const name of element.getAttributeNames()) {
    if (!(name in attributes)) element.removeAttribute(name);
  }
  for (const [name, value] of Object.entries(attributes)) {
    if (element.getAttribute(name) !== `${value}`) element.setAttribute(name, `${value}`);
  }
  draw(element, children);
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
 * Show a value in a field, but leave alone what the user is typing there.
 * @param {HTMLInputElement} field
 * @param {string} value
 */
export function fill(field, value) {
  if (field.dataset.filled !== value) field.value = field.dataset.filled = value;
}

/**
 * Follow one pointer from each press on an element to its release. `press` gives what to do with
 * each move, or nothing.
 * @param {SVGSVGElement} svg
 * @param {(at: Vec, event: PointerEvent) => ((to: Vec) => void) | void} press
 * @param {() => void} [release]
 */
export function onDrag(svg, press, release) {
  /** @type {{ id: number, move: (to: Vec) => void } | null} */
  let drag = null;
  svg.addEventListener("pointerdown", (event) => {
    if (drag || event.button !== 0) return;
    const move = press(positionIn(svg, event), event);
    if (!move) return;
    drag = { id: event.pointerId, move };
    svg.setPointerCapture(event.pointerId);
  });
  svg.addEventListener("pointermove", (event) => {
    if (drag?.id === event.pointerId) drag.move(positionIn(svg, event));
  });
  svg.addEventListener("lostpointercapture", (event) => {
    if (drag?.id !== event.pointerId) return;
    drag = null;
    release?.();
  });
}

/** @type {(svg: SVGSVGElement, event: MouseEvent) => Vec} */
export function positionIn(svg, event) {
  const point = new DOMPoint(event.clientX, event.clientY);
  const { x, y } = point.matrixTransform(svg.getScreenCTM()?.inverse());
  return [x, y];
}
