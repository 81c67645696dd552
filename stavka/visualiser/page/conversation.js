// The box for orders and questions, and what has been said up to the moment on show.

import { $, html, patch } from "./dom.js";
import { clock } from "./format.js";
import { control, state } from "./store.js";

const MOST_SHOWN = 200;
let sending = Promise.resolve();

/** The box is free for the next line at once. Lines go one at a time, so they keep their order. */
$("directive-form").onsubmit = (event) => {
  event.preventDefault();
  const box = $("directive");
  const text = box.value;
  if (!text.trim()) return;
  box.value = "";
  sending = sending.then(async () => {
    if (!(await control({ directive: text }))) box.value ||= text;
  });
};
$("directive").onkeydown = (event) => {
  if (event.key === "Escape") event.target.blur();
};

const row = (kind, time, text) =>
  html(
    "p",
    { class: kind },
    html("span", { class: "dim" }, time),
    html("span", { class: "label" }, kind.startsWith("line") ? "You" : "Staff"),
    html("span", { class: "words" }, text),
  );

export function drawConversation() {
  const { live, moment, notes, following } = state;
  const log = $("conversation");
  const said = notes.conversation.filter(({ tick }) => following || tick <= (moment?.tick ?? 0));
  const unheard = live?.unheard ?? [];
  const atEnd = log.scrollHeight - log.scrollTop - log.clientHeight < 8;
  $("directive-form").hidden = !live?.running;
  log.hidden = !notes.conversation.length && !unheard.length;
  patch(
    log,
    said.slice(-MOST_SHOWN).map(({ kind, tick, text }) => row(kind, clock(tick), text)),
    unheard.map((text) => row("line later", "…", live.paused ? `${text} (heard when the game goes on)` : text)),
  );
  if (atEnd) log.scrollTop = log.scrollHeight;
}
