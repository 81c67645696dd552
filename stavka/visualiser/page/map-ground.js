// What lies under the actors: terrain, ore, fog, and the layers that can be switched on. Drawn in cells.

import { COLOURS, SERIES } from "./format.js";

export const GROUND = {
  ".": [62, 82, 63],
  ":": [74, 83, 66],
  b: [112, 106, 78],
  "~": [30, 68, 106],
  "#": [33, 41, 39],
};
export const ORE = "#c9a23f";
const RICH_ORE = 300;

/** A picture with a pixel a cell. */
function picture({ width, height }, colourOf) {
  const image = new ImageData(width, height);
  for (let cell = 0; cell < width * height; cell++) {
    const colour = colourOf(cell);
    if (colour) image.data.set(colour, 4 * cell);
  }
  const canvas = new OffscreenCanvas(width, height);
  canvas.getContext("2d").putImageData(image, 0, 0);
  return canvas;
}

function lay(pen, canvas, smooth) {
  pen.imageSmoothingEnabled = smooth;
  pen.drawImage(canvas, 0, 0);
}

function bits(base64) {
  const bytes = atob(base64);
  return (cell) => (bytes.charCodeAt(cell >> 3) >> (7 - (cell & 7))) & 1;
}

let land;

export function drawTerrain(pen, { terrain }, moment) {
  land ??= picture(terrain, (cell) => {
    const letter = terrain.cells[Math.floor(cell / terrain.width)][cell % terrain.width];
    const grain = ((Math.sin(cell * 12.9898) * 43758.5453) % 1) * 1.6;
    return [...(GROUND[letter] ?? GROUND["#"]).map((channel) => channel + grain), 255];
  });
  lay(pen, land, false);
  const [cells, credits] = moment.ore;
  pen.fillStyle = ORE;
  cells.forEach((cell, index) => {
    const side = 0.3 + 0.42 * Math.min(1, credits[index] / RICH_ORE);
    pen.globalAlpha = credits[index] > RICH_ORE ? 0.9 : 0.6;
    pen.fillRect(
      (cell % terrain.width) + (1 - side) / 2,
      Math.floor(cell / terrain.width) + (1 - side) / 2,
      side,
      side,
    );
  });
  pen.globalAlpha = 1;
}

export function drawFog(pen, { terrain }, moment) {
  const [visible, explored] = [bits(moment.visible), bits(moment.explored)];
  lay(
    pen,
    picture(terrain, (cell) => !visible(cell) && [5, 8, 13, explored(cell) ? 90 : 145]),
    true,
  );
}

export function drawThreat(pen, { terrain }, { threat }) {
  const [cells, damage] = threat ?? [[], []];
  const most = damage.reduce((most, value) => Math.max(most, value), 1);
  const byCell = new Map(cells.map((cell, index) => [cell, Math.sqrt(damage[index] / most)]));
  lay(
    pen,
    picture(terrain, (cell) => byCell.has(cell) && [255, 64, 48, 10 + 85 * byCell.get(cell)]),
    true,
  );
}

export function drawRegions(pen, { terrain: { width }, region_of_cell: regions }, moment, pixel) {
  pen.beginPath();
  regions.forEach((region, cell) => {
    const [x, y] = [cell % width, Math.floor(cell / width)];
    if (x && region !== regions[cell - 1]) pen.rect(x, y, 0, 1);
    if (y && region !== regions[cell - width]) pen.rect(x, y, 1, 0);
  });
  Object.assign(pen, { strokeStyle: "#e3e9f055", lineWidth: pixel });
  pen.stroke();
}

export function drawAvenues(pen, match, { avenues }, pixel) {
  avenues?.forEach((path, index) => {
    pen.beginPath();
    for (const [x, y] of path) pen.lineTo(x, y);
    Object.assign(pen, { strokeStyle: `${SERIES[(index + 4) % SERIES.length]}99`, lineWidth: 4 * pixel });
    pen.stroke();
  });
}

export function drawHotspots(pen, match, { outlook: { hotspots = [] } }, pixel) {
  for (const [x, y, credits] of hotspots) {
    pen.beginPath();
    pen.arc(x, y, 1.5 + Math.sqrt(credits) / 16, 0, 2 * Math.PI);
    Object.assign(pen, { fillStyle: `${COLOURS.lit}22`, strokeStyle: `${COLOURS.lit}aa`, lineWidth: pixel });
    pen.fill();
    pen.stroke();
  }
}
