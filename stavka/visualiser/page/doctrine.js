// The doctrine sheet: what is in force and why, how it has changed, and the model's calls.

import { chart, widthIn } from "./chart.js";
import { $, html, list, patch, section } from "./dom.js";
import { SERIES, clock, figure, whole, words } from "./format.js";
import { ask, inForce, repaint, seek, state } from "./store.js";

/** A number that no group claims goes under the last, so doctrines of other releases show whole. */
const GROUPS = [
  ["Army", /_weight$/],
  ["Investment", /^(economy|tech|scout|superweapon|capture)_/],
  ["Posture", /./],
];
const SOURCES = { seed: "the seed", file: "a file", offline: "the offline staff", llm: "the model" };
const isWeight = (name, value) => typeof value === "number" && !name.endsWith("_size");
const short = (name) => words(name.replace(/_(priority|weight)$/, ""));

const swaps = new Map();

function swapAt(tick) {
  if (!swaps.has(tick)) {
    swaps.set(tick, []);
    ask("swap", { tick })
      .then(
        ({ differences }) => swaps.set(tick, differences),
        () => swaps.delete(tick),
      )
      .then(repaint);
  }
  return swaps.get(tick);
}

function worded(value) {
  if (value === null || typeof value !== "object") return value === null ? "none" : words(value);
  const parts = Array.isArray(value)
    ? value.map(worded)
    : Object.entries(value).map(([name, part]) => `${name} ${worded(part) || "any"}`);
  return parts.join(", ") || "default";
}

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

function groups(doctrine, before) {
  const weights = Object.keys(doctrine).filter((name) => isWeight(name, doctrine[name]));
  return GROUPS.map((group) => {
    const names = weights.filter((name) => GROUPS.find(([, pattern]) => pattern.test(name)) === group);
    const series = Object.fromEntries(names.map((name) => [short(name), (change) => change.doctrine[name]]));
    const plot = chart(group[0], state.notes.doctrines, series, {
      width: widthIn($("tab-doctrine"), 3),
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

function effects(change) {
  const rows = swapAt(change.tick).map(({ tree, change, node, was, now, source }) => {
    const branch = node.split("/").slice(1).slice(-2).join(" › ") || "the whole tree";
    const what =
      change === "moved"
        ? `${figure(was)} → ${figure(now)}`
        : html("span", { class: change === "added" ? "good" : "bad" }, change);
    return { cells: [words(tree), branch, what, html("span", { class: "dim" }, source?.split(",")[0])], title: node };
  });
  return list(
    ["Tree", "Node", "Change", "Set by"],
    rows,
    change.tick ? "No branch or threshold changed." : "The trees were first compiled from it.",
  );
}

function history(now) {
  const rows = state.notes.doctrines.map((change) => {
    const cells = [
      clock(change.tick),
      change.doctrine.name,
      SOURCES[change.source] ?? change.source,
      words(change.trigger).replaceAll(",", ", "),
    ];
    return {
      cells,
      onclick: () => seek(change.tick),
      class: `link ${change === now ? "now" : change.tick > now.tick ? "later" : ""}`,
    };
  });
  return list(["Time", "Doctrine", "From", "Trigger"], rows);
}

function flattened(table, path = []) {
  const nested = table && typeof table === "object" && !Array.isArray(table);
  return nested
    ? Object.entries(table).flatMap(([name, part]) => flattened(part, [...path, name]))
    : [[path.join("."), String(table)]];
}

function changedSettings() {
  return state.notes.settings.slice(1).flatMap(({ tick, layers }, index) => {
    const before = new Map(flattened(state.notes.settings[index].layers));
    const changed = flattened(layers).filter(([name, value]) => before.get(name) !== value);
    return changed.map(([name, value]) => ({
      cells: [clock(tick), name, `${before.get(name)} → ${value}`],
      class: "link",
      onclick: () => seek(tick),
    }));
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
  const { doctrines, calls, events, settings } = state.notes;
  const change = inForce("doctrines");
  if (!change) return patch($("tab-doctrine"));
  const { name, rationale, orders, ...fields } = change.doctrine;
  const before = doctrines[doctrines.indexOf(change) - 1];
  const causes = events.filter(
    (event) => event.tick > (before?.tick ?? 0) && event.tick <= change.tick && change.trigger.includes(event.kind),
  );
  const cause = causes.map((event) => event.text).join("; ") || words(change.trigger);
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
        `In force since ${clock(change.tick)} · from ${SOURCES[change.source] ?? change.source} · trigger: ${cause}`,
      ),
      html("p", { id: "rationale" }, rationale),
      change.notes.filter((note) => !String(rationale).includes(note)).map((note) => html("p", { class: "dim" }, note)),
    ),
    html("div", { class: "columns" }, groups(fields, before?.doctrine)),
    html(
      "div",
      { class: "key" },
      others.map(([field, value]) => html("span", {}, `${words(field)}: `, html("b", {}, worded(value)))),
    ),
    section("What it changed in the trees", effects(change)),
    section("Every doctrine of the match", history(change)),
    settings.length > 1 &&
      section(
        "Settings changed during the match",
        list(["Time", "Key", "Change"], changedSettings(), "No value changed."),
      ),
    section("Model calls", calls.length ? calls.map(call) : html("p", { class: "dim" }, "No model was asked.")),
  );
}
