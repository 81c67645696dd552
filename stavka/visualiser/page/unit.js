// The chosen unit or building: what it is at, its command, what the scorer decided, and why.

import { ladder } from "./chain.js";
import { decisionView } from "./decision.js";
import { $, html, link, patch, section } from "./dom.js";
import { clock, whole, words } from "./format.js";
import { chooseTree, dropUnit, seek, showCommand } from "./go.js";
import { state } from "./store.js";
import { actorName, cell, commandText, ownerName } from "./words.js";

const HOW_TO_CHOOSE =
  "Click one of our units or buildings on the map, or press N for the next unit and P for the one before.";

function now({ unit, aim }) {
  const parts = [
    aim.target && ["target ", html("b", { id: "target" }, actorName(aim.target))],
    aim.tile && ["tile ", html("b", { id: "tile" }, cell(aim.tile))],
    unit.side === "units" && `the game reports “${words(state.match.activities[unit.activity])}”`,
  ].filter(Boolean);
  return (
    parts.length > 0 &&
    html(
      "p",
      { id: "now" },
      html("span", { class: "label" }, "Now "),
      parts.map((part, at) => [at > 0 && " · ", part]),
    )
  );
}

function commandLine({ command, tick }) {
  if (!command) return html("p", { id: "command", class: "dim" }, "It has had no command.");
  const step = (sign, label, to) =>
    html(
      "button",
      { "aria-label": label, title: label, disabled: to === null ? "" : null, onclick: () => showCommand(to) },
      sign,
    );
  return html(
    "p",
    { id: "command" },
    html("span", { class: "label" }, "Command "),
    link(commandText(command), () => showCommand(command.tick)),
    html(
      "span",
      { class: "dim" },
      ` sent at ${command.tick === tick ? "this tick" : `${clock(command.tick)}, tick ${whole(command.tick)}`} `,
    ),
    step("‹", "Its command before", command.earlier),
    step("›", "Its next command", command.later),
  );
}

function unscored({ unit, aim, byId }) {
  if (!unit.squad) return "It is in no squad, and only squads are scored.";
  const shooting = byId.get(aim.target)?.side === "enemies";
  const doing = link(unit.squad.doing || "nothing to do", () => chooseTree(unit.squad.number));
  const ran = unit.squad.ran >= 0 ? `, at ${clock(unit.squad.ran)}` : "";
  const whose =
    state.match.causes && shooting ? " Its target comes from an earlier command, or is the game's own choice." : "";
  return [`The scorer did not decide for it in its squad's last run${ran}: `, doing, `.${whose}`];
}

export function drawUnit() {
  const { moment } = state;
  const { unit, command, decision } = moment;
  if (!state.unit) return patch($("tab-unit"), html("p", { class: "dim" }, HOW_TO_CHOOSE));
  if (!moment.aim) return;
  const facts = unit
    ? [`${whole((100 * unit.hp) / unit.kind.hp)}% health`, unit.squad && ownerName(unit.squad.number)]
        .filter(Boolean)
        .join(" · ")
    : ["is not on the map at this tick. ", command && link("Go to its command", () => seek(command.tick))];
  const title = html(
    "div",
    { class: "title" },
    html("h2", {}, actorName(unit?.id ?? command?.actor ?? state.unit, command?.kind)),
    html("span", { class: "dim" }, facts),
    html("button", { class: "push", onclick: dropUnit, "aria-label": "Close the unit" }, "×"),
  );
  patch(
    $("tab-unit"),
    html("div", {}, title, unit && now(moment), commandLine(moment)),
    decision ? decisionView(decision) : html("p", { class: "dim" }, unit && unscored(moment)),
    command && section("Why that command", ladder(command)),
  );
}
