// What is wanted of production, why each want waits, what is in the queues, and the force plan.

import { $, html, list, patch, section } from "./dom.js";
import { clock, figure, words } from "./format.js";
import { showNode } from "./go.js";
import { state } from "./store.js";
import { stepsTo, titled, typeTitle } from "./words.js";

const TONES = { started: "good", waiting: "lit", refused: "bad" };

function wantRow({ what, role, count, urgency, asker, state: verdict, reason, owner, node }, tick) {
  const title = titled(what ?? words(role));
  const amount = count === 0 ? `the means to build: ${title}` : count ? `${title}, ${count} in all` : title;
  const step = node && !asker.startsWith("order ") && html("span", { class: "dim" }, ` › ${stepsTo(node).at(-1)}`);
  const answer = verdict
    ? [html("span", { class: TONES[verdict] }, verdict), reason && `: ${titled(reason)}`]
    : "not recorded";
  return {
    cells: [amount, answer, [asker, step], figure(urgency)],
    onclick: node && (() => showNode(tick, owner, node, { asRun: true })),
  };
}

/** One step in working out a figure. The figure is named on its first row, and its last result is in bold. */
function stepRow({ figure: name, reason, operation, amount, source, result, node }, at, steps, tick) {
  const [first, last] = [steps[at - 1], steps[at + 1]].map((other) => other?.figure !== name);
  return {
    cells: [
      first ? name : "",
      [reason, source && html("div", { class: "dim" }, source)],
      `${operation} ${figure(amount)}`,
      html(last ? "b" : "span", { class: last ? null : "dim" }, figure(result)),
    ],
    onclick: () => showNode(tick, state.match.owners.army, node, { asRun: true }),
  };
}

function forcePlan(steps, tick) {
  const names = [...new Set(steps.map((step) => step.figure))];
  const grouped = names.flatMap((name) => steps.filter((step) => step.figure === name));
  const rows = grouped.map((step, at) => stepRow(step, at, grouped, tick));
  const table = list(["Figure", "Why", "Step", "Result"], rows, "It has not been worked out yet.");
  return html("div", { id: "force-plan" }, section(`Force plan, at ${clock(tick)}`, table));
}

export function drawProduction() {
  const { requests = [], wants = [], queues = [], force_plan: steps, tick = 0 } = state.moment.outlook;
  const open = [...wants.filter((want) => want.state !== "met"), ...requests].sort((a, b) => b.urgency - a.urgency);
  const queued = queues.map(({ type, items, progress }) => ({
    cells: [type, items.map(typeTitle).join(", "), `${progress}%`],
  }));
  const rows = open.map((want) => wantRow(want, tick));
  patch(
    $("tab-production"),
    section(`Queues, at ${clock(tick)}`, list(["Queue", "Items", "Done"], queued, "Every queue is idle.")),
    section(
      `Wants, at ${clock(tick)}`,
      list(
        ["Wanted", "Answer", "By", "Urgency"],
        rows,
        state.match.causes ? "Nobody wants anything built." : "No squad asks for anything.",
      ),
      !state.match.causes && html("p", { class: "note" }, "This recording has only squads' requests, and no answers."),
    ),
    steps && forcePlan(steps, tick),
  );
}
