// A recorded cause as a link to its node, with the readings that led there.

import { afresh, html, link } from "./dom.js";
import { showCause } from "./go.js";
import { ownerName, stepsTo } from "./words.js";

export const readingsOf = ({ readings }) =>
  readings.length > 0 &&
  html(
    "ul",
    { class: "readings" },
    readings.map(({ text, held, source }) =>
      html(
        "li",
        { class: held ? "held" : "dim" },
        text,
        source && html("span", { class: "source" }, ` set by ${source}`),
      ),
    ),
  );

export function causeView(cause) {
  if (!cause.node) return null;
  const path = [ownerName(cause.owner), ...stepsTo(cause.node).slice(1)].join(" › ");
  const subject =
    cause.subject && !path.includes(cause.subject) && html("span", { class: "dim" }, `, for ${cause.subject}`);
  return [link(path, () => showCause(cause)), subject, cause.afresh && afresh("inferred"), readingsOf(cause)];
}
