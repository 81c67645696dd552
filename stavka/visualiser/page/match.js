// The match sheet: the economy, the war, the time that each layer takes, and what is asked for and queued.

import { chart, widthIn } from "./chart.js";
import { $, html, list, patch, section } from "./dom.js";
import { COLOURS, TICKS_A_SECOND, clock, figure, whole, words } from "./format.js";
import { seek, state } from "./store.js";

/** A series for each name that any sample has under `key`. */
function seriesOf(key, read = (sample, name) => sample[key][name]) {
  const names = new Set(state.notes.samples.flatMap((sample) => Object.keys(sample[key])));
  return Object.fromEntries([...names].map((name) => [name, (sample) => read(sample, name)]));
}

const shareSpent = ({ spent }, name) =>
  (100 * spent[name]) / Object.values(spent).reduce((sum, credits) => sum + credits, 0);

export function drawMatch() {
  const { samples, events } = state.notes;
  const {
    outlook: { requests = [], wants = [], queues = [], offensive },
    tick,
  } = state.moment;
  const width = widthIn($("tab-match"), 2);
  const plot = (title, series, options) => chart(title, samples, series, { width, height: 104, ...options });
  const trade = { killed: (sample) => sample.kills, lost: (sample) => sample.losses };
  const asked = [...wants.filter((want) => want.state !== "met"), ...requests].map((want) => ({
    cells: [
      want.asker,
      `${want.count ?? "one more"} ${want.what ?? words(want.role)}`.replace(/^0 /, "to unlock "),
      [want.state, want.reason].filter(Boolean).join(": ") || `urgency ${figure(want.urgency)}`,
    ],
  }));
  const queued = queues.map(({ type, items, progress }) => ({ cells: [type, items.join(", "), `${progress}%`] }));
  const happened = events.map((event) => ({
    cells: [clock(event.tick), event.text],
    class: event.tick > tick ? "link later" : "link",
    onclick: () => seek(event.tick),
  }));
  const taken =
    offensive &&
    `${whole(100 * offensive.taken)}% of ${offensive.region} is taken, of the ${whole(100 * offensive.wanted)}% wanted by ${clock(offensive.deadline)}`;
  patch(
    $("tab-match"),
    html(
      "div",
      { class: "pair" },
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
      section("Events", list([], happened, "Nothing has happened.")),
      section("Wants", list(["From", "Wants", "Answer"], asked, "Nobody wants anything built.")),
      section("Production", list(["Queue", "Items", "Done"], queued, "Every queue is idle.")),
      offensive && section("Offensive", html("p", {}, `${taken}: ${words(offensive.outcome)}.`)),
    ),
  );
}
