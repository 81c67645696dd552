// Playing a recording, and pausing, stepping and pacing a running game.

import { $, html, patch } from "./dom.js";
import { TICKS_A_SECOND, clock, whole } from "./format.js";
import { follow, play, seek } from "./go.js";
import { control, inForce, isLive, lastTick, set, state } from "./store.js";

const SPEEDS = [0.5, 1, 2, 4, 8, 16, 32];
const PACES = [1, 2, 4, 8, 16, 0];

patch(
  $("speed"),
  SPEEDS.map((speed) => html("option", { value: speed }, `${speed}×`)),
);
patch(
  $("pace"),
  PACES.map((pace) => html("option", { value: pace }, pace ? `Game at ${pace}×` : "Game at full speed")),
);
$("speed").value = 4;

export function step(states) {
  const { ticks } = state.notes;
  const at = ticks.findLastIndex((tick) => tick <= state.tick);
  state.playing = false;
  seek(ticks[Math.max(0, Math.min(ticks.length - 1, Math.max(0, at) + states))] ?? 0);
}

let playback;

function replay() {
  cancelAnimationFrame(playback);
  const again = !state.playing && state.tick >= lastTick();
  set({ playing: !state.playing, following: false, tick: again ? 0 : state.tick });
  let before = performance.now();
  const advance = () => {
    if (!state.playing) return;
    const now = performance.now();
    const tick = state.tick + (Math.min(250, now - before) / 1000) * TICKS_A_SECOND * $("speed").value;
    before = now;
    if (tick < lastTick()) play(tick);
    else set({ tick: lastTick(), playing: false, following: isLive() });
    playback = requestAnimationFrame(advance);
  };
  advance();
}

const atTheFront = () => isLive() && !state.playing && (state.following || state.tick >= lastTick());

/** Whether it was this that froze the view of a game that cannot be paused. */
let frozenAt = -1;
let toggling = Promise.resolve();

/** Each press waits for the last, so that two quick ones undo each other. */
function toggleGame() {
  toggling = toggling.then(() => control({ paused: !state.live.paused }));
}

/** At a running match's latest state, this pauses or resumes the game; or only the view, if the game waits for nobody. */
export function togglePlay() {
  if (!state.moment || state.outage) return;
  if (isLive() && !state.live.lockstep && state.following) {
    seek((frozenAt = state.tick));
  } else if (atTheFront() || (isLive() && state.tick === frozenAt)) {
    if (state.live.lockstep && (state.following || state.live.paused)) toggleGame();
    follow();
  } else replay();
}

const on = (id, act, kind = "click") => $(id).addEventListener(kind, () => act());
on("play", togglePlay);
on("back", () => step(-1));
on("forward", () => step(1));
on("follow", follow);
on("pause", toggleGame);
on("step", () => control({ step: true }).then(follow));
on("pace", () => control({ pace: Number($("pace").value) }), "change");

function playLabel() {
  if (!atTheFront()) return state.playing ? "Pause" : "Play";
  return state.following && !state.live.paused ? "Pause" : "Resume";
}

export function drawTransport() {
  const { live, moment, following } = state;
  $("game").hidden = !isLive();
  $("speed").hidden = isLive() && following;
  if (isLive()) {
    $("follow").setAttribute("aria-pressed", following);
    patch($("pause"), live.paused ? "Resume game" : "Pause game");
    for (const id of ["pause", "step", "pace"]) $(id).hidden = !live.lockstep;
    if (document.activeElement !== $("pace")) $("pace").value = live.pace;
  }
  patch($("play"), playLabel());
  if (!moment) return;
  patch(
    $("clock"),
    html("b", {}, clock(moment.tick)),
    html("span", { class: "dim" }, ` · tick ${whole(moment.tick)} of ${whole(lastTick())}`),
  );
  $("clock").dataset.tick = moment.tick;
  const news = [inForce("conversation"), inForce("events")].filter(Boolean).sort((a, b) => b.tick - a.tick)[0];
  patch($("latest"), news && `${clock(news.tick)} ${news.text}`);
}
