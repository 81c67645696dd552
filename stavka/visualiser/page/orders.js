// Each order, how it stands, and the ways to its branch, its squads and its places.

import { $, html, link, patch, pressable } from "./dom.js";
import { clock, words } from "./format.js";
import { chooseTree, showNode, showOrder, showPlace, showSwap } from "./go.js";
import { set, state } from "./store.js";
import { cell, ownerName, titled } from "./words.js";

const TONES = { waiting: "lit", under_way: "good", failed: "bad", impossible: "bad" };

export const stands = (order) => ["waiting", "under_way"].includes(order.status);

function ways(order) {
  const { id, branch, squads, places, given } = order;
  const choose = (go) => () => {
    set({ order: id });
    go();
  };
  const squad = (number) => () => {
    chooseTree(number);
    set({ look: { squad: number } });
  };
  return [
    branch &&
      link(
        "its branch",
        choose(() => showNode(branch.tick, state.match.owners.orders, branch.node)),
      ),
    squads.map((number) => link(`squad ${ownerName(number)}`, choose(squad(number)))),
    Object.entries(places).map(([name, place]) =>
      link(
        name === cell(place) ? `at ${name}` : `${words(name)}, at ${cell(place)}`,
        choose(() => showPlace(place)),
      ),
    ),
    link(
      `given at ${clock(given)}`,
      choose(() => showSwap(given)),
    ),
  ];
}

function card(order) {
  const { id, status, reason, meaning, text, by, tick } = order;
  const attributes = {
    class: `card ${stands(order) ? "" : "over"}`,
    "data-order": id,
    "aria-current": id === state.order,
  };
  return html(
    "div",
    { ...attributes, ...pressable(() => showOrder(id)) },
    html(
      "p",
      {},
      html("span", { class: `badge ${TONES[status] ?? "dim"}`, title: `Since ${clock(tick)}` }, words(status)),
      html("b", {}, ` ${id}. ${meaning}`),
      by !== "user" && html("span", { class: "dim" }, by === "ally" ? " · an ally's" : " · the staff's own"),
      text !== meaning && html("span", { class: "dim" }, ` “${text}”`),
    ),
    reason &&
      html("p", { class: "reason" }, status === "waiting" && html("span", { class: "dim" }, "Waits: "), titled(reason)),
    html("p", { class: "ways" }, ways(order)),
  );
}

let shown = 0;

export function drawOrders() {
  const orders = state.moment.orders.toSorted((a, b) => stands(b) - stands(a));
  const none = state.match.causes
    ? "No order has been given so far."
    : "This recording was made before there were orders.";
  patch($("orders"), orders.length ? orders.map(card) : html("p", { class: "dim" }, none));
  const chosen = $("orders").querySelector("[aria-current=true]");
  if (chosen && shown !== state.order) chosen.scrollIntoView({ block: "nearest" });
  if (chosen) shown = state.order;
}
