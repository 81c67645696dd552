// What a swap changed: the doctrine's fields, the settings and the orders, and through them the trees.

import { html, list, section } from "./dom.js";
import { clock, figure, words } from "./format.js";
import { showNode, showSwap } from "./go.js";
import { ask, inForce, lastTick, repaint, state } from "./store.js";
import { stepsTo, swapText } from "./words.js";

const KINDS = { doctrine: "doctrine", setting: "config", bent: "doctrine in effect", order: "orders" };
/** In a running match, a threshold that has yet to be read is looked for again after this long. */
const AGAIN_TICKS = 24;
const swaps = new Map();

/** Undefined until it has come. */
export function swapAt(tick) {
  const known = swaps.get(tick) ?? {};
  const unread = known.swap?.differences.some(({ change, now }) => change === "measured" && now === null);
  const notes = state.notes.plans.filter((plan) => plan.tick === tick).length;
  if (!known.asking && (known.notes !== notes || (unread && lastTick() >= known.at + AGAIN_TICKS))) {
    swaps.set(tick, { ...known, asking: true });
    const asked = { notes, at: lastTick() };
    ask("swap", { tick })
      .then((swap) => swaps.set(tick, { ...asked, swap: swap.inputs && swap }))
      .catch(() => swaps.set(tick, asked))
      .then(repaint);
  }
  return known.swap;
}

export function worded(value) {
  if (value === null || value === undefined) return "none";
  if (typeof value !== "object") return typeof value === "number" ? String(Number(value.toPrecision(6))) : words(value);
  const parts = Array.isArray(value)
    ? value.map(worded)
    : Object.entries(value).map(([name, part]) => `${name} ${worded(part) || "any"}`);
  return parts.join(", ") || "default";
}

function changeText({ change, was, now }) {
  if (change === "added" || change === "removed")
    return html("span", { class: change === "added" ? "good" : "bad" }, change);
  const [before, after] = [was, now].map((value) => (value === null ? "not read" : figure(value)));
  const measured = "It also depends on the battle. These are the last reading before the swap, and the first after it.";
  return [
    `${before} → ${after}`,
    change === "measured" && html("span", { class: "dim", title: measured }, " as measured"),
  ];
}

function treeRow(difference, tick) {
  const { tree, change, node, source } = difference;
  const owner = state.match.owners[tree] ?? state.moment.squads.find((squad) => squad.mission === tree)?.number;
  const branch = stepsTo(node).slice(1).slice(-2).join(" › ") || "the whole tree";
  return {
    cells: [words(tree), branch, changeText(difference), html("span", { class: "dim" }, source)],
    title: node,
    onclick: owner !== undefined && change !== "removed" && (() => showNode(tick, owner, node)),
  };
}

/** Of the swap that is in force: that of the doctrine or the settings, or one that an order makes at this very tick. */
export function swapView() {
  const exact = state.notes.plans.some((plan) => plan.tick === state.moment.tick) ? state.moment.tick : 0;
  const tick = Math.max(exact, ...["doctrines", "settings"].map((name) => inForce(name)?.tick ?? 0));
  if (!tick) return html("p", { class: "dim" }, "The trees were first compiled from this doctrine.");
  const swap = swapAt(tick);
  const inputs = swap?.inputs.map(({ kind, name, was, now }) => ({
    cells: [name, `${worded(was)} → ${worded(now)}`, html("span", { class: "dim" }, KINDS[kind])],
  }));
  const none = inputs?.length
    ? "No branch came or went, and no threshold reads these. They work through the actions and the scores."
    : "The trees are as they were.";
  return html(
    "div",
    { id: "swap" },
    html("h3", {}, `What changed at ${clock(tick)}`),
    html("p", {}, `The trees were compiled afresh for ${swapText(tick)}.`),
    swap && [
      list(["What", "Change", "In"], inputs, "No field, setting or order changed."),
      list(
        ["Tree", "Node", "Change", "Set by"],
        swap.differences.map((one) => treeRow(one, tick)),
        none,
      ),
    ],
  );
}

export function swapList() {
  const { doctrines, settings, plans } = state.notes;
  const ticks = [...new Set([...doctrines, ...settings, ...plans].map((note) => note.tick))].sort((a, b) => a - b);
  const now = ticks.findLast((tick) => tick <= state.moment.tick);
  const rows = ticks.map((tick) => ({
    cells: [clock(tick), swapText(tick)],
    onclick: () => showSwap(tick),
    class: tick === now ? "now" : tick > now ? "later" : null,
  }));
  return html("div", { id: "swaps" }, section("Every swap of the match", list(["Time", "For"], rows)));
}
