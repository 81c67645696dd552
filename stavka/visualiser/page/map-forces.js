// Actors, their commands, squads' objectives, orders' places, and the chosen unit's tiles and targets. Drawn in cells.

import { COLOURS, scoreColour, squadColour, standings } from "./format.js";

const SIDES = { units: COLOURS.ours, buildings: COLOURS.ours, enemies: COLOURS.enemy, allies: COLOURS.ally };
const OUTLINES = {
  vehicle: [
    [-1, -0.8],
    [1, -0.8],
    [1, 0.8],
    [-1, 0.8],
  ],
  air: [
    [0, -1.3],
    [1.2, 1],
    [0, 0.4],
    [-1.2, 1],
  ],
  naval: [
    [-1.5, 0],
    [0, -0.9],
    [1.5, 0],
    [0, 0.9],
  ],
};

const isFixed = ({ kind }) => kind.footprint.length > 0;

export const radiusOf = (actor, pixel) =>
  isFixed(actor)
    ? actor.kind.centre[0]
    : actor.kind.arm === "infantry"
      ? Math.max(0.19, 2.2 * pixel)
      : Math.max(0.36, 3 * pixel);

export function stroke(pen, colour, width, dashes = []) {
  Object.assign(pen, { strokeStyle: colour, lineWidth: width });
  pen.setLineDash(dashes);
  pen.stroke();
  pen.setLineDash([]);
}

export function line(pen, ...places) {
  pen.beginPath();
  for (const [x, y] of places) pen.lineTo(x, y);
}

export function ring(pen, x, y, radius) {
  pen.beginPath();
  pen.arc(x, y, radius, 0, 2 * Math.PI);
}

function outline(pen, actor, pixel) {
  const { x, y, kind } = actor;
  const radius = radiusOf(actor, pixel);
  if (isFixed(actor)) {
    const [across, down] = kind.centre.map((half) => half - 0.08);
    pen.beginPath();
    pen.roundRect(x - across, y - down, 2 * across, 2 * down, kind.arm === "defence" ? 0.3 : 0.12);
  } else if (OUTLINES[kind.arm]) {
    line(pen, ...OUTLINES[kind.arm].map(([dx, dy]) => [x + dx * radius, y + dy * radius]));
    pen.closePath();
  } else ring(pen, x, y, radius);
}

export function drawActors(pen, moment, pixel) {
  for (const actor of moment.actors.toSorted((a, b) => isFixed(b) - isFixed(a))) {
    const [colour, remembered] = [SIDES[actor.side], actor.seen < moment.tick];
    outline(pen, actor, pixel);
    if (remembered) pen.fillStyle = `${colour}22`;
    else pen.fillStyle = isFixed(actor) && actor.kind.arm !== "defence" ? `${colour}66` : colour;
    pen.fill();
    if (remembered) stroke(pen, `${colour}aa`, pixel, isFixed(actor) ? [3 * pixel, 2 * pixel] : []);
    else stroke(pen, isFixed(actor) ? colour : "#07090d", pixel);
    const [health, radius] = [actor.hp / actor.kind.hp, radiusOf(actor, pixel)];
    if (health < 0.95 && !remembered && pixel < 1 / 9) {
      const [left, top] = [actor.x - radius, actor.y - (isFixed(actor) ? actor.kind.centre[1] : radius) - 4 * pixel];
      pen.fillStyle = "#07090d";
      pen.fillRect(left, top, 2 * radius, 2 * pixel);
      pen.fillStyle = health > 0.5 ? COLOURS.good : COLOURS.lit;
      pen.fillRect(left, top, 2 * radius * health, 2 * pixel);
    }
  }
}

/** Who is shooting at whom, and where units were sent in this state. */
export function drawCommands(pen, { actors, commands, byId }, pixel) {
  for (const actor of actors) {
    const target = actor.side === "units" && byId.get(actor.target);
    if (target?.side !== "enemies") continue;
    line(pen, [actor.x, actor.y], [target.x, target.y]);
    stroke(pen, "#ffb38a55", pixel);
  }
  for (const order of commands.filter((order) => order.x != null)) {
    for (const actor of (order.actor_ids ?? []).map((id) => byId.get(id)).filter(Boolean)) {
      line(pen, [actor.x, actor.y], [order.x + 0.5, order.y + 0.5]);
      stroke(pen, "#ffffff30", pixel);
    }
  }
}

