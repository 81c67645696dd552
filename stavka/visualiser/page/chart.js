// A chart over the match's ticks, with the timeline's place marked. A click moves the timeline.

import { html, key, section, svg } from "./dom.js";
import { COLOURS, SERIES, clock, figure } from "./format.js";
import { seek } from "./go.js";
import { lastTick, state } from "./store.js";

const [LEFT, TOP, BOTTOM] = [34, 6, 15];
const GAP = 22;
const MOST_POINTS = 300;
const COMPACT = new Intl.NumberFormat("en", { notation: "compact", maximumSignificantDigits: 3 });

function ceiling(value) {
  const power = 10 ** Math.floor(Math.log10(value || 1));
  return power * ([1, 1.5, 2, 3, 4, 6, 8, 10].find((step) => step * power >= value) ?? 1);
}

/** `series` maps each name to a function of a row. Rows have a `tick`. */
export function chart(title, rows, series, { width, height = 120, stacked, stepped, top, colours = SERIES }) {
  const stride = Math.ceil(rows.length / MOST_POINTS);
  const kept = rows.filter((_, index) => index % stride === 0 || index === rows.length - 1);
  const names = Object.keys(series);
  const read = (name, row) => Number(series[name](row)) || 0;
  const lines = [];
  for (const name of names)
    lines.push(kept.map((row, index) => read(name, row) + ((stacked && lines.at(-1)?.[index]) || 0)));
  top ??= ceiling(Math.max(0, ...lines.flat()));

  const end = Math.max(1, lastTick());
  const x = (tick) => (LEFT + ((width - LEFT) * tick) / end).toFixed(1);
  const y = (value) => (height - BOTTOM - ((height - BOTTOM - TOP) * value) / top).toFixed(1);
  const paths = lines.map((values, which) => {
    const colour = colours[which % colours.length];
    const moves = values.map((value, index) =>
      stepped && index
        ? `H${x(kept[index].tick)} V${y(value)}`
        : `${index ? "L" : "M"}${x(kept[index].tick)},${y(value)}`,
    );
    const d = moves.length ? `${moves.join(" ")} H${x(end)}` : "M0,0";
    if (stacked)
      return svg("path", {
        d: `${d} V${y(0)} H${x(kept[0]?.tick ?? 0)}z`,
        fill: `color-mix(in srgb, ${colour} 75%, ${COLOURS.panel})`,
      });
    return svg("path", { d, fill: "none", stroke: colour, "stroke-width": 1.6, "stroke-linejoin": "round" });
  });
  const onclick = ({ clientX, clientY, currentTarget }) => {
    const pointed = new DOMPoint(clientX, clientY).matrixTransform(currentTarget.getScreenCTM().inverse());
    seek((end * (pointed.x - LEFT)) / (width - LEFT));
  };
  const plot = svg(
    "svg",
    { class: "chart", viewBox: `0 0 ${width} ${height}`, height, onclick },
    [0, top / 2, top].map((value) => [
      svg("path", { d: `M${LEFT},${y(value)} H${width}`, stroke: COLOURS.line }),
      svg("text", { x: LEFT - 5, y: Number(y(value)) + 3, "text-anchor": "end" }, COMPACT.format(value)),
    ]),
    ["start", "middle", "end"].map((anchor, half) =>
      svg("text", { x: x((end * half) / 2), y: height - 2, "text-anchor": anchor }, clock((end * half) / 2)),
    ),
    paths.reverse(),
    svg("path", { d: `M${x(state.moment.tick)},${TOP} V${y(0)}`, stroke: "#fff" }),
  );
  const now = rows.findLast((row) => row.tick <= state.moment.tick);
  const entries = names.map((name, which) => [
    `${name} ${now ? figure(read(name, now)) : ""}`,
    colours[which % colours.length],
  ]);
  return section(title, plot, html("div", { class: "key" }, key(entries)));
}

/** As many columns as the sheet has room for, up to `most`. `fill` is given the width of one. */
export function columns(sheet, most, least, fill) {
  const room = sheet.clientWidth - 2 * parseFloat(getComputedStyle(sheet).paddingLeft) + GAP;
  const count = Math.max(1, Math.min(most, Math.floor(room / (least + GAP))));
  const style = { gridTemplateColumns: `repeat(${count}, 1fr)`, columnGap: `${GAP}px` };
  return html("div", { class: "columns", style }, fill(Math.floor(room / count - GAP)));
}
