// The match sheet: events, the economy, the war, and the time that each layer takes.

import { chart, columns } from "./chart.js";
import { $, html, list, patch, section } from "./dom.js";
import { COLOURS, TICKS_A_SECOND, clock, whole, words } from "./format.js";
import { seek } from "./go.js";
import { inForce, state } from "./store.js";

/** A series for each name that any sample has under `key`. */
function seriesOf(key, read = (sample, name) => sample[key][name]) {
  const names = new Set(state.notes.samples.flatMap((sample) => Object.keys(sample[key])));
  return Object.fromEntries([...names].map((name) => [name, (sample) => read(sample, name)]));
}

const shareSpent = ({ spent }, name) =>
  (100 * spent[name]) / Object.values(spent).reduce((sum, credits) => sum + credits, 0);

function charts(width) {
  const { samples } = state.notes;
  const plot = (title, series, options) => chart(title, samples, series, { width, height: 104, ...options });
  const trade = { killed: (sample) => sample.kills, lost: (sample) => sample.losses };
  return [
    plot("Income and money", {
      "credits a minute": (sample) => 60 * TICKS_A_SECOND * sample.income,
      "in hand": (sample) => sample.money,
    }),
    plot("Army value", { credits: (sample) => sample.army }, { stacked: true }),
    plot("Spending so far, % by share", seriesOf("spent", shareSpent), { stacked: true, top: 100 }),
    samples[0]?.kills === null
      ? section("Kills and losses", html("p", { class: "dim" }, "This game does not report them."))
      : plot("Kills and losses, in credits", trade, { colours: [COLOURS.good, COLOURS.bad] }),
    plot("Each layer's time, ms a state", seriesOf("milliseconds"), { stacked: true }),
  ];
}

let shownEvent;

export function drawMatch() {
  const {
    outlook: { offensive },
    tick,
  } = state.moment;
  const latest = inForce("events");
  const happened = state.notes.events.map((event) => ({
    cells: [clock(event.tick), event.kind === "directive_changed" ? `You said “${event.subject}”` : event.text],
    class: event.tick > tick ? "later" : event.tick === latest.tick ? "now" : null,
    onclick: () => seek(event.tick),
  }));
  const taken =
    offensive &&
    `${whole(100 * offensive.taken)}% of ${offensive.region} is taken, of the ${whole(100 * offensive.wanted)}% wanted by ${clock(offensive.deadline)}`;
  patch(
    $("tab-match"),
    html("div", { id: "events" }, section("Events", list([], happened, "Nothing has happened."))),
    columns($("tab-match"), 2, 230, charts),
    offensive && section("Offensive", html("p", {}, `${taken}: ${words(offensive.outcome)}.`)),
  );
  const row = $("events").querySelector(".now");
  if (row && shownEvent !== latest) row.closest(".scroll").scrollTop = row.offsetTop - 2 * row.offsetHeight;
  shownEvent = latest;
}
