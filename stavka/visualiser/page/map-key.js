// The map's key. Each sample is drawn by the code that draws the map.

import { $, html, patch } from "./dom.js";
import { COLOURS, scoreColour, squadColour } from "./format.js";
import { drawActors, drawAim, drawPlace, line, ring, stroke } from "./map-forces.js";
import { GROUND, ORE } from "./map-ground.js";

const [WIDTH, HEIGHT, CELL] = [26, 18, 14];
const PIXEL = 1 / CELL;

function sample(draw) {
  const canvas = html("canvas", { width: 2 * WIDTH, height: 2 * HEIGHT });
  const pen = canvas.getContext("2d");
  pen.setTransform(2 * CELL, 0, 0, 2 * CELL, WIDTH, HEIGHT);
  draw(pen);
  return canvas;
}

function actor(arm, side = "units", more = {}) {
  const kind = { arm, hp: 1, centre: [0.6, 0.55], footprint: ["building", "defence"].includes(arm) ? ["x"] : [] };
  return (pen) => drawActors(pen, { tick: 1, actors: [{ x: 0, y: 0, hp: 1, seen: 1, side, kind, ...more }] }, PIXEL);
}

const patchOf =
  (...colours) =>
  (pen) => {
    for (const colour of colours) Object.assign(pen, { fillStyle: colour }).fillRect(-0.6, -0.55, 1.2, 1.1);
  };
const ground = (letter) => `rgb(${GROUND[letter]})`;
const stripe =
  (colour, width = 1, dashes = []) =>
  (pen) => {
    line(pen, [-0.9, 0], [0.9, 0]);
    stroke(
      pen,
      colour,
      width * PIXEL,
      dashes.map((dash) => dash * PIXEL),
    );
  };
const circle = (colour) => (pen) => {
  ring(pen, 0, 0, 0.45);
  stroke(pen, colour, 2 * PIXEL);
};

const ENTRIES = {
  Sides: [
    ["ours", actor("vehicle")],
    ["enemy", actor("vehicle", "enemies")],
    ["enemy, where last seen", actor("vehicle", "enemies", { seen: 0 })],
    ["ally", actor("vehicle", "allies")],
    ["health", actor("vehicle", "units", { hp: 0.6, y: 0.2 })],
  ],
  Shapes: [
    ["infantry", actor("infantry")],
    ["vehicle", actor("vehicle")],
    ["aircraft", actor("air")],
    ["ship", actor("naval")],
    ["building", actor("building")],
    ["defence", actor("defence")],
  ],
  Ground: [
    ["land to build on", patchOf(ground("."))],
    ["rough land", patchOf(ground(":"))],
    ["beach", patchOf(ground("b"))],
    ["water", patchOf(ground("~"))],
    ["blocked", patchOf(ground("#"))],
    ["ore", patchOf(ORE)],
    ["out of sight; darker if unexplored", patchOf(ground("."), "#05080d5a")],
  ],
  Marks: [
    ["the chosen unit", circle("#fff")],
    ["its target", circle(COLOURS.lit)],
    ["the tile it was sent to", (pen) => drawAim(pen, [-0.5, -0.5], PIXEL)],
    ["a poor tile", patchOf(scoreColour(0))],
    ["a good tile", patchOf(scoreColour(1))],
    ["who shoots whom", stripe("#ffb38a")],
    ["a move sent at this tick", stripe("#ffffff88")],
    ["a squad's way, in its colour", stripe(squadColour({ number: 1 }), 1.5, [5, 4])],
    ["an order's place", (pen) => drawPlace(pen, [0, 0], COLOURS.event, PIXEL)],
  ],
  Layers: [
    ["a region's edge", stripe("#e3e9f088")],
    ["an avenue, worked out afresh", stripe(COLOURS.event, 4)],
    ["a hotspot, by credits lost", patchOf(`${COLOURS.lit}55`)],
    ["threat, worked out afresh", patchOf("#ff403070")],
  ],
};

patch(
  $("map-key"),
  Object.entries(ENTRIES).map(([title, entries]) =>
    html(
      "div",
      {},
      html("h3", {}, title),
      entries.map(([name, draw]) => html("p", {}, sample(draw), name)),
    ),
  ),
  html(
    "div",
    {},
    html("h3", {}, "Keys"),
    [
      "N, P: the next unit, the one before",
      "With Shift: a squad at a time",
      "+, −: zoom",
      "[, ]: the timeline's markers",
    ].map((text) => html("p", {}, text)),
  ),
);

$("key-toggle").addEventListener("click", () => {
  $("map-key").hidden = !$("map-key").hidden;
  $("key-toggle").setAttribute("aria-pressed", !$("map-key").hidden);
});
