// What the scorer decided for the chosen unit, and its targets and tiles, term by term.

import { afresh, html, link, section } from "./dom.js";
import { figure, scoreColour, standings, whole, words } from "./format.js";
import { repaint, state } from "./store.js";
import { actorName, cell } from "./words.js";

const GRID_RADIUS = 3;
/** Figures that differ by less than this share are the same. */
const SAME = 0.005;
/** By table, the option that the user has picked to compare with. */
const picked = { target: "", tile: "" };

const keyOf = (option) => String(option.id ?? option.cell);
const differ = (a, b) => Math.abs(a - b) > SAME * Math.max(a, b);
const factor = (ratio) => (ratio < 0.01 ? `÷${figure(1 / ratio)}` : `×${figure(ratio)}`);

function pick(table, option) {
  picked[table] = keyOf(option);
  repaint();
}

function verdict(caption, mine, theirs) {
  if (!differ(mine, theirs)) return html("td", { class: "verdict dim" }, "the same");
  const [tone, text] = mine > theirs ? ["good", "helped"] : ["bad", "hurt"];
  const gloss = mine < theirs && html("span", { class: "gloss" }, `: ${caption.low}`);
  return html(
    "td",
    { class: `verdict ${tone}`, title: mine > theirs ? caption.high : caption.low },
    `${text} ${factor(mine / theirs)}`,
    gloss,
  );
}

function termRow(name, caption, options, chosen, rival) {
  const logs = options.map((option) => Math.log(option.terms[name] ?? 1));
  const mean = logs.reduce((sum, log) => sum + log) / logs.length;
  const cells = options.map((option, index) => {
    const lead = logs[index] - mean;
    const background = `rgb(${lead > 0 ? "95 207 148" : "242 112 106"} / ${Math.min(0.42, 0.55 * Math.sqrt(Math.abs(lead)) || 0)})`;
    return html(
      "td",
      { style: { background }, class: option.afresh ? "again" : null },
      figure(option.terms[name] ?? 1),
    );
  });
  const title = [caption.reason, `Its weight, ${name}, is ${caption.weight ?? "not known"}.`]
    .filter(Boolean)
    .join(". ");
  return html(
    "tr",
    { title, "data-term": name },
    html("th", {}, caption.high),
    cells,
    chosen && verdict(caption, chosen.terms[name] ?? 1, rival?.terms[name] ?? 1),
  );
}

/** A row a term and a column an option. A higher figure is always better. */
function termTable(table, options, rival, heading, captions) {
  const chosen = options.find((option) => option.chosen);
  const names = Object.keys(captions);
  const tells = (name) =>
    options.some(({ terms }) => differ(terms[name] ?? 1, options.length > 1 ? (options[0].terms[name] ?? 1) : 1));
  const tone = (option) => [option.chosen && "chosen", option.afresh && "again"].filter(Boolean).join(" ");
  const head = html(
    "tr",
    {},
    html("th", { class: "note" }, "higher is better"),
    options.map((option) =>
      html(
        "th",
        { class: `${tone(option)} ${option === rival ? "rival" : ""}`, "data-option": keyOf(option) },
        option.chosen ? heading(option) : link(heading(option), () => pick(table, option)),
      ),
    ),
    chosen && html("th", { class: "verdict" }, rival ? `against ${heading(rival)}` : "against a neutral 1"),
  );
  const total = html(
    "tr",
    { class: "total" },
    html("th", { title: "The product of the terms, each raised to its weight" }, "score"),
    options.map((option) => html("td", { class: tone(option) }, figure(option.score))),
    chosen && html("td", { class: "verdict" }, rival && factor(chosen.score / rival.score)),
  );
  const rows = names.filter(tells).map((name) => termRow(name, captions[name], options, chosen, rival));
  const same = names.filter((name) => !tells(name) && differ(options[0].terms[name] ?? 1, 1));
  const worded = (name, term) => `${captions[name][term > 1 ? "high" : "low"]} ${factor(term)}`;
  const alike = same.map((name) => worded(name, options[0].terms[name])).join(", ");
  return html(
    "div",
    { class: "wide" },
    html("table", { id: `${table}-terms`, class: "terms" }, html("thead", {}, head), html("tbody", {}, rows, total)),
    alike && html("p", { class: "note" }, `The same for each: ${alike}.`),
  );
}

function targetView({ targets, captions, target, target_kind: kind, fires, recorded, differs, manoeuvre }) {
  const chosen = targets.find((option) => option.chosen);
  const others = targets.filter((option) => !option.chosen);
  const rival = others.find((option) => keyOf(option) === picked.target) ?? others[0];
  const passedOver = recorded && !differs && chosen?.rank > 1 && manoeuvre !== "demolish";
  const said = target
    ? [fires ? "Its target is the " : "If it fired, it would be at the ", html("b", {}, actorName(target, kind)), "."]
    : recorded
      ? "It has nothing that it may shoot."
      : "It has no target.";
  return section(
    "Target",
    html("p", {}, said, passedOver && " Those that score higher had enough fire on its way from others."),
    targets.length > 0 &&
      termTable("target", targets, rival, (option) => actorName(option.id, option.kind), captions.target),
  );
}

