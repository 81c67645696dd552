// The keys that work anywhere but in a box for text.

import { $ } from "./dom.js";
import { chooseUnit, dropUnit } from "./go.js";
import { zoomMap } from "./map.js";
import { set, state } from "./store.js";
import { stepMark } from "./timeline.js";
import { step, togglePlay } from "./transport.js";

const LONG_STRIDE = 25;

/** Through our units squad by squad, and then our buildings; or with `bySquad`, through the first of each squad. */
function stepUnit(way, bySquad) {
  const rank = (actor) => actor.squad?.number ?? (actor.side === "units" ? 2 ** 32 : 2 ** 33);
  const ours = (state.moment?.actors ?? []).filter((actor) => ["units", "buildings"].includes(actor.side));
  ours.sort((a, b) => rank(a) - rank(b) || a.id - b.id);
  const stops = ours.filter((actor, at) => !bySquad || !at || rank(ours[at - 1]) !== rank(actor));
  const chosen = ours.find((actor) => actor.id === state.unit);
  const at = stops.findIndex((actor) => (bySquad && chosen ? rank(actor) === rank(chosen) : actor === chosen));
  const first =
    way < 0 ? stops.at(-1) : (stops.find((actor) => actor.squad?.number === state.moment.owner) ?? stops[0]);
  const next = at < 0 ? first : stops.at((at + way) % stops.length);
  if (next) chooseUnit(next.id);
}

const inText = ({ target }) => target.matches("input:not(#scrub)");

function actionFor({ key, shiftKey, target }) {
  const stride = shiftKey ? LONG_STRIDE : 1;
  if (key === " ") return togglePlay;
  if (target.matches("select")) return null;
  const onTheMap = target === $("map") && {
    ArrowDown: () => stepUnit(1, shiftKey),
    ArrowUp: () => stepUnit(-1, shiftKey),
  };
  return {
    ArrowLeft: () => step(-stride),
    ArrowRight: () => step(stride),
    Escape: () => (state.placing ? set({ placing: false }) : dropUnit()),
    n: () => stepUnit(1, shiftKey),
    p: () => stepUnit(-1, shiftKey),
    "]": () => stepMark(1),
    "[": () => stepMark(-1),
    "+": () => zoomMap(1),
    "=": () => zoomMap(1),
    "-": () => zoomMap(-1),
    ...onTheMap,
  }[key.length === 1 ? key.toLowerCase() : key];
}

addEventListener("keydown", (event) => {
  const act = !inText(event) && !event.altKey && !event.ctrlKey && !event.metaKey && actionFor(event);
  if (!act) return;
  event.preventDefault();
  if (!(event.repeat && event.key === " ")) act();
});

// A button is pressed when Space comes up. Here Space only ever plays and pauses, and Enter presses a button.
addEventListener("keyup", (event) => {
  if (event.key === " " && !inText(event)) event.preventDefault();
});
