// Wires the panels together.

import { readAddress, writeAddress } from "./address.js";
import { drawChain } from "./chain.js";
import { drawBox, drawConversation } from "./conversation.js";
import { drawDoctrine } from "./doctrine.js";
import { $, html, patch } from "./dom.js";
import { drawHeader } from "./header.js";
import "./keys.js";
import { drawMap } from "./map.js";
import { drawMatch } from "./match.js";
import { drawOrders } from "./orders.js";
import { drawProduction } from "./production.js";
import { drawSquadSheet } from "./squads.js";
import { followNews, isSettled, onChange, repaint, set, state } from "./store.js";
import { drawTimeline } from "./timeline.js";
import { drawTransport } from "./transport.js";
import { drawTree } from "./tree.js";
import { drawUnit } from "./unit.js";

const TABS = {
  unit: ["Unit", drawUnit],
  tree: ["Tree", drawTree],
  orders: ["Orders", drawOrders, drawConversation],
  squads: ["Squads", drawSquadSheet],
  production: ["Production", drawProduction],
  doctrine: ["Doctrine", drawDoctrine],
  match: ["Match", drawMatch],
};

function drawTabs() {
  const tabs = Object.entries(TABS).map(([tab, [title]]) => {
    $(`tab-${tab}`).hidden = tab !== state.tab;
    return html("button", { role: "tab", "aria-selected": tab === state.tab, onclick: () => set({ tab }) }, title);
  });
  patch($("tabs"), tabs);
  document.body.setAttribute("aria-busy", !state.moment || !isSettled());
  if (state.moment) for (const draw of TABS[state.tab].slice(1)) draw();
}

onChange("panels", drawHeader, drawBox, drawChain, drawTabs, drawMap);
onChange("timeline", drawTransport, drawTimeline, writeAddress);
new ResizeObserver(repaint).observe($("side"));
addEventListener("resize", repaint);
addEventListener("hashchange", (event) => readAddress(event.newURL, Object.keys(TABS)));
readAddress(location.href, Object.keys(TABS));
followNews();