function footingText({ footing, manoeuvre, act, tile, tile_score: best, own_score: own }) {
  const [name, place] = [`“${words(manoeuvre)}”`, tile && html("b", {}, cell(tile))];
  const unseen = ["Its target is out of sight, so it goes to where that was: ", place, "."];
  return {
    stride: ["It first finishes the move that it had begun, to ", place, "."],
    own_tile: [
      `${name} offered a step, and its own tile scored best, at ${figure(own)}. `,
      act === "move" ? unseen : "It stays.",
    ],
    best_tile: ["It steps to ", place, `, which scored ${figure(best?.score)} against ${figure(own)} for its own.`],
    unseen,
    named: ["It goes to ", place, `, the place that ${name} names. No tile was scored.`],
    no_step: [
      `No tile was scored, as ${name} won, and that takes no step now.`,
      act === "attack" && " The game walks it into range if need be.",
      act === "shell" && [" Its target is out of sight, so it fires at ", place, "."],
    ],
  }[footing];
}

function tileView(decision) {
  const { tiles, own, captions, recorded, tile } = decision;
  const said = recorded
    ? footingText(decision)
    : [
        tile ? ["It was sent to ", html("b", {}, cell(tile)), ". "] : "It has no move to make. ",
        "The reason was not recorded.",
      ];
  if (!tiles.length) return section("Tile", html("p", { id: "footing" }, said));
  const shares = standings(tiles);
  const home = tiles.find((option) => keyOf(option) === String(own));
  const chosen = tiles.find((option) => option.chosen);
  const others = tiles.filter((option) => option !== chosen);
  const rival = others.find((option) => keyOf(option) === picked.tile) ?? (others.includes(home) ? home : others[0]);
  const buttons = tiles.map((option, index) => {
    const [column, row] = option.cell.map((value, axis) => value - own[axis] + GRID_RADIUS + 1);
    const attributes = {
      style: { gridArea: `${row} / ${column}`, background: scoreColour(shares[index]) },
      onclick: () => pick("tile", option),
      title: `${cell(option.cell)}: ${figure(option.score)}`,
      "aria-pressed": option === rival,
    };
    return html("button", attributes, option.chosen ? "★" : option === home ? "●" : "");
  });
  const compared = [...new Set([chosen ?? tiles[0], home, rival])].filter(Boolean);
  const heading = (option) => `${option.chosen ? "★ " : ""}${option === home ? "● its own" : cell(option.cell)}`;
  return section(
    "Tile",
    html("p", { id: "footing" }, said),
    html(
      "div",
      { class: "beside" },
      html("div", { class: "tiles" }, buttons),
      termTable("tile", compared, rival, heading, captions.tile),
    ),
  );
}

function manoeuvreView({ manoeuvre, manoeuvres, captions, tick }) {
  const rest = Object.keys(manoeuvres)
    .filter((name) => name !== manoeuvre)
    .sort((a, b) => manoeuvres[b] - manoeuvres[a]);
  const scored = (name) => `${words(name)} ${figure(manoeuvres[name])}`;
  return html(
    "p",
    { id: "manoeuvre" },
    html("span", { class: "label" }, tick === state.moment.tick ? "Decision " : `Decision of tick ${whole(tick)} `),
    manoeuvre
      ? [html("b", {}, scored(manoeuvre)), rest.length > 0 && `, over ${rest.map(scored).join(", ")}`]
      : "No manoeuvre applied",
    html("span", { class: "dim" }, manoeuvre && `. ${captions.manoeuvre[manoeuvre].reason}`, "."),
  );
}

export function decisionView(decision) {
  const { recorded, missing = [], differs, targets, tiles, fires, target } = decision;
  const { aim, unit } = state.moment;
  const warning = (text) => html("p", { class: "bad" }, text);
  const parts = [targetView(decision), tileView(decision)];
  const notes = recorded
    ? "Figures in italics were not recorded. The choice and the upright figures were."
    : "This recording has no scores. The target and the tile are as recorded, and every figure is this release's.";
  return html(
    "div",
    { id: "decision" },
    recorded && manoeuvreView(decision),
    recorded &&
      fires &&
      !decision.tile &&
      aim.target !== target &&
      html(
        "p",
        { class: "lit" },
        `The ${unit.kind.title} has not taken up this choice: no command for it has gone out lately.`,
      ),
    missing.length > 0 &&
      warning(`The match also scored by ${missing.map(words).join(", ")}, which is not loaded here.`),
    differs &&
      warning("This release does not come to the recorded score, so the figures in italics are not the match's."),
    [...targets, ...tiles].some((option) => option.afresh) && html("p", { class: "note" }, afresh(), " ", notes),
    tiles.length && recorded ? parts.reverse() : parts,
  );
}
