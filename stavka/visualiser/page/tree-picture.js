// Lays a tree out from left to right and draws it, as SVG that stands alone, or as DOT.

import { svg } from "./dom.js";
import { COLOURS, FONT } from "./format.js";
import { wording } from "./tree-model.js";

const [ROW, HEIGHT, GAP, PADDING] = [21.5, 18, 26, 8];
const GLYPHS = { first_of: "?", sequence: "→", parallel: "⇉" };
export const TONES = {
  R: { fill: "#4a3812", stroke: COLOURS.lit, text: "#ffe2a6" },
  S: { fill: "#16382a", stroke: "#3f9d6d", text: "#a6ecc6" },
  F: { fill: "#341e21", stroke: "#84423f", text: "#e8aaa6" },
  I: { fill: "#171e28", stroke: "#303b4a", text: "#8794a4" },
};

const ruler = new OffscreenCanvas(1, 1).getContext("2d");
ruler.font = `12px ${FONT}`;
const widthOf = (text) => ruler.measureText(text).width;

const caption = (node) => `${GLYPHS[node.type] ?? ""} ${node.label}`.trim();

/** Gives each node that shows `x`, `y` and `width`. Returns those nodes, and the box round them. */
export function layOut(root, isFolded) {
  const shown = [];
  let rows = 0;
  const place = (node, x, width) => {
    shown.push(Object.assign(node, { x, width, folded: isFolded(node) }));
    const children = node.folded ? [] : node.children;
    const forks = children.filter((child) => child.children.length);
    const forkWidth = Math.max(...forks.map(ownWidth));
    for (const child of children) place(child, x + width + GAP, forks.includes(child) ? forkWidth : ownWidth(child));
    node.y = children.length ? (children[0].y + children.at(-1).y) / 2 : ROW * rows++;
  };
  place(root, 0, ownWidth(root));
  const right = Math.max(...shown.map((node) => node.x + node.width + 36 + 0.9 * widthOf(aside(node))));
  return { shown, box: [-14, -0.8 * ROW, right, ROW * (rows - 0.2)] };
}

const ownWidth = (node) =>
  2 * PADDING +
  widthOf(caption(node)) +
  (node.reading ? 8 + 1.05 * widthOf(node.reading) : 0) +
  (node.children.length ? 7 : 0);

/**
 * What set a threshold, with the two ends of a scaled setting named once; or the class of a custom node; or what held
 * a folded branch back.
 */
function aside(node) {
  const unmet = node.folded && node.children.find((child) => child.type === "condition" && child.status === "F");
  return unmet ? wording(unmet) : (node.source ?? node.behaviour ?? "").replace(/([\w.]+)_low, \1_high/, "$1");
}

function edge(node) {
  const [x, y, lit] = [node.parent.x + node.parent.width, node.parent.y, node.status === "R"];
  const d = `M${x},${y} C${x + GAP * 0.7},${y} ${node.x - GAP * 0.7},${node.y} ${node.x},${node.y}`;
  return svg("path", { d, fill: "none", stroke: TONES[node.status].stroke, "stroke-width": lit ? 2.2 : 1 });
}

function box(node, { marked, choose, fold }) {
  const { fill, stroke, text } = TONES[node.status];
  const frame = { y: -HEIGHT / 2, width: node.width, height: HEIGHT, rx: node.type === "condition" ? HEIGHT / 2 : 3 };
  const solid = node.status === "R" && node.type === "action";
  const knob = svg(
    "g",
    { class: "fold", transform: `translate(${node.width})`, onclick: () => fold(node) },
    svg("circle", { r: 6, fill: COLOURS.panel, stroke }),
    svg("path", { d: `M-3,0 h6 ${node.folded ? "M0,-3 v6" : ""}`, stroke: text }),
  );
  return svg(
    "g",
    { transform: `translate(${node.x},${node.y})`, "data-id": node.id, "data-status": node.status },
    svg(
      "g",
      { class: "node", onclick: () => choose(node) },
      svg("rect", {
        ...frame,
        fill: solid ? COLOURS.lit : fill,
        stroke: marked(node) ? "#fff" : stroke,
        "stroke-width": marked(node) ? 2 : 1,
      }),
      svg("text", { x: PADDING, y: 4, fill: solid ? "#1a1405" : text }, caption(node)),
      node.reading &&
        svg(
          "text",
          {
            x: node.width - PADDING,
            y: 4,
            fill: node.status === "I" ? text : "#fff",
            "font-weight": 600,
            "text-anchor": "end",
          },
          node.reading,
        ),
      aside(node) &&
        svg(
          "text",
          { x: node.width + 10, y: 4, fill: node.folded ? COLOURS.dim : "#8fb0dd", "font-size": 10.5 },
          aside(node),
        ),
    ),
    node.children.length > 0 && knob,
  );
}

export function picture(shown, attributes, handlers = { marked: () => false }) {
  const edges = shown.filter((node) => node.parent).toSorted((a, b) => (a.status === "R") - (b.status === "R"));
  return svg(
    "g",
    { "font-family": FONT, "font-size": 12, ...attributes },
    svg("g", {}, edges.map(edge)),
    shown.map((node) => box(node, handlers)),
  );
}

export function asSvg(root) {
  const {
    shown,
    box: [x, y, right, bottom],
  } = layOut(root, () => false);
  const [width, height] = [Math.ceil(right - x), bottom - y];
  const ground = svg("rect", { x, y, width, height, fill: COLOURS.panel });
  return new XMLSerializer().serializeToString(
    svg("svg", { viewBox: `${x} ${y} ${width} ${height}`, width, height }, ground, picture(shown, {})),
  );
}

export function asDot(nodes) {
  const quoted = (lines) =>
    `"${lines
      .filter(Boolean)
      .map((line) => line.replace(/["\\]/g, "\\$&"))
      .join("\\n")}"`;
  const lines = nodes.flatMap((node, row) => {
    const { fill, stroke, text } = TONES[node.status];
    const looks = `shape=${node.type === "condition" ? "ellipse" : "box"}, fillcolor="${fill}", color="${stroke}", fontcolor="${text}"`;
    const link = node.parent ? [`  n${nodes.indexOf(node.parent)} -> n${row} [color="${stroke}"];`] : [];
    return [`  n${row} [label=${quoted([caption(node), node.reading, node.source])}, ${looks}];`, ...link];
  });
  return ["digraph tree {", "  rankdir=LR; ordering=out; node [style=filled];", ...lines, "}", ""].join("\n");
}
