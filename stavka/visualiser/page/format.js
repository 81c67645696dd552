// Numbers, names and colours, as every panel shows them.

export const TICKS_A_SECOND = 25;

export const COLOURS = {
  ours: "#5aa9ff",
  enemy: "#f2564d",
  ally: "#5fcf94",
  lit: "#f5b942",
  good: "#5fcf94",
  bad: "#f2706a",
  text: "#e3e9f0",
  dim: "#8e9bab",
  line: "#293341",
  panel: "#141a22",
  event: "#b79cff",
  air: "#4fd6dc",
};
export const SERIES = ["#5aa9ff", "#f5b942", "#5fcf94", "#f2706a", "#b79cff", "#4fd6dc", "#f08fcb", "#a9b665"];
export const FONT = '-apple-system, "Segoe UI", Inter, Roboto, "Liberation Sans", sans-serif';

const SQUAD_COLOURS = ["#8ed0ff", "#6fe3d0", "#c5aeff", "#b8e986", "#ffffff", "#f7a8dc", "#ffe08a"];
export const squadColour = (squad) => SQUAD_COLOURS[squad.number % SQUAD_COLOURS.length];
export const squadName = (squad) => `${words(squad.mission)} ${squad.number}`;

/** From 0, the worst of some scores, to 1, the best. */
export const scoreColour = (share, alpha = 1) =>
  `hsl(${265 - 205 * share} ${45 + 40 * share}% ${48 + 14 * share}% / ${alpha})`;

/** By option, where its score lies between the worst and the best, in proportion. */
export function standings(options) {
  const logs = options.map((option) => Math.log(option.score));
  const low = Math.min(...logs);
  const span = Math.max(...logs) - low;
  return logs.map((log) => (span ? (log - low) / span : 1));
}

export const words = (name) => String(name ?? "").replaceAll("_", " ");

const WHOLE = new Intl.NumberFormat("en", { maximumFractionDigits: 0 });
export const whole = (value) => WHOLE.format(value);

export function figure(given) {
  const value = Number(given);
  if (!Number.isFinite(value)) return Number.isNaN(value) ? "?" : value > 0 ? "∞" : "-∞";
  if (Math.abs(value) >= 1000) return whole(value);
  return value && Math.abs(value) < 0.001 ? value.toExponential(1) : String(Number(value.toPrecision(3)));
}

export function clock(tick) {
  const seconds = Math.floor(tick / TICKS_A_SECOND);
  return `${Math.floor(seconds / 60)}:${String(seconds % 60).padStart(2, "0")}`;
}
