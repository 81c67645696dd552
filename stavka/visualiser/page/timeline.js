// The timeline that every panel follows: swaps, events, fights and the army's value.

import { $, key, patch, svg } from "./dom.js";
import { COLOURS, TICKS_A_SECOND, clock, whole } from "./format.js";
import { seek, showFight } from "./go.js";
import { lastTick, state } from "./store.js";
import { cell, reasonText } from "./words.js";

const AXIS_SECONDS = [5, 10, 30, 60, 120, 300, 600, 1800];
const [SWAPS_Y, FIGHTS_Y, RAIDS_Y, PLOT_Y, FLOOR_Y] = [6, 13, 21, 29, 48];
/** A fight in which this much is lost gets the strongest colour. */
const GREAT_CREDITS = 4000;

patch(
  $("timeline-key"),
  key([
    ["doctrine", COLOURS.lit],
    ["settings", COLOURS.good],
    ["event", COLOURS.event],
    ["fight", COLOURS.enemy],
    ["air raid", COLOURS.air],
    ["army", COLOURS.ours],
  ]),
);
$("scrub").addEventListener("input", () => seek($("scrub").valueAsNumber));

/** Each with its tick, its words, its shape at a scale `x`, and where it leads. */
function marks() {
  const { events, doctrines, settings } = state.notes;
  const point = (tick, text, shape) => ({ tick, text, shape, go: () => seek(tick) });
  const diamond = (tick, fill) => (x) => ["path", { d: `M${x(tick)},${SWAPS_Y - 6} l6,6 -6,6 -6,-6z`, fill }];
  const fights = state.fights
    .toSorted((a, b) => b.end - b.start - (a.end - a.start))
    .map((fight) => ({
      tick: fight.tick,
      text: `${fight.air ? "An air raid" : "A fight"} at ${cell(fight.place)}, costing both sides ${whole(fight.credits)} credits`,
      go: () => showFight(fight),
      shape: (x) => [
        "rect",
        {
          ...{
            x: x(fight.start),
            y: fight.air ? RAIDS_Y : FIGHTS_Y,
            width: Math.max(5, x(fight.end - fight.start)),
            height: 7,
            rx: 3,
          },
          fill: `color-mix(in srgb, ${fight.air ? COLOURS.air : COLOURS.enemy} ${Math.min(100, 45 + (55 * fight.credits) / GREAT_CREDITS)}%, ${COLOURS.panel})`,
        },
      ],
    }));
  return [
    ...fights,
    ...events.map(({ tick, text }) =>
      point(tick, text, (x) => ["circle", { cx: x(tick), cy: PLOT_Y + 6, r: 4, fill: COLOURS.event }]),
    ),
    ...settings.slice(1).map(({ tick }) => point(tick, "New settings", diamond(tick, COLOURS.good))),
    ...doctrines.map((change) =>
      point(change.tick, `Doctrine: ${change.doctrine.name}. ${reasonText(change)}`, diamond(change.tick, COLOURS.lit)),
    ),
  ];
}

/** Go to the next marker, or with -1 to the one before. */
export function stepMark(way) {
  const ahead = marks().filter(({ tick }) => way * (tick - state.tick) > 0);
  ahead.sort((a, b) => way * (a.tick - b.tick))[0]?.go();
}

function backdrop(width, x) {
  const { samples } = state.notes;
  const most = samples.reduce((most, sample) => Math.max(most, sample.army), 1);
  const army = samples
    .map((sample) => `${x(sample.tick)},${FLOOR_Y - ((FLOOR_Y - PLOT_Y) * sample.army) / most}`)
    .join(" ");
  const seconds = AXIS_SECONDS.find((seconds) => x(seconds * TICKS_A_SECOND) > 70) ?? lastTick() / TICKS_A_SECOND / 8;
  const times = Array.from(
    { length: Math.ceil((width - 30) / x(seconds * TICKS_A_SECOND)) },
    (_, n) => n * seconds * TICKS_A_SECOND,
  );
  return [
    svg("rect", { y: PLOT_Y, width, height: FLOOR_Y - PLOT_Y, rx: 3, fill: "#0c1016" }),
    svg("polygon", {
      points: `0,${FLOOR_Y} ${army} ${x(samples.at(-1)?.tick ?? 0)},${FLOOR_Y}`,
      fill: COLOURS.ours,
      opacity: 0.3,
    }),
    times.map((tick) => svg("text", { x: x(tick), y: FLOOR_Y + 11 }, clock(tick))),
    marks().map(({ tick, text, shape, go }) => {
      const [tag, looks] = shape(x);
      return svg(
        tag,
        { ...looks, stroke: COLOURS.panel, class: "mark", onclick: go },
        svg("title", {}, `${clock(tick)}  ${text}`),
      );
    }),
  ];
}

let [drawn, drawnFights] = ["", null];
patch(
  $("marks"),
  svg("g", { id: "backdrop" }),
  svg("path", { id: "playhead", d: `M0,0 V${FLOOR_Y + 2}`, stroke: "#fff", "stroke-width": 2 }),
);

export function drawTimeline() {
  if (!state.moment) return;
  const width = $("track").clientWidth;
  const x = (tick) => (width * tick) / Math.max(1, lastTick());
  const wanted = [width, ...Object.values(state.notes).map((notes) => notes.length)].join();
  if (drawn !== wanted || drawnFights !== state.fights) patch($("backdrop"), backdrop(width, x));
  [drawn, drawnFights] = [wanted, state.fights];
  $("playhead").setAttribute("transform", `translate(${x(Math.min(state.tick, lastTick()))})`);
  Object.assign($("scrub"), { max: lastTick(), value: state.tick });
}
