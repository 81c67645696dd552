// The tree panel: what is folded, found and chosen, and the line about the chosen node.

import { Camera } from "./camera.js";
import { readingsOf } from "./causes.js";
import { $, download, html, key, link, patch } from "./dom.js";
import { clock, whole } from "./format.js";
import { showOrder, showSwap } from "./go.js";
import { isSettled, repaint, set, state } from "./store.js";
import { swapAt } from "./swaps.js";
import { STATUSES, nodesOf, runningLeaves } from "./tree-model.js";
import { TONES, asDot, asSvg, layOut, picture } from "./tree-picture.js";
import { ownerName, swapText } from "./words.js";

const [LARGE_TREE, LARGE_WIDTH] = [100, 880];
const [LEAST_READABLE, MOST_FITTED] = [0.75, 1.15];

const camera = new Camera($("tree"), [0.1, 3], repaint);
/** By node id, whether the user has folded or opened it. */
const choices = new Map();
let nodes = [];
/** The ids of the nodes that a swap has just changed. */
let changed = [];
let shownRoot = "";
let framed = "";

const isLarge = () => nodes.length > LARGE_TREE;

const leadsToAChange = (node) => changed.some((id) => id.startsWith(`${node.id}/`));

/** Unless the user says otherwise, a large tree is open for two levels, and along its running and its changed paths. */
const isFolded = (node) =>
  node.children.length > 0 &&
  (choices.get(node.id) ?? (isLarge() && Boolean(node.parent?.parent) && node.status !== "R" && !leadsToAChange(node)));

function found() {
  const sought = $("tree-search").value.trim().toLowerCase();
  return sought ? nodes.filter((node) => `${node.name} ${node.source ?? ""}`.toLowerCase().includes(sought)) : [];
}

function jumpToNext(among, way = 1) {
  const at = among.findIndex((node) => node.id === state.node);
  const node = among.at((at < 0 && way < 0 ? -1 : at + way) % among.length);
  set(node ? { node: node.id, cause: null, reveal: true } : {});
}

function tool(id, use) {
  $(id).addEventListener("click", () => {
    if (nodes.length) use();
    repaint();
  });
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
$("tree-search").addEventListener("input", () => {
  state.node = "";
  jumpToNext(found());
});
$("tree-search").addEventListener("keydown", (event) => {
  if (event.key === "Enter") jumpToNext(found(), event.shiftKey ? -1 : 1);
  if (event.key === "Escape") event.target.blur();
});

function foundText(hits) {
  if (!$("tree-search").value.trim()) return "";
  const at = hits.findIndex((node) => node.id === state.node);
  return `${at < 0 ? "" : `${at + 1} of `}${hits.length || "no"} match${hits.length === 1 ? "" : "es"}`;
}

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
  if (!node) return html("p", {}, html("span", { class: "dim" }, "Click a node for its history."), legend);
  const fact = (name, value) => html("span", {}, html("span", { class: "dim" }, `${name} `), value);
  const share = age ? ` (${whole((100 * node.ticks) / age)}%)` : "";
  const order = Number(`/${node.id}/`.match(/\/order (\d+)[:/]/)?.[1] ?? node.source?.match(/^order (\d+)/)?.[1]);
  const cause = state.cause?.node === node.id && state.cause;
  return [
    html(
      "p",
      {},
      html("b", { title: node.id }, node.name),
      fact(node.type === "condition" ? "held for" : "ran for", clock(node.ticks) + share),
      fact("flips", whole(node.flips)),
      order > 0 && link(`order ${order}`, () => showOrder(order)),
      node.source ? fact("set by", node.source) : legend,
    ),
    cause && cause.subject && html("p", { class: "dim" }, `What it read for ${cause.subject}:`),
    cause && readingsOf(cause),
  ];
}

/** Whose tree it is, and why it was compiled. */
function origin({ owner, compiled, replaced, unrun }) {
  const { ticks } = state.notes;
  const next = ticks.find((tick) => tick > state.moment.tick);
  return [
    html("b", {}, ownerName(owner)),
    ` · ${unrun ? "newly " : ""}compiled at ${clock(compiled)} for `,
    link(swapText(compiled), () => showSwap(compiled)),
    ". ",
    unrun && html("span", { class: "lit" }, `It has yet to run${changed.length ? "; what changed is ringed" : ""}. `),
    unrun && next && [link("On one state", () => set({ tick: next, following: false })), " · "],
    replaced && unrun && link("The tree that last ran", () => set({ asRun: true })),
    replaced &&
      !unrun && ["A swap has since replaced it. ", state.asRun && link("The new tree", () => set({ asRun: false }))],
  ];
}

export function drawTree() {
  const { tree, owner } = state.moment;
  nodes = tree ? nodesOf(tree) : [];
  const differences = (tree?.unrun && tree.compiled > 0 && swapAt(tree.compiled)?.differences) || [];
  changed = differences.filter((one) => one.tree === tree.name && one.change !== "removed").map((one) => one.node);
  const [chosen, hits] = [nodes.find((node) => node.id === state.node), found()];
  const absent =
    owner === state.match.owners.orders ? "No order is in force." : `There is no ${ownerName(owner)} at this tick.`;
  patch($("tree-empty"), !tree && absent);
  patch($("tree-origin"), tree && origin(tree));
  patch($("tree-found"), foundText(hits));
  patch($("node"), aboutNode(chosen ?? (isLarge() ? null : runningLeaves(nodes)[0]), tree?.age));
  if (!tree) return patch($("tree"));

  const revealing = state.reveal && chosen && (isSettled() || state.playing || state.following);
  if (revealing) for (let above = chosen; above; above = above.parent) choices.set(above.id, false);
  const { shown, box } = layOut(nodes[0], isFolded);
  // Readings change width at every tick, and the view must not tremble with them.
  const view = [camera.size, changed.length, isLarge() || [shown.length, runningLeaves(nodes)[0]?.id]].join();
  if ((!camera.moved && view !== framed) || shownRoot !== nodes[0].id) frame(box, shown);
  if (revealing) reveal(chosen);
  [shownRoot, framed] = [nodes[0].id, view];
  patch($("tree-fold"), nodes.some(isFolded) ? "Expand" : "Collapse");
  const unlessDragged = (act) => (node) => {
    if (!camera.dragged) act(node);
    repaint();
  };
  const handlers = {
    marked: (node) => node === chosen || hits.includes(node) || changed.includes(node.id),
    choose: unlessDragged((node) => (state.node = node === chosen ? "" : node.id)),
    fold: unlessDragged((node) => choices.set(node.id, !node.folded)),
  };
  patch(
    $("tree"),
    picture(shown, { transform: `translate(${camera.x},${camera.y}) scale(${camera.scale})` }, handlers),
  );
}

/** Bring it to the middle, unless it can be read where it is. */
function reveal(node) {
  const [width, height] = camera.size;
  const [[left, top], [right]] = [camera.onScreen(node.x, node.y), camera.onScreen(node.x + node.width, 0)];
  if (left < 0 || right > 0.9 * width || top < 20 || top > height - 20 || camera.scale < LEAST_READABLE)
    camera.centre(node.x + node.width / 2, node.y, Math.max(camera.scale, 0.9));
  state.reveal = false;
}