/** The member nearest to the middle of the squad, if any is on the map. */
export function bearerOf(squad, { byId }) {
  const members = squad.members.map((id) => byId.get(id)).filter(Boolean);
  const [x, y] = ["x", "y"].map((axis) => members.reduce((sum, member) => sum + member[axis], 0) / members.length);
  return members.toSorted((a, b) => Math.hypot(a.x - x, a.y - y) - Math.hypot(b.x - x, b.y - y))[0];
}

export function drawSquads(pen, moment, owner, pixel) {
  for (const squad of moment.squads) {
    const [bearer, chosen] = [bearerOf(squad, moment), squad.number === owner];
    const colour = squadColour(squad) + (chosen ? "" : "77");
    if (chosen) {
      pen.beginPath();
      for (const member of squad.members.map((id) => moment.byId.get(id)).filter(Boolean)) {
        pen.moveTo(member.x, member.y);
        pen.arc(member.x, member.y, Math.max(0.75, 6 * pixel), 0, 2 * Math.PI);
      }
      pen.fillStyle = `${colour}2b`;
      pen.fill();
    }
    if (!bearer || !squad.objective) continue;
    line(pen, [bearer.x, bearer.y], ...(squad.waypoint ? [squad.waypoint] : []), squad.objective);
    stroke(pen, colour, (chosen ? 1.5 : 1) * pixel, [5 * pixel, 4 * pixel]);
    for (const radius of [2, 7]) {
      ring(pen, ...squad.objective, radius * pixel);
      stroke(pen, colour, 1.5 * pixel);
    }
  }
}

export function drawTiles(pen, { decision }) {
  const tiles = decision?.recorded ? decision.tiles : [];
  standings(tiles).forEach((standing, index) => {
    const [x, y] = tiles[index].cell;
    pen.beginPath();
    pen.roundRect(x + 0.04, y + 0.04, 0.92, 0.92, 0.1);
    pen.fillStyle = scoreColour(standing, 0.7);
    pen.fill();
  });
}

export function drawPlace(pen, [x, y], colour, pixel) {
  const reach = 7 * pixel;
  line(pen, [x, y - reach], [x + reach, y], [x, y + reach], [x - reach, y]);
  pen.closePath();
  stroke(pen, "#07090d", 4 * pixel);
  stroke(pen, colour, 2 * pixel);
}

export function drawAim(pen, [x, y], pixel) {
  const half = Math.max(0.46, 5 * pixel);
  pen.beginPath();
  pen.rect(x + 0.5 - half, y + 0.5 - half, 2 * half, 2 * half);
  stroke(pen, "#07090d", 4 * pixel);
  stroke(pen, "#fff", 2 * pixel);
}

export function drawChosenUnit(pen, { unit, aim, decision, byId }, pixel) {
  const mark = (actor, colour, width) => {
    ring(pen, actor.x, actor.y, radiusOf(actor, pixel) * 1.1 + 3 * pixel);
    stroke(pen, colour, width * pixel);
  };
  for (const { id } of decision?.targets ?? []) if (byId.has(id)) mark(byId.get(id), "#ffffff77", 1);
  const target = byId.get(aim.target);
  if (target) {
    line(pen, [unit.x, unit.y], [target.x, target.y]);
    stroke(pen, COLOURS.lit, 2 * pixel);
    mark(target, COLOURS.lit, 2);
  }
  if (aim.tile) {
    line(pen, [unit.x, unit.y], [aim.tile[0] + 0.5, aim.tile[1] + 0.5]);
    stroke(pen, "#fff", 1.5 * pixel, [2 * pixel, 3 * pixel]);
    drawAim(pen, aim.tile, pixel);
  }
  ring(pen, unit.x, unit.y, radiusOf(unit, pixel) * 1.3 + 3 * pixel);
  stroke(pen, "#07090d", 4 * pixel);
  stroke(pen, "#fff", 2 * pixel);
}
