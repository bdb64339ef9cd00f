// The user's own line: its handles, and its objective against the optimum.

import { draw, find, h } from "./dom.js";
import { number } from "./format.js";
import { disc, square } from "./marks.js";
import { clamp, distance, dot, mean, midpoint, minus, plus, rotated, scaled } from "./vectors.js";
import { frameOf, place, toData, toScreen } from "./view.js";

// In pixels: how near two handles may come.
const APART = 4;

/**
 * A line to start from. It is upright, so that there is something to improve, and its ends are clear
 * of the points.
 * @param {Scene} scene
 */
export function firstLine(scene) {
  const [negative, positive] = [-1, 1].map((y) => {
    const members = scene.points.filter((point) => point.y === y).map(({ x }) => x);
    return mean(members, Array(members.length).fill(1))[0];
  });
  const [low, high] = frameOf(scene);
  const shares = [[0.5, 0.06], [0.5, 0.94], [positive < negative ? 0.35 : 0.65, 0.5]]; // prettier-ignore
  return shares.map((share) => share.map((part, k) => low[k] + part * (high[k] - low[k])));
}

/**
 * The line after one handle has moved. The margin's handle stays square to the middle of the others.
 * @type {(line: Vec[], pane: Pane, index: number, to: Vec) => Vec[]}
 */
export function withHandle(line, pane, index, to) {
  const before = line.map((x) => toScreen(pane, x));
  const after = before.with(index, toScreen(pane, place(pane, to)));
  const width = offLine(before, (index === 2 ? after : before)[2]);
  if (distance(after[0], after[1]) < APART || Math.abs(width) < APART / 2) return line;
  after[2] = plus(midpoint(after[0], after[1]), normalOf(after), width);
  return after.map((at) => toData(pane, at));
}

/**
 * What a drag from here does to the line, if it takes hold of what is drawn. That is f = 0 and
 * f = ±1, which lie away from the handles at rank 1 or with no bias.
 * @type {(shown: Shown, at: Vec, reach: number) => ((to: Vec) => Vec[]) | null}
 */
export function grabLine({ state, solved, layout }, at, reach) {
  const [pane] = layout.panes;
  const [{ line, scene }, handles] = [state, handlesOf(state, pane)];
  if (!line || !handles.length) return null;
  const middle = midpoint(handles[0], handles[1]);
  /** @param {Vec} to */
  const slide = (to) => line.map((x) => plus(x, minus(place(pane, to), toData(pane, at))));
  /** @param {Vec} to */
  function turn(to) {
    const origin = toScreen(pane, [0, 0]);
    const [before, after] = [at, to].map((x) => Math.atan2(x[1] - origin[1], x[0] - origin[0]));
    return handles.map((x) =>
      toData(pane, plus(middle, rotated(minus(x, middle), after - before))),
    );
  }

  const { z, b = 0 } = solved?.answer.rival?.numbers ?? {};
  /** @param {Vec} x */
  const f = (x) => dot(z ?? [0, 0], toData(pane, x)) + b;
  const slope = Math.hypot(f(plus(at, [1, 0])) - f(at), f(plus(at, [0, 1])) - f(at));
  const level = clamp(Math.round(f(at)), -1, 1);
  const held = scene.bias ? slide : turn;
  if (Math.abs(f(at) - level) >= reach * slope)
    return Math.abs(offLine(handles, at)) < reach ? held : null;
  if (!level) return held;
  return (to) => withHandle(line, pane, 2, plus(middle, minus(handles[2], middle), f(to) / f(at)));
}

/**
 * How far a point is from the line through the first two handles, with a sign.
 * @type {(handles: Vec[], at: Vec) => number}
 */
const offLine = (handles, at) => dot(minus(at, handles[0]), normalOf(handles));

/** @param {Vec[]} handles */
const normalOf = ([from, to]) => scaled([from[1] - to[1], to[0] - from[0]], 1 / distance(from, to));

/**
 * Where the handles are on the screen, if the line is shown.
 * @type {(state: State, pane: Pane) => Vec[]}
 */
export const handlesOf = ({ mode, line, scene }, pane) =>
  mode === "line" && line && scene.kernel.name === "linear"
    ? line.map((x) => toScreen(pane, x))
    : [];

/** @type {(shown: Shown, pane: Pane) => Child} */
export function lineHandles({ state, layout: { em } }, pane) {
  const [at, { selected }] = [handlesOf(state, pane), state];
  if (!at.length) return [];
  return [
    h("path", { class: "spoke", d: `M${at[0]}L${at[1]}M${midpoint(at[0], at[1])}L${at[2]}` }),
    at.map((x, i) => h("path", { class: "handle", d: (i < 2 ? disc : square)(x, 0.55 * em) })),
    selected?.kind === "handle" &&
      h("path", { class: "selected", d: disc(at[selected.index], 1.2 * em) }),
  ];
}

/** @type {(root: Element, store: import("./store.js").Store) => (shown: Shown) => void} */
export function linePanel(root, store) {
  const reveal = find(root, "#reveal");
  reveal.onchange = () => store.set({ reveal: reveal.checked });
  find(root, "#restart").onclick = () => store.set({ line: null });
  return ({ solved }) => {
    const { rival, optimum, remark } = solved?.question.line ? solved.answer : {};
    const contest = rival && optimum && bars(rival.numbers, optimum.numbers);
    draw(find(root, "#contest"), contest, remark && h("p", { class: "quiet" }, remark));
  };
}

/** @type {(yours: Numbers, best: Numbers) => Child} */
function bars(yours, best) {
  const longest = Math.max(yours.primal ?? 0, best.primal ?? 0);
  /** @type {(look: string, value: number | null) => Sketch} */
  const part = (look, value) =>
    h("span", { class: look, style: `width:${(100 * (value ?? 0)) / longest}%` });
  /** @type {(name: string, numbers: Numbers) => Child} */
  const row = (name, { primal, halfNorm, loss }) => [
    h("span", {}, name),
    h("span", { class: "bar" }, primal !== null && [part("norm", halfNorm), part("loss", loss)]),
    h("b", {}, number(primal)),
  ];
  const key = [
    h("span", { class: "norm" }),
    " ½‖w‖² ",
    best.loss !== null && [h("span", { class: "loss" }), " the price of slack"],
  ];
  return [row("Your line", yours), row("Optimum", best), h("p", { class: "key quiet" }, key)];
}
