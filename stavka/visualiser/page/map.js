// The map panel: its layers, its labels, and what a click selects.

import { Camera } from "./camera.js";
import { givePlace, givenPlace } from "./conversation.js";
import { $, afresh, html, patch, swatch } from "./dom.js";
import { COLOURS, FONT, clock, squadColour, squadName, whole } from "./format.js";
import { chooseTree, chooseUnit, dropUnit } from "./go.js";
import {
  bearerOf,
  drawActors,
  drawChosenUnit,
  drawCommands,
  drawPlace,
  drawSquads,
  drawTiles,
  radiusOf,
} from "./map-forces.js";
import { drawAvenues, drawFog, drawHotspots, drawRegions, drawTerrain, drawThreat } from "./map-ground.js";
import "./map-key.js";
import { stands } from "./orders.js";
import { isSettled, repaint, set, state } from "./store.js";
import { actorName, cell } from "./words.js";

const LAYERS = {
  fog: drawFog,
  commands: null,
  regions: drawRegions,
  avenues: drawAvenues,
  hotspots: drawHotspots,
  threat: drawThreat,
};
const AFRESH = ["avenues", "threat"];
const SCALES = [1, 60];
const CLOSE_UP = 22;
const MARGIN_CELLS = 8;
const LABELLED_PIXELS = 36;
const REACH_PIXELS = 8;

const canvas = $("map");
/** Exported, with `flags`, for tests to find things on the canvas. */
export const camera = new Camera(canvas, SCALES, repaint);
export let flags = [];
let shown = {};

function pointedAt(event) {
  const [x, y] = camera.pointed(event);
  const [left, top] = camera.onScreen(x, y);
  const pixel = 1 / camera.scale;
  const flag = flags.findLast(
    ({ box }) => left >= box.left && left <= box.right && top >= box.top && top <= box.bottom,
  );
  const away = (actor) => Math.hypot(actor.x - x, actor.y - y);
  const near = state.moment.actors.filter(
    (actor) => away(actor) < Math.max(REACH_PIXELS * pixel, radiusOf(actor, pixel)),
  );
  return { squad: flag?.squad, actor: near.toSorted((a, b) => away(a) - away(b))[0], x, y };
}

function isOnTheMap(x, y) {
  const [left, top, right, bottom] = state.match.terrain.bounds;
  return x >= left && x < right && y >= top && y < bottom;
}

canvas.addEventListener("click", (event) => {
  if (camera.dragged || !state.moment) return;
  const { squad, actor, x, y } = pointedAt(event);
  if (state.placing) {
    if (isOnTheMap(x, y)) givePlace([x, y]);
  } else if (squad) chooseTree(squad.number);
  else if (["units", "buildings"].includes(actor?.side)) chooseUnit(actor.id);
  else dropUnit();
});

/** What is under the pointer. */
let pointed = "";

function drawHint() {
  const keys = canvas.matches(":focus-visible") && "↓ and ↑ go through our units, and with Shift the squads";
  const layers = AFRESH.filter((name) => state.layers.has(name)).map((name) => afresh(`${name} worked out afresh`));
  patch($("map-hint"), state.placing ? `Click a place for the order. ${pointed}` : pointed || keys, layers);
}

canvas.addEventListener("pointermove", (event) => {
  if (!state.moment) return;
  const { squad, actor, x, y } = pointedAt(event);
  canvas.style.cursor = !state.placing && (squad || ["units", "buildings"].includes(actor?.side)) ? "pointer" : "";
  const seen = actor?.seen < state.moment.tick ? ` · last seen at ${clock(actor.seen)}` : "";
  const about = actor && `${actorName(actor.id)} · ${whole((100 * actor.hp) / actor.kind.hp)}% health${seen}`;
  const thing = squad ? `${squadName(squad)}: ${squad.doing}` : about;
  pointed = (!state.placing && thing) || (isOnTheMap(x, y) ? cell([x, y]) : "");
  drawHint();
});
for (const kind of ["pointerleave", "focus", "blur"])
  canvas.addEventListener(kind, () => {
    pointed = "";
    drawHint();
  });
$("map-fit").addEventListener("click", () => {
  camera.moved = false;
  repaint();
});

