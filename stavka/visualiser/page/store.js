// What the page knows and what is selected, and the requests that keep the two in step.

const NOTES = [
  ...["ticks", "doctrines", "settings", "plans", "directives", "conversation"],
  ...["events", "calls", "postings", "samples", "results"],
];
const SILENT_MS = 2500;
const RETRY_MS = 700;
const CONFLICT = 409;

export const state = {
  match: null,
  notes: Object.fromEntries(NOTES.map((name) => [name, []])),
  fights: [],
  live: null,
  /** "", or "not answering" or "stopped". */
  outage: "",
  moment: null,
  tick: 0,
  /** Whose tree is shown; null for that of the unit's squad, or else the base's. */
  owner: null,
  /** Whether to show the tree that last ran, even if a swap has just replaced it. */
  asRun: false,
  /** The id of the chosen node, and the recorded cause that led to it, if one did. */
  node: "",
  cause: null,
  unit: 0,
  /** The tick of the command whose chain is being followed; 0 for the unit's last. */
  command: 0,
  order: 0,
  /** What the map and the tree are to bring into view when they are next drawn. */
  look: null,
  reveal: false,
  tab: "tree",
  layers: new Set(["fog", "commands"]),
  playing: false,
  following: false,
  /** Whether a click on the map is a place for the order that is being written. */
  placing: false,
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
  const changed = Object.keys(changes).filter((name) => state[name] !== changes[name]);
  Object.assign(state, changes);
  fetchMoment();
  if (changed.length && changed.every((name) => PLAYHEAD.includes(name))) schedule("timeline");
  else repaint();
}

export function warn(topic, text) {
  if ((state.alerts[topic] ?? "") === (text ?? "")) return;
  state.alerts[topic] = text;
  repaint();
}

export const lastTick = () => state.notes.ticks.at(-1) ?? 0;

export const inForce = (name, tick = state.moment.tick) => state.notes[name].findLast((note) => note.tick <= tick);

export const isLive = () => Boolean(state.live?.running) && !state.outage;

let identity = "";

/** The server refuses a page that has been showing another match, and the page then starts afresh. */
async function request(topic, query, options) {
  const response = await fetch(`api/${topic}?${new URLSearchParams({ ...query, identity })}`, options);
  if (response.status === CONFLICT) {
    painters.timeline.length = 0;
    stale.clear();
    state.moment = null;
    history.replaceState(null, "", location.pathname);
    location.reload();
    await new Promise(() => {});
  }
  const answer = await response.json();
  if (!response.ok) throw new Error(answer.error);
  return answer;
}

export const ask = (topic, query = {}) => request(topic, query);

let wishes = 0;

/** Ask something of the running match. True if it was granted. */
export async function control(wish) {
  try {
    const options = { method: "POST", headers: { "Content-Type": "application/json" }, body: JSON.stringify(wish) };
    const live = await request("control", {}, options);
    wishes++;
    set({ live });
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
let allRead = false;

function wanted() {
  const { owner, unit, command, layers, notes } = state;
  const tick = notes.ticks.findLast((tick) => tick <= state.tick) ?? notes.ticks[0];
  const [threat, avenues] = [layers.has("threat"), layers.has("avenues")];
  const query = { tick, unit, command, as_run: state.asRun, threat, avenues, ...(owner === null ? {} : { owner }) };
  // A line or a config can change the latest moment while the game is paused.
  return [query, JSON.stringify([query, notes.plans.length, notes.conversation.length, unit && allRead])];
}

/** Whether the moment on show is the one that was last asked for. */
export const isSettled = () => !fetching;

/** One request at a time, and then one for whatever is wanted by then: a slow page skips moments. */
async function fetchMoment() {
  const [query, key] = wanted();
  if (fetching || query.tick === undefined || fetched === key) return;
  [fetching, fetched] = [true, key];
  try {
    const moment = await ask("moment", query);
    if (moment.tree) {
      const number = moment.tree.shape;
      if (!shapes.has(number)) shapes.set(number, (await ask("shape", { number })).nodes);
      moment.tree.nodes = shapes.get(number);
    }
    if (moment.actors) state.moment = unpacked(moment, query.unit);
    warn("moment", moment.trouble);
  } catch (error) {
    warn("moment", error instanceof TypeError ? "" : error.message);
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

let reading = false;
let readTo = 0;

async function fetchFights() {
  if (reading || readTo === lastTick()) return;
  reading = true;
  try {
    for (let whole = false; !whole;) {
      const [tick, answer] = [lastTick(), await ask("fights")];
      whole = answer.whole ?? true;
      if (whole) [allRead, readTo] = [true, tick];
      if (!answer.fights || JSON.stringify(answer.fights) === JSON.stringify(state.fights)) continue;
      state.fights = answer.fights;
      schedule("timeline");
    }
    fetchMoment();
  } catch {
    // The news tells of an outage, and asks again after it.
  }
  reading = false;
}

/** Take in the notes, and go on asking: a match may be running, and another may come to be served here. */
export async function followNews() {
  for (let wait = false; ; wait = true) {
    const silence = setTimeout(() => wait && set({ outage: state.outage || "not answering" }), SILENT_MS);
    try {
      const have = Object.fromEntries(NOTES.map((name) => [name, state.notes[name].length]));
      const before = wishes;
      const news = await ask("news", { have: JSON.stringify(have), wait });
      identity = news.identity ?? identity;
      if (identity) state.match ??= await ask("match");
      warn("damage", news.damage);
      takeNews(news.notes ?? {}, before === wishes ? news.live : state.live);
      fetchFights();
    } catch {
      if (state.outage !== "stopped") set({ outage: "stopped", playing: false });
      await new Promise((resume) => setTimeout(resume, RETRY_MS));
    }
    clearTimeout(silence);
  }
}

function takeNews(notes, live) {
  const fresh = Object.keys(notes).filter((name) => notes[name].length);
  const changed = fresh.length || state.outage || JSON.stringify(live) !== JSON.stringify(state.live);
  for (const name of fresh) state.notes[name] = state.notes[name].concat(notes[name]);
  if (live && !state.live) state.following = !state.tick;
  if (state.outage === "stopped") fetched = "";
  if (!changed) return;
  set({ live, outage: "", tick: state.following ? lastTick() : state.tick });
  repaint();
}
