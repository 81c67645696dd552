// Every squad so far, and the chosen one's history: why it was formed, and why it ended.

import { causeView } from "./causes.js";
import { $, html, link, list, patch, section } from "./dom.js";
import { clock, squadName } from "./format.js";
import { chooseTree, chooseUnit, showOrder, showSquad } from "./go.js";
import { state } from "./store.js";
import { ownerName, postingText } from "./words.js";

const MOST_LISTED = 150;

const ends = ({ event }) => !["formed", "reassigned"].includes(event);

function history(number) {
  const { moment, notes, match } = state;
  const squad = moment.squads.find((squad) => squad.number === number);
  const postings = notes.postings.filter((posting) => posting.squad === number);
  if (!squad && !postings.length)
    return html("p", { class: "dim" }, "Choose a squad, here or on the map, for its history.");
  const entries = postings.map((posting) =>
    html(
      "li",
      { class: posting.cause.tick > moment.tick ? "later" : null },
      html("b", {}, postingText(posting)),
      posting.cause.orders.map((id) => [", under ", link(`order ${id}`, () => showOrder(id, posting.cause.tick))]),
      posting.cause.node && [", by ", causeView(posting.cause)],
    ),
  );
  const kinds = Map.groupBy(squad?.members ?? [], (id) => moment.byId.get(id)?.kind.title ?? "aboard a transport");
  const members = [...kinds].map(([title, ids]) =>
    html(
      "p",
      { class: "ways" },
      `${title} ×${ids.length}`,
      ids.map((id) => link(`#${id}`, () => chooseUnit(id))),
    ),
  );
  return html(
    "div",
    { id: "history" },
    html("h2", {}, ownerName(number)),
    squad &&
      html(
        "p",
        {},
        `${squad.members.length} strong: `,
        link(squad.doing || "nothing to do", () => chooseTree(number)),
      ),
    match.causes
      ? html("ol", {}, entries)
      : html("p", { class: "dim" }, "This recording was made before squads' histories were kept."),
    html("div", { id: "members" }, members),
  );
}

function rows() {
  const { moment, notes } = state;
  const past = Map.groupBy(
    notes.postings.filter((posting) => posting.cause.tick <= moment.tick),
    (posting) => posting.squad,
  );
  const row = (squad, now) => ({
    cells: [squadName(squad), past.has(squad.number) ? clock(past.get(squad.number)[0].cause.tick) : "", now],
    onclick: () => showSquad(squad.number),
    class: squad.number === moment.owner ? "now" : null,
  });
  const living = moment.squads.filter((squad) => squad.members.length);
  const ended = [...past.values()].map((postings) => postings.at(-1)).filter(ends);
  return [
    ...living.map((squad) => row(squad, `${squad.members.length} strong: ${squad.doing || "nothing to do"}`)),
    ...ended
      .sort((a, b) => b.cause.tick - a.cause.tick)
      .slice(0, MOST_LISTED)
      .map((last) =>
        row({ number: last.squad, mission: last.mission }, html("span", { class: "dim" }, postingText(last))),
      ),
  ];
}

export function drawSquadSheet() {
  const { match, moment } = state;
  patch(
    $("tab-squads"),
    history(moment.owner),
    section("Squads so far", list(["Squad", "Formed", "Now"], rows(), "There has been none.")),
    match.causes &&
      html(
        "p",
        {},
        link("The army's tree", () => chooseTree(match.owners.army)),
        " decides who serves in which.",
      ),
  );
}
