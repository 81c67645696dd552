// The chosen unit: what it was told, and its tiles and targets, term by term.

import { $, html, patch } from "./dom.js";
import { clock, figure, kindName, scoreColour, standings, whole, words } from "./format.js";
import { repaint, set, state } from "./store.js";

const GRID_RADIUS = 3;
let pickedCell = "";

function nameOf(id) {
  const actor = state.moment.byId.get(id);
  return actor ? kindName(actor.kind) : `#${id}`;
}

/** In a few words. Only a squad that is in a fight hands its units to the tactical layer. */
export function decisionOf(unit) {
  const { scores } = state.moment;
  const name = kindName(unit.kind);
  if (!scores?.act || !unit.squad?.intent) return `${name}: ${words(state.match.activities[unit.activity])}`;
  const target = scores.targets.find((option) => option.chosen);
  return `${name}: ${scores.act}${target ? ` ${nameOf(target.target_id)}` : ""}${scores.reason && ` (${words(scores.reason)})`}`;
}

function lastOrder({ order }) {
  if (!order) return "no order lately";
  const object = order.target_id
    ? nameOf(order.target_id)
    : order.x != null
      ? `to ${order.x}, ${order.y}`
      : words(order.stance);
  return `last order: ${words(order.type)} ${object}, at ${clock(order.tick)}`;
}

/** A row a term and a column an option. A cell is tinted by how it compares with the rest of its row. */
function termTable(id, title, options, headings, terms, remark) {
  const rows = Object.keys(options[0].terms).map((name) => {
    const logs = options.map((option) => Math.log(option.terms[name]));
    const mean = logs.reduce((sum, log) => sum + log) / logs.length;
    const cells = options.map((option, index) => {
      const lead = logs[index] - mean;
      const background = `rgb(${lead > 0 ? "95 207 148" : "242 112 106"} / ${Math.min(0.42, 0.55 * Math.sqrt(Math.abs(lead)) || 0)})`;
      return html(
        "td",
        { style: { background }, class: option.terms[name] === 1 ? "dim" : null },
        figure(option.terms[name]),
      );
    });
    return html(
      "tr",
      { title: `${terms[name].reason}. Weight ${terms[name].weight}.` },
      html("th", {}, words(name)),
      cells,
    );
  });
  const lit = (option) => ({ class: option.chosen ? "chosen" : null });
  const head = html(
    "tr",
    {},
    html("th", { class: "label" }, title),
    options.map((option, index) => html("th", lit(option), headings[index])),
  );
  const total = html(
    "tr",
    { class: "total" },
    html("th", { title: "The product of the terms, each raised to its weight" }, "score"),
    options.map((option) => html("td", lit(option), figure(option.score))),
  );
  return html(
    "div",
    {},
    html("table", { id, class: "terms" }, html("thead", {}, head), html("tbody", {}, rows, total)),
    remark && html("p", { class: "note" }, remark),
  );
}

function tileViews(unit, { tiles, terms, reason, stepping }) {
  const own = [Math.floor(unit.x), Math.floor(unit.y)];
  const at = (cell) => tiles.find((tile) => String(tile.cell) === String(cell));
  const shares = standings(tiles);
  const buttons = tiles.map((tile, index) => {
    const [column, row] = tile.cell.map((value, axis) => value - own[axis] + GRID_RADIUS + 1);
    const onclick = () => {
      pickedCell = String(tile.cell);
      repaint();
    };
    const style = { gridArea: `${row} / ${column}`, background: scoreColour(shares[index]) };
    const attributes = {
      style,
      onclick,
      title: `${tile.cell.join(", ")}: ${figure(tile.score)}`,
      "aria-pressed": tile === at(pickedCell),
    };
    return html("button", attributes, tile === at(own) ? "●" : index ? "" : "★");
  });
  const compared = [...new Set([at(own), tiles[0], at(pickedCell) ?? tiles.at(-1)])].filter(Boolean);
  const heading = (tile) =>
    tile === at(own) ? "● own" : tile === tiles[0] ? "★ best" : tile === at(pickedCell) ? "picked" : "worst";
  const note = html("p", { class: "note" }, "Brighter is better. Click a tile to compare its terms.");
  const remark = !stepping && `The tiles do not decide: its best manoeuvre, ${words(reason)}, takes no step.`;
  return [
    html("div", {}, html("h3", {}, "Candidate tiles"), html("div", { class: "tiles" }, buttons), note),
    termTable("tile-terms", "Tile", compared, compared.map(heading), terms.tile, remark),
  ];
}

function scoreViews(unit, scores) {
  const say = (text) => html("p", { class: "dim" }, text);
  if (!unit.squad) return say("It is in no squad: the base's tree looks after it.");
  if (!scores) return say("Its scores could not be worked out.");
  if (!scores.act) return say("No enemy is near its squad, so there is nothing to score: the squad's tree moves it.");
  const { targets, tiles, terms, missing } = scores;
  const headings = targets.map((target, rank) => `${rank + 1} ${state.moment.byId.get(target.target_id).kind.name}`);
  const remark =
    targets.findIndex((target) => target.chosen) > 0 && "Others' volleys already cover the better targets.";
  const shooting = targets.length
    ? termTable("target-terms", "Target", targets, headings, terms.target, remark)
    : say("It has nothing to shoot.");
  return [
    !unit.squad.intent && say("Its squad is not fighting in this state. These are the scores that it would have."),
    missing.length > 0 &&
      html(
        "p",
        { class: "bad" },
        `The match also scored by ${missing.map(words).join(", ")}, which is not loaded here, so these scores may differ.`,
      ),
    html("div", { class: "scores" }, tiles.length > 0 && tileViews(unit, scores), shooting),
  ];
}

export function drawUnit() {
  const { moment } = state;
  const { unit } = moment;
  if (!state.unit) return patch($("unit"));
  const close = html("button", { class: "push", onclick: () => set({ unit: 0 }), "aria-label": "Close the unit" }, "×");
  if (!unit)
    return patch(
      $("unit"),
      html("div", { class: "title dim" }, `Unit ${state.unit} is not on the map at this tick.`, close),
    );
  const facts = `${unit.kind.name} #${unit.id} · ${whole((100 * unit.hp) / unit.kind.hp)}% health · ${lastOrder(moment)}`;
  const title = html(
    "div",
    { class: "title" },
    html("b", {}, decisionOf(unit)),
    html("span", { class: "dim clip" }, facts),
    close,
  );
  patch($("unit"), title, scoreViews(unit, moment.scores));
}
