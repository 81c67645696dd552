// Wires the panels together, and keeps the selection in the address so that a moment can be linked to.

import { drawConversation } from "./conversation.js";
import { drawDoctrine } from "./doctrine.js";
import { $, html, patch } from "./dom.js";
import { drawHeader } from "./header.js";
import { drawMap } from "./map.js";
import { drawMatch } from "./match.js";
import { followNews, onChange, repaint, set, state } from "./store.js";
import { drawTimeline } from "./timeline.js";
import { drawTree } from "./tree.js";
import { drawUnit } from "./unit.js";

const TABS = {
  tree: ["Tree and scores", drawUnit, drawTree],
  doctrine: ["Doctrine", drawDoctrine],
  match: ["Match", drawMatch],
};
const LINKED = ["tick", "owner", "unit"];

function drawTabs() {
  const tabs = Object.entries(TABS).map(([tab, [title]]) => {
    $(`tab-${tab}`).hidden = tab !== state.tab;
    return html("button", { role: "tab", "aria-selected": tab === state.tab, onclick: () => set({ tab }) }, title);
  });
  patch($("tabs"), tabs);
  $("tree-tools").hidden = state.tab !== "tree";
  if (state.moment) for (const draw of TABS[state.tab].slice(1)) draw();
}

function readAddress() {
  const given = new URLSearchParams(location.hash.slice(1));
  set(Object.fromEntries(LINKED.map((name) => [name, Math.max(0, parseInt(given.get(name)) || 0)])));
}

let writing;
function writeAddress() {
  clearTimeout(writing);
  writing = setTimeout(() => {
    const chosen = state.following ? [] : LINKED.filter((name) => state[name]);
    history.replaceState(
      null,
      "",
      location.pathname + (chosen.length ? "#" : "") + chosen.map((name) => `${name}=${state[name]}`).join("&"),
    );
  }, 400);
}

onChange("panels", drawHeader, drawConversation, drawTabs, drawMap);
onChange("timeline", drawTimeline, writeAddress);
addEventListener("resize", repaint);
addEventListener("hashchange", readAddress);
readAddress();
followNews();
