// The timeline that every panel follows, and the controls of a running game.

import { $, html, key, patch, svg } from "./dom.js";
import { COLOURS, TICKS_A_SECOND, clock, whole } from "./format.js";
import { control, inForce, lastTick, seek, set, state } from "./store.js";

const SPEEDS = [0.5, 1, 2, 4, 8, 16, 32];
const PACES = [1, 2, 4, 8, 16, 0];
const AXIS_SECONDS = [5, 10, 30, 60, 120, 300, 600, 1800];
const LULL_TICKS = 180;
const [MARKS_Y, FLOOR_Y] = [7, 40];

patch(
  $("speed"),
  SPEEDS.map((speed) => html("option", { value: speed }, `${speed}×`)),
);
patch(
  $("pace"),
  PACES.map((pace) => html("option", { value: pace }, pace ? `Game at ${pace}×` : "Game at full speed")),
);
patch(
  $("timeline-key"),
  key([
    ["doctrine swap", COLOURS.lit],
    ["event", COLOURS.event],
    ["fight", COLOURS.enemy],
    ["army", COLOURS.ours],
  ]),
);
$("speed").value = 4;

function step(states) {
  const { ticks } = state.notes;
  const at = Math.max(
    0,
    ticks.findLastIndex((tick) => tick <= state.tick),
  );
  state.playing = false;
  seek(ticks[Math.max(0, Math.min(ticks.length - 1, at + states))] ?? 0);
}

let playback;
function togglePlay() {
  cancelAnimationFrame(playback);
  set({ playing: !state.playing, following: false, tick: !state.playing && state.tick >= lastTick() ? 0 : state.tick });
  let before = performance.now();
  const advance = () => {
    if (!state.playing) return;
    const now = performance.now();
    const tick = state.tick + (Math.min(250, now - before) / 1000) * TICKS_A_SECOND * $("speed").value;
    before = now;
    if (tick < lastTick()) set({ tick });
    else set({ tick: lastTick(), playing: false, following: Boolean(state.live?.running) });
    playback = requestAnimationFrame(advance);
  };
  advance();
}

const follow = () => set({ following: true, playing: false, tick: lastTick() });

$("play").onclick = togglePlay;
$("back").onclick = () => step(-1);
$("forward").onclick = () => step(1);
$("scrub").oninput = () => seek($("scrub").valueAsNumber);
$("follow").onclick = follow;
$("pause").onclick = () => control({ paused: !state.live.paused });
$("step").onclick = () => control({ step: true }).then(follow);
$("pace").onchange = () => control({ pace: Number($("pace").value) });

addEventListener("keydown", (event) => {
  const stride = event.shiftKey ? 25 : 1;
  const keys = {
    " ": togglePlay,
    ArrowLeft: () => step(-stride),
    ArrowRight: () => step(stride),
    Escape: () => set({ unit: 0 }),
  };
  const taken = event.target.matches(`input:not(#scrub), select${event.key === " " ? ", button, summary" : ""}`);
  if (taken || event.altKey || event.ctrlKey || event.metaKey || !keys[event.key]) return;
  event.preventDefault();
  keys[event.key]();
});

function fights() {
  const found = [];
  state.notes.samples.forEach((sample, index, samples) => {
    if (!sample.fighting) return;
    const from = samples[index - 1]?.tick ?? 0;
    if (!found.length || from - found.at(-1).to > LULL_TICKS) found.push({ from, most: 0 });
    Object.assign(found.at(-1), { to: sample.tick, most: Math.max(found.at(-1).most, sample.fighting) });
  });
  return found;
}

function mark(tag, attributes, tick, text) {
  return svg(
    tag,
    { ...attributes, class: "mark", onclick: () => seek(tick) },
    svg("title", {}, `${clock(tick)}  ${text}`),
  );
}

