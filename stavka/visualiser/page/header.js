// The top of the page: the match, how it stands, and alerts.

import { $, html, patch } from "./dom.js";
import { whole } from "./format.js";
import { inForce, state } from "./store.js";

const OUTAGES = {
  stopped: "Stavka has stopped serving this page. It carries on by itself if Stavka serves this address again.",
  "not answering": "Stavka does not answer. Its process may be suspended.",
};

export function drawHeader() {
  const { match, live, moment } = state;
  const badConfig = live?.config_error && `${live.config_error}\nThe old settings stay in force.`;
  const alerts = [OUTAGES[state.outage], ...Object.values(state.alerts), badConfig].filter(Boolean);
  patch(
    $("alerts"),
    alerts.map((text) => html("p", {}, text)),
  );
  if (!match) return;

  const map = match.map || "unnamed map";
  document.title = `${map} · Stavka`;
  const engine = match.engine === "openra" ? "OpenRA" : match.engine;
  const line = ` · ${engine} · ${match.faction} against ${match.opponent || "an unknown side"} · seed ${match.seed}`;
  patch($("billing"), html("b", {}, map), line);
  drawBadge();
  if (moment) drawScore();
}

function drawBadge() {
  const { live, outage, notes } = state;
  const result = notes.results.at(-1);
  const unfinished = live ? outage || (live.running ? live.state : "stopped") : "cut off";
  const text = result ? `${result.result} at tick ${whole(result.ticks)}` : unfinished;
  const tones = { win: "good", running: "good", timeout: "dim", paused: "lit" };
  const tone = tones[result?.result ?? text] ?? (text.startsWith("waiting") ? "lit" : "bad");
  Object.assign($("badge"), { className: `badge ${tone}`, title: result?.error ?? "", hidden: false });
  patch($("badge"), text);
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
