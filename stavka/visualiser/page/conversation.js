// The box for orders and questions, and what has been said up to the moment on show.

import { $, html, patch } from "./dom.js";
import { clock } from "./format.js";
import { follow } from "./go.js";
import { control, isLive, set, state } from "./store.js";
import { cell } from "./words.js";

const MOST_SHOWN = 200;
const LEADS_TO_A_PLACE = /\b(at|to|near|on|of|via|by|through|round|around|from|towards?)\s*$/i;
const STANDS_FOR_A_PLACE = /\b((right|over) )?t?here\b[\s.!]*$/i;
const box = $("directive");
let sending = Promise.resolve();
/** The words before and after the place that was last clicked in. Another click moves it, if they are unchanged. */
let placed = null;

/** The box is free for the next line at once. Lines go one at a time, so they keep their order. */
$("directive-form").addEventListener("submit", (event) => {
  event.preventDefault();
  const text = box.value;
  if (!text.trim()) return;
  box.value = "";
  set({ tab: "orders", placing: false });
  follow();
  sending = sending.then(async () => {
    if (!(await control({ directive: text }))) box.value ||= text;
  });
});
box.addEventListener("keydown", (event) => {
  if (event.key !== "Escape") return;
  box.blur();
  set({ placing: false });
});
box.addEventListener("input", () => set({ placing: Boolean(box.value.trim()) }));
$("place").addEventListener("click", () => set({ placing: !state.placing }));

/** Write a cell into the order, where the caret is. It takes the place of a "here" or "there" before that. */
export function givePlace(place) {
  const again = placed?.text === box.value;
  const [before, after] = again
    ? placed.round
    : [box.value.slice(0, box.selectionStart).replace(STANDS_FOR_A_PLACE, ""), box.value.slice(box.selectionEnd)];
  const lead = `${before.trimEnd()} ${LEADS_TO_A_PLACE.test(before) ? "" : "at "}${cell(place)}`.trimStart();
  box.value = `${lead} ${after.trimStart()}`;
  placed = { text: box.value, round: [before, after], place };
  box.focus();
  box.setSelectionRange(lead.length + 1, lead.length + 1);
  set({ placing: true });
}

/** The cell that the unsent order names, if a click gave it. */
export const givenPlace = () => placed && box.value.includes(cell(placed.place)) && placed.place;

export function drawBox() {
  const deaf = isLive() && state.live.deaf;
  $("directive-form").hidden = !isLive() || Boolean(deaf);
  state.placing &&= !$("directive-form").hidden;
  $("place").setAttribute("aria-pressed", state.placing);
  patch($("deaf"), deaf);
}

const row = (kind, time, text, speaker) =>
  html(
    "p",
    { class: kind },
    html("span", { class: "dim" }, time),
    html("span", { class: "label" }, kind.startsWith("line") ? speaker || "You" : "Staff"),
    html("span", { class: "words" }, text),
  );

export function drawConversation() {
  const { live, moment, notes, following } = state;
  const log = $("conversation");
  const said = notes.conversation.filter(({ tick }) => following || tick <= moment.tick);
  const answered = new Set(said.filter(({ kind }) => kind === "reply").map(({ line }) => line));
  const awaited = live?.paused && following && said.some(({ kind, line }) => kind === "line" && !answered.has(line));
  const atEnd = log.scrollHeight - log.scrollTop - log.clientHeight < 8;
  const silence = state.match.causes
    ? "Nothing has been said so far."
    : "This recording was made before a conversation was kept.";
  patch(
    log,
    said.slice(-MOST_SHOWN).map(({ kind, tick, text, speaker }) => row(kind, clock(tick), text, speaker)),
    (live?.unheard ?? []).map((text) => row("line later", "…", text)),
    awaited && html("div", { class: "note" }, "The staff's answer takes game time, so it comes when the game goes on."),
    !said.length && html("div", { class: "dim" }, silence),
  );
  if (atEnd) log.scrollTop = log.scrollHeight;
}
