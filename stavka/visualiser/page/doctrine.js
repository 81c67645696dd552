// The doctrine sheet: what is in force and why, how it has changed, and the model's calls.

import { chart, columns } from "./chart.js";
import { $, html, link, patch, section } from "./dom.js";
import { SERIES, clock, figure, whole, words } from "./format.js";
import { showEvent } from "./go.js";
import { inForce, state } from "./store.js";
import { swapList, swapView, worded } from "./swaps.js";
import { SOURCES, reasonsFor } from "./words.js";

/** A number that no group claims goes under the last, so doctrines of other releases show whole. */
const GROUPS = [
  ["Army", /_weight$/],
  ["Investment", /^(economy|tech|scout|superweapon|capture)_/],
  ["Posture", /./],
];
const isWeight = (name, value) => typeof value === "number" && !name.endsWith("_size");
const short = (name) => words(name.replace(/_(priority|weight)$/, ""));

function weight(name, value, before, colour) {
  const was = before !== undefined && before !== value && html("u", { style: { left: `${100 * before}%` } });
  const meter = html(
    "span",
    { class: "meter" },
    html("i", { style: { width: `${100 * Math.min(1, value)}%`, background: colour } }),
    was,
  );
  const title = was ? `${name}, which was ${before}` : name;
  return html(
    "div",
    { class: "weight", title },
    html("span", { class: "clip" }, short(name)),
    meter,
    html("span", {}, value.toFixed(2)),
  );
}

function groups(doctrine, before, width) {
  const weights = Object.keys(doctrine).filter((name) => isWeight(name, doctrine[name]));
  return GROUPS.map((group) => {
    const names = weights.filter((name) => GROUPS.find(([, pattern]) => pattern.test(name)) === group);
    const series = Object.fromEntries(names.map((name) => [short(name), (change) => change.doctrine[name]]));
    const plot = chart(group[0], state.notes.doctrines, series, {
      width,
      height: 100,
      stepped: true,
      top: 1,
    });
    plot.lastChild.replaceWith(
      ...names.map((name, index) => weight(name, doctrine[name], before?.[name], SERIES[index % SERIES.length])),
    );
    return plot;
  });
}

function call({
  tick,
  model,
  trigger,
  prompt,
  reply,
  latency,
  prompt_tokens: sent,
  reply_tokens: received,
  cost,
  error,
}) {
  const facts = ` ${model} · ${words(trigger)} · ${figure(latency)} s · ${whole(sent)} + ${whole(received)} tokens · $${Number(cost).toFixed(4)} `;
  return html(
    "details",
    { class: tick > state.moment.tick ? "later" : null },
    html("summary", {}, html("b", {}, clock(tick)), facts, error && html("span", { class: "bad" }, error)),
    section("Prompt", html("pre", {}, prompt)),
    section("Reply", html("pre", {}, reply)),
  );
}

export function drawDoctrine() {
  const { doctrines, calls } = state.notes;
  const change = inForce("doctrines");
  if (!change) return patch($("tab-doctrine"));
  const { name, rationale, orders, ...fields } = change.doctrine;
  const before = doctrines[doctrines.indexOf(change) - 1];
  const reasons = reasonsFor(change).map((reason, at) => [
    at > 0 && "; ",
    link(`${reason.text}, at ${clock(reason.tick)}`, () => showEvent(reason)),
  ]);
  const directive = inForce("directives", 0)?.text;
  const others = Object.entries(fields).filter(
    ([field, value]) => !isWeight(field, value) && value !== null && value.length !== 0,
  );
  patch(
    $("tab-doctrine"),
    html(
      "div",
      {},
      html("h2", {}, name),
      html(
        "p",
        { class: "dim" },
        `In force since ${clock(change.tick)} · from ${SOURCES[change.source] ?? change.source}, because: `,
        reasons,
      ),
      directive && html("p", {}, html("span", { class: "label" }, "Directive "), directive),
      html("p", { id: "rationale" }, rationale),
      change.notes.filter((note) => !String(rationale).includes(note)).map((note) => html("p", { class: "dim" }, note)),
    ),
    swapView(),
    columns($("tab-doctrine"), 3, 200, (width) => groups(fields, before?.doctrine, width)),
    html(
      "div",
      { class: "key" },
      others.map(([field, value]) => html("span", {}, `${words(field)}: `, html("b", {}, worded(value)))),
    ),
    swapList(),
    section("Model calls", calls.length ? calls.map(call) : html("p", { class: "dim" }, "No model was asked.")),
  );
}
