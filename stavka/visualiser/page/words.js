// Recorded things in words: actors, commands, causes and swaps.

import { clock, squadName, words } from "./format.js";
import { inForce, state } from "./store.js";

export const SOURCES = { seed: "the seed", file: "a file", offline: "the offline staff", llm: "the model" };
const COMMANDS = { attack_move: "attack-move to", move: "move to", force_fire: "fire at", harvest: "harvest at" };

/** `kind` is for an actor that may not be on the map now. */
export function actorName(id, kind) {
  const title = state.match.kinds[kind]?.title ?? state.moment.byId.get(id)?.kind.title ?? "actor";
  return `${title} #${id}`;
}

export const typeTitle = (name) => state.match.kinds.find((kind) => kind.name === name)?.title ?? name;

/** Production writes a type as its role and its code. */
export const titled = (text) =>
  state.match.kinds
    .reduce((text, kind) => text.replaceAll(`${words(kind.role)} (${kind.name})`, kind.title), text)
    .replace(/\ba (?=[aeioAEIO])/g, "an ");

export const cell = (tile) => tile.map(Math.floor).join(",");

export function commandText({ order, target, target_kind: kind, tile }) {
  const verb = COMMANDS[order.type] ?? words(order.type) + (tile ? " at" : "");
  return [verb, target && actorName(target, kind), tile && cell(tile), words(order.stance)].filter(Boolean).join(" ");
}

export function ownerName(owner) {
  const standing = Object.keys(state.match.owners).find((name) => state.match.owners[name] === owner);
  const squad = state.moment.squads.find((squad) => squad.number === owner);
  const mission = squad?.mission ?? state.notes.postings.findLast((posting) => posting.squad === owner)?.mission;
  return standing ?? squadName({ number: owner, mission: mission ?? "squad" });
}

/** The names on the way to a node, each once. */
export const stepsTo = (node) => [...new Set(node.split("/").map((name) => name.replace(/#\d+$/, "")))];

/** What brought a doctrine: each with a `tick`, a `kind` and a `text`. */
export function reasonsFor({ tick, trigger, events }) {
  if (events.length)
    return events.map((event) =>
      event.kind === "directive_changed" ? { ...event, kind: "line", text: `You said “${event.subject}”` } : event,
    );
  const directive = inForce("directives", 0)?.text;
  if (trigger === "start")
    return [
      { tick: 0, kind: directive ? "line" : "start", text: directive ? `You said “${directive}”` : "The match began" },
    ];
  return [{ tick, kind: trigger, text: trigger === "timer" ? "The staff's regular review" : words(trigger) }];
}

export const reasonText = (change) =>
  reasonsFor(change)
    .map((reason) => reason.text)
    .join("; ");

/** Why the trees were compiled at this tick. */
export function swapText(tick) {
  const { doctrines, settings, plans } = state.notes;
  const change = doctrines.findLast((change) => change.tick === tick);
  const [before, after] = [tick - 1, tick].map((at) => plans.findLast((plan) => plan.tick <= at)?.active ?? []);
  const parts = [
    change && `the doctrine “${change.doctrine.name}” (${reasonText(change)})`,
    settings.slice(1).some((note) => note.tick === tick) && "new settings",
    ...(tick ? after.filter((id) => !before.includes(id)).map((id) => `the start of order ${id}`) : []),
    ...before.filter((id) => !after.includes(id)).map((id) => `the end of order ${id}`),
  ];
  return parts.filter(Boolean).join(", ") || "a change in how the orders stand";
}

export function postingText({ event, mission, cause }) {
  const what = {
    formed: `Formed as ${words(mission)}`,
    reassigned: `Became ${words(mission)}`,
    disbanded: "Disbanded",
  };
  if (event === "gone") return `Ended at ${clock(cause.tick)}: its last unit was destroyed or used up`;
  return `${what[event] ?? `Ended: its last units ${event}`} at ${clock(cause.tick)}`;
}
