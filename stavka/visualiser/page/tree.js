// The tree panel: what is folded, found and chosen, and the line about the chosen node.

import { Camera } from "./camera.js";
import { $, download, html, key, patch } from "./dom.js";
import { clock, whole } from "./format.js";
import { repaint, state } from "./store.js";
import { STATUSES, nodesOf, runningLeaves } from "./tree-model.js";
import { TONES, asDot, asSvg, layOut, picture } from "./tree-picture.js";

const LARGE_TREE = 60;
const [LEAST_READABLE, MOST_FITTED] = [0.75, 1.15];

const camera = new Camera($("tree"), [0.1, 3], repaint);
const foldedByRoot = new Map();
let nodes = [];
let chosenId = "";
let jumping = false;
let shownRoot = "";

/** A large tree starts with its smallest branches folded. */
function folded() {
  if (!foldedByRoot.has(nodes[0].id)) {
    const twigs = nodes.filter((node) => node.children.length && node.children.every((child) => !child.children.length));
    foldedByRoot.set(nodes[0].id, new Set(nodes.length > LARGE_TREE ? twigs.map((node) => node.id) : []));
  }
  return foldedByRoot.get(nodes[0].id);
}

function found() {
  const sought = $("tree-search").value.trim().toLowerCase();
  return sought ? nodes.filter((node) => `${node.name} ${node.source ?? ""}`.toLowerCase().includes(sought)) : [];
}

/** Unfold down to the next of these nodes, and bring it to the middle. */
function jumpToNext(among) {
  const node = among[(among.findIndex((node) => node.id === chosenId) + 1) % among.length];
  if (node) {
    for (let above = node.parent; above; above = above.parent) folded().delete(above.id);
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

tool("tree-running", () => jumpToNext(runningLeaves(nodes)));
tool("tree-fit", () => {
  camera.fit(layOut(nodes[0], folded()).box, MOST_FITTED);
  camera.moved = camera.scale < LEAST_READABLE;
});
tool("tree-svg", () => download(fileName("svg"), "image/svg+xml", asSvg(nodes[0])));
tool("tree-dot", () => download(fileName("dot"), "text/vnd.graphviz", asDot(nodes)));
tool("tree-fold", () => {
  foldedByRoot.set(nodes[0].id, new Set(folded().size ? [] : nodes.slice(1).map((node) => node.id)));
  camera.moved = false;
});
$("tree-search").oninput = () => {
  chosenId = "";
  jumpToNext(found());
};
$("tree-search").onkeydown = (event) => event.key === "Enter" && jumpToNext(found());

/** All of it, if it can then be read. Otherwise its top, or for a small tree the part that is running. */
function frame(box, shown) {
  camera.fit(box, MOST_FITTED);
  if (camera.scale >= LEAST_READABLE) return;
  const [width, height] = camera.size;
  const scale = Math.max(LEAST_READABLE, Math.min(1, width / (box[2] - box[0])));
  const running = runningLeaves(shown);
  const wanted = running.length && nodes.length <= LARGE_TREE ? height / 2 - running[0].y * scale : Infinity;
  const y = Math.min(-box[1] * scale, Math.max(height - box[3] * scale, wanted));
  Object.assign(camera, { scale, x: -box[0] * scale, y });
}

function aboutNode(node, age) {
  const legend = html("span", { class: "key push" }, key(Object.entries(STATUSES).map(([letter, name]) => [name, TONES[letter].stroke])));
  if (!node) return [html("span", { class: "dim clip" }, "Click a node for its history. Drag to pan, scroll to zoom."), legend];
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
  patch($("node"), aboutNode(chosen ?? (nodes.length <= LARGE_TREE ? runningLeaves(nodes)[0] : null), tree?.age));
  if (!tree) return patch($("tree"));

  const { shown, box } = layOut(nodes[0], folded());
  if (jumping && chosen) camera.centre(chosen.x, chosen.y, Math.max(camera.scale, 0.9));
  else if (!camera.moved || shownRoot !== nodes[0].id) frame(box, shown);
  [jumping, shownRoot] = [false, nodes[0].id];
  patch($("tree-fold"), folded().size ? "Expand" : "Collapse");
  const hits = new Set(found());
  const unlessDragged = (act) => (node) => {
    if (!camera.dragged) act(node);
    repaint();
  };
  const handlers = {
    marked: (node) => node === chosen || hits.has(node),
    choose: unlessDragged((node) => (chosenId = node === chosen ? "" : node.id)),
    fold: unlessDragged((node) => folded().delete(node.id) || folded().add(node.id)),
  };
  patch($("tree"), picture(shown, { transform: `translate(${camera.x},${camera.y}) scale(${camera.scale})` }, handlers));
}