/** In with 1 and out with -1, round the chosen unit or else the middle of the view. */
export function zoomMap(way) {
  if (!state.moment) return;
  const [width, height] = camera.size;
  const middle = { x: (width / 2 - camera.x) / camera.scale, y: (height / 2 - camera.y) / camera.scale };
  lookAt(state.moment.unit ?? middle, Math.max(SCALES[0], Math.min(SCALES[1], camera.scale * 1.5 ** way)));
  repaint();
}

function drawChips() {
  const { layers, moment, match } = state;
  const toggle = (name) =>
    set({ layers: new Set(layers.has(name) ? [...layers].filter((on) => on !== name) : [...layers, name]) });
  patch(
    $("layers"),
    Object.keys(LAYERS).map((name) =>
      html("button", { "aria-pressed": layers.has(name), onclick: () => toggle(name) }, name),
    ),
  );
  const chip = (number, ...label) =>
    html(
      "button",
      {
        "aria-pressed": number === moment?.owner,
        onclick: () => chooseTree(number, state.tab === "squads" ? "squads" : "tree"),
      },
      label,
    );
  const squads = (moment?.squads ?? []).map((squad) =>
    chip(
      squad.number,
      swatch(squadColour(squad)),
      squadName(squad),
      html("span", { class: "dim" }, ` ×${squad.members.length} ${squad.doing}`),
    ),
  );
  const standing = Object.entries(match?.owners ?? {}).filter(([name]) => match.causes || name === "base");
  patch(
    $("squads"),
    standing.map(([name, owner]) =>
      html("button", { "aria-pressed": owner === moment?.owner, onclick: () => chooseTree(owner) }, name),
    ),
    squads,
  );
}

/** As near to the middle as it can be without showing what lies off the map. */
function lookAt({ x, y }, scale) {
  const { bounds } = state.match.terrain;
  const within = (at, axis) => {
    const half = Math.min(camera.size[axis] / scale, bounds[axis + 2] - bounds[axis]) / 2;
    return Math.max(bounds[axis] + half, Math.min(bounds[axis + 2] - half, at));
  };
  camera.centre(...[x, y].map(within), scale);
}

/** The places of what a link has asked to see. */
function sought({ place, squad, order }) {
  const { squads, orders, byId } = state.moment;
  const its = orders.find(({ id }) => id === order);
  const members = squads
    .filter(({ number }) => number === squad || its?.squads.includes(number))
    .flatMap((one) => one.members);
  const units = members.map((id) => byId.get(id)).filter(Boolean);
  return place ? [place] : [...Object.values(its?.places ?? {}), ...units.map(({ x, y }) => [x, y])];
}

/** With a margin round them, and no closer than `most`. */
function bringIntoView(places, most) {
  if (!places.length) return;
  const [xs, ys] = [0, 1].map((axis) => places.map((place) => place[axis]));
  const [left, top, right, bottom] = [Math.min(...xs), Math.min(...ys), Math.max(...xs), Math.max(...ys)];
  const [width, height] = camera.size;
  const scale = Math.min(most, width / (right - left + 2 * MARGIN_CELLS), height / (bottom - top + 2 * MARGIN_CELLS));
  lookAt({ x: (left + right) / 2, y: (top + bottom) / 2 }, scale);
}

/** Go where a link has led, close in on a unit that is chosen in a fight, and keep it in view as it moves. */
function aim() {
  const { unit, decision, tick } = state.moment;
  const settled = isSettled() || state.playing || state.following;
  if (state.look && settled) {
    bringIntoView(sought(state.look), state.look.close ? CLOSE_UP : CLOSE_UP / 2);
    state.look = null;
  } else if (unit && unit.id !== shown.unit && decision && camera.scale < CLOSE_UP) lookAt(unit, CLOSE_UP);
  else if (unit && camera.moved && (tick !== shown.tick || unit.id !== shown.unit)) {
    const size = camera.size;
    if (camera.onScreen(unit.x, unit.y).some((at, axis) => at < 0.1 * size[axis] || at > 0.9 * size[axis]))
      lookAt(unit, camera.scale);
  }
  if (unit || !state.unit) shown = { unit: unit?.id, tick };
  if (!camera.moved) camera.fit(state.match.terrain.bounds);
}

/** The places that the standing orders name, and the chosen one, and the order that is being written. */
function orderPlaces() {
  const shown = state.moment.orders.filter((order) => stands(order) || order.id === state.order);
  const named = shown.flatMap(({ id, places }) =>
    Object.values(places).map((place) => [place, `order ${id}`, id === state.order ? COLOURS.lit : COLOURS.event]),
  );
  const given = givenPlace();
  return given ? [...named, [given.map((at) => Math.floor(at) + 0.5), cell(given), "#fff"]] : named;
}

