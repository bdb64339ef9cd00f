// The picture. The points are drawn as they are now, and the rest as the last answer had it.

import { axes } from "./axes.js";
import { h } from "./dom.js";
import { hulls } from "./hulls.js";
import { legend } from "./legend.js";
import { lineHandles } from "./line.js";
import { disc, marker, radiusOf, supportMarks } from "./marks.js";
import { plus } from "./vectors.js";
import { pathOf, toScreen } from "./view.js";

/** @type {(shown: Shown) => Child} */
export function picture(shown) {
  const { state, layout, solved } = shown;
  const [inputs, features] = layout.panes;
  const mapped = solved?.answer.panes?.[1];
  const { points, columns } = state.scene;
  const panes = [paneOf(shown, 0, inputs, points, columns)];
  if (features && mapped) {
    const images = solved.question.scene.points.map((point, i) => ({
      ...point,
      x: mapped.points[i],
    }));
    const pane = { ...features, view: mapped.view };
    panes.push(h("g", { class: "answer" }, paneOf(shown, 1, pane, images, ["φ₁", "φ₂"])));
  }
  const titles = layout.panes.map(({ left, width }, i) => {
    const at = { class: "title", x: left + width / 2, y: 0.8 * layout.em };
    return features && h("text", at, i ? "The features Ax" : "The inputs x");
  });
  const paper = h("rect", { class: "paper", width: layout.width, height: layout.height });
  return [paper, h("g", {}, titles), panes, legend(shown)];
}

/** @type {(shown: Shown, index: number, pane: Pane, points: Point[], names: string[]) => Sketch} */
function paneOf(shown, index, pane, points, names) {
  const { selected } = shown.state;
  const { left: x, top: y, width, height } = pane;
  const r = radiusOf(points.length, shown.layout.em);
  const places = points.map((point) => toScreen(pane, point.x));
  const chosen = selected?.kind === "point" && places[selected.index];
  const clipped = h(
    "svg",
    { x, y, width, height, viewBox: `${x} ${y} ${width} ${height}`, "data-view": `${pane.view}` },
    h("g", { class: "answer" }, answerIn(shown, index, pane, r)),
    h(
      "g",
      { class: "points" },
      points.map((point, i) => marker(places[i], point, r)),
    ),
    chosen && h("path", { class: "selected", d: disc(chosen, 2.9 * r) }),
    lineHandles(shown, pane),
  );
  return h("g", { class: "pane" }, axes(pane, names, shown.layout.em), clipped);
}

/** @type {(shown: Shown, index: number, pane: Pane, r: number) => Child} */
function answerIn({ state, solved, fit }, index, pane, r) {
  const points = solved?.answer.panes?.[index].points;
  if (!solved || !points) return [];
  const { witness, optimum, rival, run } = solved.answer;
  const { scene } = solved.question;
  if (witness) return hulls(pane, points, scene, witness, r);
  const drawing = fit?.drawings[index];
  if (!fit || !drawing) return [];

  /** @type {(look: string, curves?: Curves) => Sketch} */
  const path = (look, curves = []) => h("path", { class: look, d: pathOf(pane, curves) });
  const ball = state.mode === "map" ? drawing.ball : null;
  const touching = points.filter((_, i) => fit.numbers.yf[i] === 1 && scene.points[i].weight);
  const balls = ball ? touching.map((x) => ball.map((offset) => plus(x, offset))) : [];
  const places = points.map((x) => toScreen(pane, x));
  return [
    path("region negative", drawing.negative),
    path("region positive", drawing.positive),
    path("slab", drawing.slab),
    path("biases", drawing.biases),
    path("ball", balls),
    path("ghost", rival && (run || state.reveal) ? optimum?.drawings[0].boundary : []),
    path("margins", drawing.margins),
    path("slacks", drawing.slacks),
    path("boundary", drawing.boundary),
    h("path", {
      class: "pair",
      d: (run?.pair ?? []).map((i) => disc(places[i], 4.4 * r)).join(""),
    }),
    supportMarks(places, scene.points, fit.numbers, r),
  ];
}
