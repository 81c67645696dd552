// A recorded tree as nested nodes, with what each read and how it is worded.

import { figure } from "./format.js";

export const STATUSES = { R: "running", S: "success", F: "failure", I: "not reached" };

/** Whether a run gets past the children listed so far. A selector with memory skips children, which have no status. */
function reachesNextChild({ type, status, children }) {
  if (status === "I") return false;
  if (type === "first_of") return children.every((child) => "FI".includes(child.status));
  return type !== "sequence" || children.every((child) => child.status === "S");
}

/** Every node, parents first. A node that the last run did not reach has no status, whatever it had before. */
export function nodesOf(tree) {
  const nodes = [];
  let conditions = 0;
  tree.nodes.forEach((shape, row) => {
    const parent = nodes[shape.parent];
    const status = !parent || reachesNextChild(parent) ? tree.statuses[row] : "I";
    const node = {
      ...shape,
      parent,
      children: [],
      status,
      ticks: tree.ticks[row],
      flips: tree.flips[row],
      label: shape.name,
    };
    if (node.type === "condition") describe(node, tree.values?.[conditions], tree.thresholds?.[conditions++]);
    parent?.children.push(node);
    nodes.push(node);
  });
  return nodes;
}

function describe(node, value, threshold) {
  const [gauge, against] = node.name.split(` ${node.sign} `);
  const read = node.status !== "I";
  if (against === undefined && node.threshold === 0) {
    node.reading = read ? (node.status === "S" ? "yes" : "no") : "";
    return;
  }
  const measured = node.threshold === undefined;
  node.label = measured ? node.name : gauge;
  const limit = figure(node.threshold ?? threshold);
  node.reading = read
    ? `${figure(value)}${node.status === "F" ? ", not" : ""} ${node.sign} ${limit}`
    : measured
      ? ""
      : `${node.sign} ${limit}`;
}

/** The actions that are running; or if there is none, those that acted in the last run. */
export function runningLeaves(nodes) {
  const [running, done] = ["R", "S"].map((status) =>
    nodes.filter((node) => node.type === "action" && node.status === status),
  );
  return running.length ? running : done;
}

export const wording = ({ label, reading }) => (reading === "yes" ? label : `${label}: ${reading}`);

/** The actions that are running; and for one alone, the conditions that let it. */
export function runningPath(tree) {
  const leaves = runningLeaves(nodesOf(tree));
  if (leaves.length !== 1) return [...new Set(leaves.map((leaf) => leaf.label))].join(", ");
  const reasons = [];
  for (let above = leaves[0].parent; above; above = above.parent) {
    reasons.unshift(...above.children.filter((node) => node.status === "S" && node.type === "condition"));
  }
  return leaves[0].label + (reasons.length ? ` · ${reasons.map(wording).join(", ")}` : "");
}
