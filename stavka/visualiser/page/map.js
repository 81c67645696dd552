// The map panel: its layers, its labels, and what a click selects.

import { Camera } from "./camera.js";
import { $, html, key, patch, swatch } from "./dom.js";
import { COLOURS, FONT, clock, kindName, squadColour, squadName, whole } from "./format.js";
import { bearerOf, drawActors, drawChosenUnit, drawOrders, drawSquads, drawTiles, radiusOf } from "./map-forces.js";
import { drawAvenues, drawFog, drawHotspots, drawRegions, drawTerrain, drawThreat } from "./map-ground.js";
import { chooseSquad, repaint, set, state } from "./store.js";

const LAYERS = {
  fog: drawFog,
  orders: null,
  regions: drawRegions,
  avenues: drawAvenues,
  hotspots: drawHotspots,
  threat: drawThreat,
};
const CLOSE_UP = 22;
const REACH_PIXELS = 8;

const canvas = $("map");
/** Exported, with `flags`, for tests to find things on the canvas. */
export const camera = new Camera(canvas, [1, 60], repaint);
export let flags = [];
let shownUnit = 0;

patch(
  $("map-key"),
  key([
    ["ours", COLOURS.ours],
    ["enemy", COLOURS.enemy],
    ["remembered", `${COLOURS.enemy}55`],
    ["ore", "#c9a23f"],
  ]),
);

function pointedAt(event) {
  if (!state.moment) return {};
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

canvas.onclick = (event) => {
  if (camera.dragged) return;
  const { squad, actor } = pointedAt(event);
  if (squad) chooseSquad(squad.number);
  else if (actor?.side === "units") set({ unit: actor.id, owner: actor.squad?.number ?? 0, tab: "tree" });
  else if (actor?.side === "buildings") chooseSquad(0);
  else set({ unit: 0 });
};

canvas.onpointermove = (event) => {
  const { squad, actor, x, y } = pointedAt(event);
  canvas.style.cursor = squad || ["units", "buildings"].includes(actor?.side) ? "pointer" : "";
  const seen = actor?.seen < state.moment?.tick ? ` · last seen at ${clock(actor.seen)}` : "";
  const about =
    actor && `${kindName(actor.kind)} (${actor.kind.name}) · ${whole((100 * actor.hp) / actor.kind.hp)}% health${seen}`;
  patch(
    $("map-hint"),
    squad ? `${squadName(squad)}: ${squad.doing}` : about || (x > 0 && `${Math.floor(x)}, ${Math.floor(y)}`),
  );
};
canvas.onpointerleave = () => patch($("map-hint"));
$("map-fit").onclick = () => {
  camera.moved = false;
  repaint();
};

function drawChips() {
  const { layers, moment, owner } = state;
  const toggle = (name) =>
    set({ layers: new Set(layers.has(name) ? [...layers].filter((on) => on !== name) : [...layers, name]) });
  patch(
    $("layers"),
    Object.keys(LAYERS).map((name) =>
      html("button", { "aria-pressed": layers.has(name), onclick: () => toggle(name) }, name),
    ),
  );
  const chip = (number, ...label) =>
    html("button", { "aria-pressed": number === owner, onclick: () => chooseSquad(number) }, label);
  const squads = (moment?.squads ?? []).map((squad) =>
    chip(
      squad.number,
      swatch(squadColour(squad)),
      squadName(squad),
      html("span", { class: "dim" }, ` ×${squad.members.length} ${squad.doing}`),
    ),
  );
  patch($("squads"), chip(0, swatch(COLOURS.ours), "base"), squads);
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

/** Close in on a unit when it is chosen, and keep it in view as it moves. */
function aim() {
  const { unit, scores } = state.moment;
  if (unit && unit.id !== shownUnit && scores?.tiles && camera.scale < CLOSE_UP) lookAt(unit, CLOSE_UP);
  else if (unit && camera.moved && (state.playing || state.following || unit.id !== shownUnit)) {
    const size = camera.size;
    if (camera.onScreen(unit.x, unit.y).some((at, axis) => at < 0.1 * size[axis] || at > 0.9 * size[axis]))
      lookAt(unit, camera.scale);
  }
  if (unit || !state.unit) shownUnit = unit?.id;
  if (!camera.moved) camera.fit(state.match.terrain.bounds);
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
    if (kind.footprint.length && kind.centre[0] * camera.scale > 12) label(pen, kind.name, x, y, "#e3e9f0cc");
  }
  if (camera.scale < CLOSE_UP / 2) return;
  moment.scores?.targets?.forEach(({ target_id: id, chosen }, rank) => {
    const target = moment.byId.get(id);
    const off = target.kind.arm === "defence" ? 0 : radiusOf(target, 1 / camera.scale) + 8 / camera.scale;
    label(pen, rank + 1, target.x + off, target.y - off, chosen ? COLOURS.lit : "#fff", 12);
  });
}

function drawFlags(pen) {
  const { moment, owner } = state;
  const clash = (a, b) => a.left < b.right && b.left < a.right && a.top < b.bottom && b.top < a.bottom;
  flags = [];
  pen.font = `600 11px ${FONT}`;
  for (const squad of moment.squads) {
    const bearer = bearerOf(squad, moment);
    if (!bearer) continue;
    const [x, y] = camera.onScreen(bearer.x, bearer.y);
    const width = pen.measureText(squadName(squad)).width + 12;
    const at = (top) => new DOMRect(x - width / 2, top, width, 17);
    let box = at(y - 30 - camera.scale * (squad.number === owner && moment.scores?.tiles ? 5 : 1));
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
  drawSquads(pen, moment, state.owner, pixel);
  drawTiles(pen, moment, pixel);
  if (layers.has("orders")) drawOrders(pen, moment, pixel);
  drawActors(pen, moment, pixel);
  if (moment.unit) drawChosenUnit(pen, moment, pixel);
  pen.restore();
  drawLabels(pen);
  drawFlags(pen);
}
