// The top of the page: the match, alerts, and the chain from the directive down to a unit's order.

import { $, html, patch } from "./dom.js";
import { squadName, whole, words } from "./format.js";
import { chosenSquad, inForce, set, state } from "./store.js";
import { runningPath } from "./tree-model.js";
import { decisionOf } from "./unit.js";

export function drawHeader() {
  const { match, live, moment } = state;
  const badConfig = live?.config_error && `${live.config_error}\nThe old settings stay in force.`;
  const alerts = [...Object.values(state.alerts), badConfig].filter(Boolean);
  patch(
    $("alerts"),
    alerts.map((text) => html("p", {}, text)),
  );
  if (!match) return;

  const map = match.map || "unnamed map";
  document.title = `${map} · Stavka`;
  const engine = match.engine === "openra" ? "OpenRA" : match.engine;
  const line = ` · ${engine} · ${match.faction} against ${match.opponent || "an unknown side"} · seed ${match.seed}`;
  patch($("billing"), html("b", {}, map), line, outcome());
  if (moment) {
    drawScore();
    drawChain();
  }
}

function outcome() {
  const result = state.notes.results.at(-1);
  const text = result ? `${result.result} at tick ${whole(result.ticks)}` : state.live?.running ? "running" : "cut off";
  const tone = { win: "good", loss: "bad", error: "bad" }[result?.result] ?? "dim";
  return html("span", { class: `badge ${tone}`, title: result?.error }, text);
}

function drawScore() {
  const sample = inForce("samples") ?? {};
  const figures = Object.entries({ Money: sample.money, Army: sample.army, Killed: sample.kills, Lost: sample.losses });
  const known = figures.filter(([, value]) => value != null);
  patch(
    $("score"),
    known.map(([name, value]) => html("span", {}, html("span", { class: "label" }, name), whole(value))),
  );
}

function drawChain() {
  const { tree, unit } = state.moment;
  const squad = chosenSquad();
  const change = inForce("doctrines");
  const owner = squad ? `${squadName(squad)} · ${squad.members.length} strong` : state.owner ? "" : "the base";
  const links = [
    ["Directive", inForce("directives")?.text, "none given", "doctrine"],
    [`Doctrine · ${words(change?.source)}`, change?.doctrine.name, "none", "doctrine"],
    ["Tree", owner, "no such squad at this tick", "tree"],
    ["Running", tree && runningPath(tree), "nothing", "tree"],
    ["Unit", unit && decisionOf(unit), "click one on the map", "tree"],
  ];
  const buttons = links.map(([label, text, none, tab]) =>
    html(
      "button",
      { title: text, onclick: () => set({ tab }) },
      html("span", { class: "label" }, label),
      html("b", { class: text ? null : "dim" }, text || none),
    ),
  );
  patch($("chain"), buttons);
}