function backdrop(width, x) {
  const { samples, events, doctrines, settings } = state.notes;
  const most = samples.reduce((most, sample) => Math.max(most, sample.army), 1);
  const army = samples.map((sample) => `${x(sample.tick)},${FLOOR_Y - (23 * sample.army) / most}`).join(" ");
  const seconds = AXIS_SECONDS.find((seconds) => x(seconds * TICKS_A_SECOND) > 70) ?? lastTick() / TICKS_A_SECOND / 8;
  const times = Array.from(
    { length: Math.ceil((width - 30) / x(seconds * TICKS_A_SECOND)) },
    (_, n) => n * seconds * TICKS_A_SECOND,
  );
  const diamond = (tick) => `M${x(tick)},${MARKS_Y - 6} l6,6 -6,6 -6,-6z`;
  const outlined = (fill) => ({ fill, stroke: COLOURS.panel });
  return [
    svg("rect", { y: 15, width, height: FLOOR_Y - 15, rx: 3, fill: "#0c1016" }),
    svg("polygon", {
      points: `0,${FLOOR_Y} ${army} ${x(samples.at(-1)?.tick ?? 0)},${FLOOR_Y}`,
      fill: COLOURS.ours,
      opacity: 0.3,
    }),
    times.map((tick) => svg("text", { x: x(tick), y: FLOOR_Y + 12 }, clock(tick))),
    fights().map(({ from, to, most }) => {
      const bar = {
        x: x(from),
        y: MARKS_Y - 3,
        width: Math.max(3, x(to - from)),
        height: 6,
        rx: 3,
        fill: COLOURS.enemy,
      };
      return mark(
        "rect",
        { ...bar, opacity: Math.min(0.9, 0.3 + most / 30) },
        from,
        `A fight, with up to ${most} of ours`,
      );
    }),
    doctrines.map(({ tick, doctrine }) =>
      mark("path", { d: diamond(tick), ...outlined(COLOURS.lit) }, tick, `Doctrine: ${doctrine.name}`),
    ),
    settings
      .slice(1)
      .map(({ tick }) => mark("path", { d: diamond(tick), ...outlined(COLOURS.good) }, tick, "New settings")),
    events.map(({ tick, text }) =>
      mark("circle", { cx: x(tick), cy: 21, r: 3.5, ...outlined(COLOURS.event) }, tick, text),
    ),
  ];
}

let drawn = "";
patch(
  $("marks"),
  svg("g", { id: "backdrop" }),
  svg("path", { id: "playhead", d: `M0,0 V${FLOOR_Y + 2}`, stroke: "#fff", "stroke-width": 2 }),
);

export function drawTimeline() {
  const { live, moment } = state;
  $("game").hidden = !live?.running;
  if (live?.running) {
    $("follow").setAttribute("aria-pressed", state.following);
    patch($("pause"), live.paused ? "Resume game" : "Pause game");
    for (const id of ["pause", "step", "pace"]) $(id).hidden = !live.lockstep;
    if (document.activeElement !== $("pace")) $("pace").value = live.pace;
  }
  if (!moment) return;
  const width = $("track").clientWidth;
  const x = (tick) => (width * tick) / Math.max(1, lastTick());
  const wanted = [width, ...Object.values(state.notes).map((notes) => notes.length)].join();
  if (drawn !== wanted) patch($("backdrop"), backdrop(width, x));
  drawn = wanted;
  $("playhead").setAttribute("transform", `translate(${x(Math.min(state.tick, lastTick()))})`);
  Object.assign($("scrub"), { max: lastTick(), value: state.tick });
  patch($("play"), state.playing ? "Pause" : "Play");
  patch(
    $("clock"),
    html("b", {}, clock(moment.tick)),
    html("span", { class: "dim" }, ` · tick ${whole(moment.tick)} of ${whole(lastTick())}`),
  );
  $("clock").dataset.tick = moment.tick;
  const event = inForce("events");
  patch($("latest"), event && `${clock(event.tick)} ${event.text}`);
}
