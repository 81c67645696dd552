// The chain of command: from the event that brought the doctrine down to one unit's command. Each link leads there.

import { causeView } from "./causes.js";
import { $, html, link, patch } from "./dom.js";
import { clock, figure, squadName, words } from "./format.js";
import { showCause, showCommand, showEvent, showOrder, showSquad, showSwap } from "./go.js";
import { inForce, set, state } from "./store.js";
import { runningPath } from "./tree-model.js";
import { SOURCES, commandText, ownerName, postingText, reasonsFor, stepsTo } from "./words.js";

const NO_CAUSES = "This recording was made before causes were recorded.";

function doctrineLinks(change) {
  if (!change) return [];
  const reasons = reasonsFor(change);
  return [
    {
      name: "Event",
      tick: reasons.at(-1).tick,
      text: reasons.map((reason) => reason.text).join("; "),
      go: () => showEvent(reasons.at(-1)),
    },
    {
      name: "Doctrine",
      tick: change.tick,
      text: change.doctrine.name,
      more: ` from ${SOURCES[change.source] ?? change.source}`,
      go: () => showSwap(change.tick),
    },
  ];
}

function orderLink(id, { tick, doctrine }) {
  const order = state.notes.doctrines[doctrine]?.doctrine.orders?.find((order) => order.id === id);
  return { name: "Order", text: `${id}${order?.text ? `: ${order.text}` : ""}`, go: () => showOrder(id, tick) };
}

function doctrineBehind({ doctrine, orders: [id] }) {
  const { doctrines } = state.notes;
  const written = (at) => JSON.stringify(doctrines[at]?.doctrine.orders?.find((order) => order.id === id));
  let at = doctrine;
  while (written(doctrine) && written(at - 1) === written(doctrine)) at--;
  return doctrines[at];
}

function scoreText({ manoeuvre, target_score: target, tile_score: tile, footing, fires }) {
  const figures = [
    footing === "best_tile" && `tile ${figure(tile.score)}`,
    footing === "stride" && "finishing a move",
    fires && target && `target ${figure(target.score)}`,
  ];
  return [words(manoeuvre), ...figures].filter(Boolean).join(", ");
}

/** From the top down. Under an order, the doctrine is the one that brought the order. */
function linksOf(command) {
  const { tick, cause, squad, posting, score } = command;
  const kept = state.match.causes;
  return [
    ...doctrineLinks(doctrineBehind(command)),
    ...command.orders.map((id) => orderLink(id, command)),
    squad && {
      name: "Squad",
      text: squadName(squad),
      more: posting && [` · ${postingText(posting)}, by `, causeView(posting.cause)],
      go: () => showSquad(squad.number, tick),
    },
    cause
      ? {
          name: "Node",
          text: stepsTo(cause.node).at(-1) + (kept ? "" : " (inferred)"),
          whole: causeView(cause),
          go: () => showCause(cause),
        }
      : { name: "Node", none: "not recorded", whole: NO_CAUSES },
    score
      ? { name: "Score", text: scoreText(score), go: () => showCommand(tick) }
      : {
          name: "Score",
          none: kept ? "none" : "not recorded",
          whole: kept ? "None: the node gave the command itself." : NO_CAUSES,
        },
    { name: "Command", tick, text: commandText(command), go: () => showCommand(tick) },
  ].filter(Boolean);
}

function linksWithoutCommand() {
  const { tree, owner } = state.moment;
  const toTree = () => set({ tab: "tree" });
  return [
    ...doctrineLinks(inForce("doctrines")),
    { name: "Tree", text: tree && ownerName(owner), none: "none at this tick", go: toTree },
    {
      name: "Running",
      text: tree && runningPath(tree),
      none: tree?.unrun ? "it has yet to run" : "nothing",
      go: toTree,
    },
    { name: "Command", none: state.unit ? "none so far" : "choose a unit", go: () => set({ tab: "unit" }) },
  ];
}

export function drawChain() {
  if (!state.moment) return;
  const { command } = state.moment;
  const buttons = (command ? linksOf(command) : linksWithoutCommand()).map(({ name, tick, text, none, go }) =>
    html(
      "button",
      { title: text, onclick: go, disabled: go ? null : "", "data-link": name },
      html("span", { class: "label" }, name, tick !== undefined && ` · ${clock(tick)}`),
      html("b", { class: text ? null : "dim" }, text || none),
    ),
  );
  patch($("chain"), buttons);
}

/** The same links in full, from the command upward. */
export function ladder(command) {
  const playing = state.notes.doctrines[command.doctrine];
  const later = playing !== doctrineBehind(command) && { ...doctrineLinks(playing)[1], name: "In force" };
  const rungs = [later, ...linksOf(command)]
    .filter(Boolean)
    .map(({ name, tick, text, more, whole, go }) => [
      html("dt", { class: "label" }, name),
      html(
        "dd",
        {},
        whole ?? [link(text, go), more, tick !== undefined && html("span", { class: "dim" }, ` at ${clock(tick)}`)],
      ),
    ]);
  return html("dl", { id: "why" }, rungs.reverse());
}
