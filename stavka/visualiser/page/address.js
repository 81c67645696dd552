// Keeps the moment on show in the address, so that it can be copied or bookmarked at any time.

import { isSettled, set, state } from "./store.js";

const NUMBERS = ["tick", "unit", "command", "order"];
/** Browsers refuse to change the address much more often. */
const EVERY_MS = 110;

/** A page that is reloaded goes on following the match, while a copied address opens at its moment. */
function wasFollowing() {
  try {
    return performance.getEntriesByType("navigation")[0]?.type === "reload" && sessionStorage.following === "true";
  } catch {
    return false; // The browser forbids storage.
  }
}

export function readAddress(address, tabs) {
  const given = new URLSearchParams(new URL(address).hash.slice(1));
  const number = (name) => Math.min(2 ** 32 - 1, Math.max(0, parseInt(given.get(name)) || 0));
  const chosen = Object.fromEntries(NUMBERS.map((name) => [name, number(name)]));
  const tab = tabs.includes(given.get("tab")) ? given.get("tab") : chosen.unit ? "unit" : "tree";
  if (!state.match && wasFollowing()) chosen.tick = 0;
  const owner = given.has("owner") ? number("owner") : null;
  set({
    ...chosen,
    tab,
    owner,
    following: Boolean(state.live) && !chosen.tick,
    playing: false,
    asRun: false,
    cause: null,
  });
}

let written = -Infinity;
let waiting;

function write() {
  const { moment, owner, tab, following, playing } = state;
  if (!moment || !(isSettled() || playing || following)) return;
  const numbers = NUMBERS.slice(1)
    .filter((name) => state[name])
    .map((name) => [name, state[name]]);
  const hash = `#${new URLSearchParams([["tick", moment.tick], ...numbers, ...(owner === null ? [] : [["owner", owner]]), ["tab", tab]])}`;
  if (hash === location.hash) return;
  written = performance.now();
  history.replaceState(null, "", hash);
}

export function writeAddress() {
  const wait = written + EVERY_MS - performance.now();
  clearTimeout(waiting);
  if (wait > 0) waiting = setTimeout(write, wait);
  else write();
}

addEventListener("blur", write);
addEventListener("pagehide", () => (sessionStorage.following = state.following));
