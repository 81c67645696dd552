// The ways from one thing to another. Every panel's links lead through these.

import { lastTick, set, state } from "./store.js";

const LET_GO = { command: 0, asRun: false, cause: null };

const at = (tick) => ({ tick: Math.max(0, Math.min(lastTick(), Math.round(tick))), following: false });

/** A link stops the clock, and keeps the command from which it was followed. */
const held = (tick) => ({ ...at(tick), playing: false, command: state.moment.command?.tick ?? 0, asRun: false });

export const seek = (tick) => set({ ...at(tick), ...LET_GO });

export const play = (tick) => set({ tick, ...LET_GO });

export const follow = () => set({ following: true, playing: false, tick: lastTick(), ...LET_GO });

export const chooseUnit = (unit) => set({ unit, owner: null, order: 0, tab: "unit", ...LET_GO });

export const dropUnit = () => set({ unit: 0, order: 0, owner: state.moment?.owner ?? null, ...LET_GO });

export const chooseTree = (owner, tab = "tree") => set({ owner, unit: 0, tab, ...LET_GO });

export function showSquad(owner, tick) {
  set({ ...(tick === undefined ? {} : held(tick)), owner, tab: "squads", look: { squad: owner } });
}

export const showCommand = (tick) => set({ ...held(tick), command: tick, owner: null, tab: "unit" });

export const showNode = (tick, owner, node, more) =>
  set({ ...held(tick), owner, node, cause: null, reveal: true, tab: "tree", ...more });

/** In the tree as it ran then, with the readings that led to the node. */
export const showCause = (cause) => showNode(cause.tick, cause.owner, cause.node, { cause, asRun: true });

export function showOrder(order, tick) {
  set({ ...(tick === undefined ? {} : held(tick)), order, tab: "orders", look: { order } });
}

export const showPlace = (place) => set({ look: { place } });

export const showSwap = (tick) => set({ ...held(tick), tab: "doctrine" });

/** A line leads to the conversation, and anything else to the list of events. */
export const showEvent = ({ tick, kind }) => set({ ...held(tick), tab: kind === "line" ? "orders" : "match" });

export const showFight = ({ tick, place, squad }) =>
  set({ ...at(tick), ...LET_GO, playing: false, unit: 0, owner: squad, look: { place, close: true } });
