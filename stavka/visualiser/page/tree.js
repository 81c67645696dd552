// The tree panel: what is folded, found and chosen, and the line about the chosen node.

import { Camera } from "./camera.js";
import { $, download, html, key, patch } from "./dom.js";
import { clock, whole } from "./format.js";
import { repaint, state } from "./store.js";
import { STATUSES, nodesOf, runningLeaves } from "./tree-model.js";
import { TONES, asDot, asSvg, layOut, picture } from "./tree-picture.js";

const [LARGE_TREE, LARGE_WIDTH] = [60, 880];
const [LEAST_READABLE, MOST_FITTED] = [0.75, 1.15];

const camera = new Camera($("tree"), [0.1, 3], repaint);
/** By node id, whether the user has folded or opened it. */
const choices = new Map();
let nodes = [];
let chosenId = "";
let jumping = false;
let shownRoot = "";
let framed = "";

const isLarge = () => nodes.length > LARGE_TREE;

/** Unless the user says otherwise, a large tree is open for two levels, and along its running paths. */
const isFolded = (node) =>
  node.children.length > 0 &&
  (choices.get(node.id) ?? (isLarge() && Boolean(node.parent?.parent) && node.status !== "R"));

function found() {
  const sought = $("tree-search").value.trim().toLowerCase();
  return sought ? nodes.filter((node) => `${node.name} ${node.source ?? ""}`.toLowerCase().includes(sought)) : [];
}

/** Unfold down to the next of these nodes, and bring it to the middle. */
function jumpToNext(among) {
  const node = among[(among.findIndex((node) => node.id === chosenId) + 1) % among.length];
  if (node) {
    for (let above = node.parent; above; above = above.parent) choices.set(above.id, false);
    [chosenId, jumping] = [node.id, true];
  }
  repaint();
}

function tool(id, use) {
  $(id).onclick = () => {
    if (nodes.length) use();
    repaint();
  };
}

const fileName = (ending) => `${nodes[0].name}-${state.moment.tick}.${ending}`;

tool("tree-running", () => {
  for (const node of nodes) choices.delete(node.id);
  jumpToNext(runningLeaves(nodes));
});
tool("tree-fit", () => camera.fit(layOut(nodes[0], isFolded).box, MOST_FITTED));
tool("tree-svg", () => download(fileName("svg"), "image/svg+xml", asSvg(nodes[0])));
tool("tree-dot", () => download(fileName("dot"), "text/vnd.graphviz", asDot(nodes)));
tool("tree-fold", () => {
  const fold = !nodes.some(isFolded);
  for (const node of nodes.slice(1)) choices.set(node.id, fold);
  [camera.moved, framed] = [false, ""];
});
$("tree-search").oninput = () => {
  chosenId = "";
  jumpToNext(found());
};
$("tree-search").onkeydown = (event) => event.key === "Enter" && jumpToNext(found());

/** A small tree whole if it can then be read, or else round its running node. A large one from its top, at one size. */
function frame(box, shown) {
  camera.fit(box, MOST_FITTED);
  if (!isLarge() && camera.scale >= LEAST_READABLE) return;
  const [width, height] = camera.size;
  const scale = Math.max(LEAST_READABLE, Math.min(1, width / (isLarge() ? LARGE_WIDTH : box[2] - box[0])));
  const [running] = isLarge() ? [] : runningLeaves(shown);
  const y = Math.min(
    8 - box[1] * scale,
    running ? Math.max(height - box[3] * scale, height / 2 - running.y * scale) : Infinity,
  );
  Object.assign(camera, { scale, x: -box[0] * scale, y });
}

function aboutNode(node, age) {
  const legend = html(
    "span",
    { class: "key push" },
    key(Object.entries(STATUSES).map(([letter, name]) => [name, TONES[letter].stroke])),
  );
  if (!node)
    return [html("span", { class: "dim clip" }, "Click a node for its history. Drag to pan, scroll to zoom."), legend];
  const fact = (name, value) => html("span", {}, html("span", { class: "dim" }, `${name} `), value);
  const share = age ? ` (${whole((100 * node.ticks) / age)}%)` : "";
  return [
    html("b", { class: "clip", title: node.id }, node.name),
    fact(node.type === "condition" ? "held for" : "ran for", clock(node.ticks) + share),
    fact("flips", whole(node.flips)),
    node.source ? html("span", { class: "clip", title: node.source }, fact("set by", node.source)) : legend,
  ];
}

export function drawTree() {
  const { tree } = state.moment;
  nodes = tree ? nodesOf(tree) : [];
  patch($("tree-empty"), !tree && "This tree is not running at this tick.");
  const chosen = nodes.find((node) => node.id === chosenId);
  patch($("node"), aboutNode(chosen ?? (isLarge() ? null : runningLeaves(nodes)[0]), tree?.age));
  if (!tree) return patch($("tree"));

  const { shown, box } = layOut(nodes[0], isFolded);
  // Readings change width at every tick, and the view must not tremble with them.
  const view = [camera.size, isLarge() || [shown.length, runningLeaves(nodes)[0]?.id]].join();
  if (jumping && chosen) camera.centre(chosen.x, chosen.y, Math.max(camera.scale, 0.9));
  else if ((!camera.moved && view !== framed) || shownRoot !== nodes[0].id) frame(box, shown);
  [jumping, shownRoot, framed] = [false, nodes[0].id, view];
  patch($("tree-fold"), nodes.some(isFolded) ? "Expand" : "Collapse");
  const hits = new Set(found());
  const unlessDragged = (act) => (node) => {
    if (!camera.dragged) act(node);
    repaint();
  };
  const handlers = {
    marked: (node) => node === chosen || hits.has(node),
    choose: unlessDragged((node) => (chosenId = node === chosen ? "" : node.id)),
    fold: unlessDragged((node) => choices.set(node.id, !node.folded)),
  };
  patch(
    $("tree"),
    picture(shown, { transform: `translate(${camera.x},${camera.y}) scale(${camera.scale})` }, handlers),
  );
}