function label(pen, text, x, y, colour, size = 10) {
  const [left, top] = camera.onScreen(x, y);
  Object.assign(pen, { font: `600 ${size}px ${FONT}`, strokeStyle: "#07090dcc", lineWidth: 3, fillStyle: colour });
  pen.strokeText(text, left, top);
  pen.fillText(text, left, top);
}

function drawLabels(pen) {
  const { match, moment, layers } = state;
  if (layers.has("regions"))
    for (const { name, centre } of match.regions) label(pen, name, centre[0], centre[1] + 2.4, COLOURS.text, 11);
  if (layers.has("hotspots"))
    for (const [x, y, credits] of moment.outlook.hotspots ?? [])
      label(pen, `$${whole(credits)}`, x, y + 2, COLOURS.lit);
  for (const { kind, x, y } of moment.actors) {
    const room = 2 * kind.centre[0] * camera.scale;
    if (!kind.footprint.length || room < LABELLED_PIXELS) continue;
    const lines = kind.title.split(" ");
    lines.forEach((text, row) =>
      label(pen, text, x, y + (10 * (row + 0.5 - lines.length / 2)) / camera.scale, "#e3e9f0cc", 9.5),
    );
  }
  for (const [[x, y], text, colour] of orderPlaces()) label(pen, text, x, y + 16 / camera.scale, colour, 11);
}

function drawFlags(pen) {
  const { moment } = state;
  const { owner } = moment;
  const clash = (a, b) => a.left < b.right && b.left < a.right && a.top < b.bottom && b.top < a.bottom;
  flags = [];
  pen.font = `600 11px ${FONT}`;
  for (const squad of moment.squads) {
    const bearer = bearerOf(squad, moment);
    if (!bearer) continue;
    const [x, y] = camera.onScreen(bearer.x, bearer.y);
    const width = pen.measureText(squadName(squad)).width + 12;
    const at = (top) => new DOMRect(x - width / 2, top, width, 17);
    let box = at(y - 30 - camera.scale * (squad.number === owner && moment.decision ? 5 : 1));
    while (flags.some((flag) => clash(flag.box, box))) box = at(box.top - 19);
    flags.push({ squad, box });
    const [colour, chosen] = [squadColour(squad), squad.number === owner];
    Object.assign(pen, { fillStyle: chosen ? colour : "#0c1016dd", strokeStyle: `${colour}aa`, lineWidth: 1 });
    pen.beginPath();
    pen.moveTo(x, y - 4);
    pen.lineTo(x, box.bottom);
    pen.roundRect(box.x, box.y, box.width, box.height, 4);
    pen.fill();
    pen.stroke();
    pen.fillStyle = chosen ? "#0c1016" : colour;
    pen.fillText(squadName(squad), x, box.y + 9);
  }
}

export function drawMap() {
  const { match, moment, layers } = state;
  drawChips();
  if (!moment) return;
  aim();
  drawHint();
  const [width, height] = camera.size.map((side) => Math.round(side * devicePixelRatio));
  if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
  const pen = canvas.getContext("2d");
  pen.reset();
  const pixel = 1 / camera.scale;
  const [left, top, right, bottom] = match.terrain.bounds;
  pen.scale(devicePixelRatio, devicePixelRatio);
  Object.assign(pen, { lineJoin: "round", textAlign: "center", textBaseline: "middle" });
  pen.save();
  pen.transform(camera.scale, 0, 0, camera.scale, camera.x, camera.y);
  pen.rect(left, top, right - left, bottom - top);
  pen.clip();
  drawTerrain(pen, match, moment);
  for (const [name, draw] of Object.entries(LAYERS)) if (layers.has(name)) draw?.(pen, match, moment, pixel);
  drawSquads(pen, moment, moment.owner, pixel);
  drawTiles(pen, moment);
  if (layers.has("commands")) drawCommands(pen, moment, pixel);
  drawActors(pen, moment, pixel);
  if (moment.unit) drawChosenUnit(pen, moment, pixel);
  for (const [place, , colour] of orderPlaces()) drawPlace(pen, place, colour, pixel);
  pen.restore();
  drawLabels(pen);
  drawFlags(pen);
}
