// The picture. The points are drawn as they are now, and the rest as the last answer had it.

import { axes } from "./axes.js";
import { draw, find, h, remembered } from "./dom.js";
import { hulls } from "./hulls.js";
import { legend } from "./legend.js";
import { lineHandles } from "./line.js";
import { CROWD, disc, marker, radiusOf, supportMarks } from "./marks.js";
import { plus } from "./vectors.js";
import { pathOf, toScreen } from "./view.js";

/** @type {(root: Element) => (shown: Shown) => void} */
export function picture(root) {
  const [drawInputs, drawFeatures] = [painter(0), painter(1)];
  return (shown) => {
    const { state, layout, solved } = shown;
    const [inputs, features] = layout.panes;
    const mapped = solved?.answer.panes?.[1];
    const panes = [drawInputs(shown, inputs, state.scene.points, state.scene.columns)];
    if (features && mapped) {
      const images = solved.question.scene.points.map((point, i) => ({
        ...point,
        x: mapped.points[i],
      }));
      const pane = { ...features, view: mapped.view };
      panes.push(h("g", { class: "answer" }, drawFeatures(shown, pane, images, ["φ₁", "φ₂"])));
    }
    const titles = layout.panes.map(({ left, width }, i) => {
      const at = { class: "title", x: left + width / 2, y: 0.8 * layout.em };
      return features && h("text", at, i ? "The features Ax" : "The inputs x");
    });
    const paper = h("rect", { class: "paper", width: layout.width, height: layout.height });
    draw(find(root, "#picture"), paper, h("g", {}, titles), h("g", {}, panes), legend(shown));
  };
}

/** @type {(index: number) => (shown: Shown, pane: Pane, points: Point[], names: string[]) => Sketch} */
function painter(index) {
  const [axesOf, answerOf, pointsOf] = [
    remembered(axes),
    remembered(answerIn),
    remembered(pointsIn),
  ];
  return (shown, pane, points, names) => {
    const { selected, reveal } = shown.state;
    const { left: x, top: y, width, height } = pane;
    const r = radiusOf(points.length, shown.layout.em);
    const chosen = selected?.kind === "point" && points[selected.index];
    const clipped = h(
      "svg",
      { x, y, width, height, viewBox: `${x} ${y} ${width} ${height}`, "data-view": `${pane.view}` },
      h("g", { class: "answer" }, answerOf(shown.solved, index, pane, r, reveal)),
      pointsOf(points, pane, r),
      chosen && h("path", { class: "selected", d: disc(toScreen(pane, chosen.x), 2.9 * r) }),
      lineHandles(shown, pane),
    );
    const look = points.length > CROWD ? "pane crowd" : "pane";
    return h("g", { class: look }, axesOf(pane, names, shown.layout.em), clipped);
  };
}

/** @type {(points: Point[], pane: Pane, r: number) => Sketch} */
const pointsIn = (points, pane, r) =>
  h(
    "g",
    { class: "points" },
    points.map((point) => marker(toScreen(pane, point.x), point, r)),
  );

/** @type {(solved: Solved | null, index: number, pane: Pane, r: number, reveal: boolean) => Child} */
function answerIn(solved, index, pane, r, reveal) {
  const points = solved?.answer.panes?.[index]?.points;
  if (!solved || !points) return [];
  const { witness, optimum, rival, run } = solved.answer;
  const { scene } = solved.question;
  const meeting = witness && hulls(pane, points, scene, witness, r);
  const fit = rival ?? optimum;
  const drawing = fit?.drawings[index];
  if (!fit || !drawing) return meeting;

  /** @type {(look: string, curves?: Curves) => Sketch} */
  const path = (look, curves = []) => h("path", { class: look, d: pathOf(pane, curves) });
  const ball = solved.question.features ? drawing.ball : null;
  const touching = points.filter((_, i) => fit.numbers.yf[i] === 1 && scene.points[i].weight);
  const balls = ball ? touching.map((x) => ball.map((offset) => plus(x, offset))) : [];
  const places = points.map((x) => toScreen(pane, x));
  return [
    path("region negative", drawing.negative),
    path("region positive", drawing.positive),
    path("slab", drawing.slab),
    path("biases", drawing.biases),
    meeting,
    path("ball", balls),
    path("ghost", rival && (run || reveal) ? optimum?.drawings[0].boundary : []),
    path("margins", drawing.margins),
    path("slacks", drawing.slacks),
    path("boundary", drawing.boundary),
    h("path", {
      class: "pair",
      d: (run?.pair ?? []).map((i) => disc(places[i], 4.4 * r)).join(""),
    }),
    supportMarks(pane, places, scene.points, fit.numbers, r),
  ];
}
