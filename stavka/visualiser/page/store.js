// What the page knows and what is selected, and the requests that keep the two in step.

const NOTES = ["ticks", "doctrines", "settings", "directives", "conversation", "events", "calls", "samples", "results"];

export const state = {
  match: null,
  notes: Object.fromEntries(NOTES.map((name) => [name, []])),
  live: null,
  moment: null,
  tick: 0,
  owner: 0,
  unit: 0,
  tab: "tree",
  layers: new Set(["fog", "orders"]),
  playing: false,
  following: false,
  alerts: {},
};

const PLAYHEAD = ["tick", "playing", "following"];
const painters = { panels: [], timeline: [] };
const stale = new Set();

export const onChange = (part, ...more) => painters[part].push(...more);

function schedule(...parts) {
  if (!stale.size) requestAnimationFrame(paint);
  for (const painter of parts.flatMap((part) => painters[part])) stale.add(painter);
}

function paint() {
  const due = [...stale];
  stale.clear();
  for (const painter of due) {
    try {
      painter();
    } catch (error) {
      reportError(error);
    }
  }
}

export const repaint = () => schedule("panels", "timeline");

/** When only the playhead moves, the panels wait for their moment to arrive. */
export function set(changes) {
  Object.assign(state, changes);
  fetchMoment();
  if (Object.keys(changes).every((name) => PLAYHEAD.includes(name))) schedule("timeline");
  else repaint();
}

export function warn(topic, text) {
  if ((state.alerts[topic] ?? "") === (text ?? "")) return;
  state.alerts[topic] = text;
  repaint();
}

export const lastTick = () => state.notes.ticks.at(-1) ?? 0;

export const seek = (tick) => set({ tick: Math.max(0, Math.min(lastTick(), Math.round(tick))), following: false });

export const inForce = (name, tick = state.moment.tick) => state.notes[name].findLast((note) => note.tick <= tick);

export const chosenSquad = () => state.moment.squads.find((squad) => squad.number === state.owner);

export const chooseSquad = (owner) => set({ owner, unit: 0, tab: "tree" });

async function request(path, options) {
  const response = await fetch(`api/${path}`, options);
  const answer = await response.json();
  if (!response.ok) throw new Error(answer.error);
  return answer;
}

export const ask = (topic, query = {}) => request(`${topic}?${new URLSearchParams(query)}`);

/** Ask something of the running match. True if it was granted. */
export async function control(wish) {
  try {
    const options = { method: "POST", headers: { "Content-Type": "application/json" }, body: JSON.stringify(wish) };
    set({ live: await request("control", options) });
    warn("control", "");
    return true;
  } catch (error) {
    warn("control", error.message);
    return false;
  }
}

const shapes = new Map();
let fetching = false;
let fetched = "";

/** One request at a time, and then one for whatever is wanted by then: a slow page skips moments. */
async function fetchMoment() {
  const { owner, unit, layers } = state;
  const tick = state.notes.ticks.findLast((tick) => tick <= state.tick) ?? state.notes.ticks[0];
  const query = { tick, owner, unit, threat: layers.has("threat"), avenues: layers.has("avenues") };
  if (fetching || tick === undefined || fetched === JSON.stringify(query)) return;
  [fetching, fetched] = [true, JSON.stringify(query)];
  try {
    const moment = await ask("moment", query);
    if (moment.tree) {
      const number = moment.tree.shape;
      if (!shapes.has(number)) shapes.set(number, (await ask("shape", { number })).nodes);
      moment.tree.nodes = shapes.get(number);
    }
    if (moment.actors) state.moment = unpacked(moment, unit);
    if (unit && state.unit === unit) state.owner = moment.tree?.owner ?? state.owner;
    warn("moment", moment.trouble);
  } catch (error) {
    warn("moment", error.message);
  }
  fetching = false;
  fetchMoment();
  repaint();
}

function unpacked(moment, unit) {
  const { columns, kinds, subcells } = state.match;
  const squadOf = new Map(moment.squads.flatMap((squad) => squad.members.map((member) => [member, squad])));
  const actors = Object.entries(moment.actors).flatMap(([side, rows]) =>
    rows.map((row) => {
      const actor = Object.fromEntries(columns.map((column, index) => [column, row[index]]));
      const [x, y] = [actor.px / subcells, actor.py / subcells];
      return { ...actor, side, x, y, kind: kinds[actor.kind], squad: squadOf.get(actor.id) };
    }),
  );
  const byId = new Map(actors.map((actor) => [actor.id, actor]));
  return { ...moment, actors, byId, unit: byId.get(unit) };
}

/** Take in the notes, and for a running match go on doing so. */
export async function followNews() {
  for (let identity, wait = false; ; wait = true) {
    try {
      const have = Object.fromEntries(NOTES.map((name) => [name, state.notes[name].length]));
      const news = await ask("news", { have: JSON.stringify(have), wait });
      if (identity && news.identity && news.identity !== identity) return location.replace(location.pathname);
      if (news.identity && !identity) state.match = await ask("match");
      identity ??= news.identity;
      warn("server", news.damage);
      takeNews(news);
      if (!news.live) return;
    } catch {
      warn("server", "Stavka has stopped serving this page.");
      await new Promise((resume) => setTimeout(resume, 2000));
    }
  }
}

function takeNews({ notes = {}, live }) {
  const changed =
    JSON.stringify(live) !== JSON.stringify(state.live) || Object.values(notes).some((some) => some.length);
  for (const name in notes) state.notes[name] = state.notes[name].concat(notes[name]);
  if (live && !state.live) state.following = !state.tick;
  if (changed) set({ live, tick: state.following ? lastTick() : state.tick });
}
