// The doctrine sheet: what is in force and why, how it has changed, and the model's calls.

import { chart, columns } from "./chart.js";
import { $, html, link, patch, section } from "./dom.js";
import { SERIES, clock, figure, whole, words } from "./format.js";
import { showEvent, showOrder } from "./go.js";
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

/** A meter for the value in effect. A mark shows the doctrine's own value if orders changed it, or else the last one. */
function weight(name, given, before, plan, colour) {
  const overridden = name in (plan?.bent ?? {});
  const value = overridden ? plan.bent[name] : given;
  const other = overridden ? given : before;
  const mark = other !== undefined && other !== value && html("u", { style: { left: `${100 * other}%` } });
  const meter = html(
    "span",
    { class: "meter" },
    html("i", { style: { width: `${100 * Math.min(1, value)}%`, background: colour } }),
    mark,
  );
  const title = mark ? `${name}, which ${overridden ? "without the orders would be" : "was"} ${other}` : name;
  return html(
    "div",
    { class: "weight", title },
    html("span", { class: "clip" }, short(name)),
    meter,
    html("span", { class: overridden ? "lit" : null }, value.toFixed(2)),
  );
}

/** The doctrine in effect at each change of the doctrine, and whenever an order began or ended. */
function historyInEffect() {
  const { doctrines, plans } = state.notes;
  const ticks = [...new Set([...doctrines, ...plans].map((note) => note.tick))].sort((a, b) => a - b);
  return ticks.map((tick) => ({ tick, ...inForce("doctrines", tick)?.doctrine, ...inForce("plans", tick)?.bent }));
}

/** Says which orders have changed which weights. */
function overrides(doctrine, plan) {
  const lines = Object.entries(plan?.bent ?? {}).map(([name, value]) => {
    const orders = (plan.bent_by?.[name] ?? []).map((id, at) => [
      at > 0 && " and ",
      link(`order ${id}`, () => showOrder(id)),
    ]);
    const change = `${words(name)} is ${figure(value)} in effect, not ${figure(doctrine[name])}, because of `;
    return html("p", { class: "dim" }, change, orders.length ? orders : "the orders");
  });
  return html("div", { id: "overrides" }, lines);
}

function groups(doctrine, before, plan, width) {
  const weights = Object.keys(doctrine).filter((name) => isWeight(name, doctrine[name]));
  const history = historyInEffect();
  return GROUPS.map((group) => {
    const names = weights.filter((name) => GROUPS.find(([, pattern]) => pattern.test(name)) === group);
    const series = Object.fromEntries(names.map((name) => [short(name), (inEffect) => inEffect[name]]));
    const plot = chart(group[0], history, series, {
      width,
      height: 100,
      stepped: true,
      top: 1,
    });
    plot.lastChild.replaceWith(
      ...names.map((name, at) => weight(name, doctrine[name], before?.[name], plan, SERIES[at % SERIES.length])),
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
  const plan = inForce("plans");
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
    columns($("tab-doctrine"), 3, 200, (width) => groups(fields, before?.doctrine, plan, width)),
    overrides(fields, plan),
    html(
      "div",
      { class: "key" },
      others.map(([field, value]) => html("span", {}, `${words(field)}: `, html("b", {}, worded(value)))),
    ),
    swapList(),
    section("Model calls", calls.length ? calls.map(call) : html("p", { class: "dim" }, "No model was asked.")),
  );
}
