// Builds elements. Strings only ever become text nodes or attribute values, never markup.

export const $ = (id) => document.getElementById(id);

const nodes = (children) => children.flat(Infinity).filter((child) => child || child === 0);

function fill(element, attributes, children) {
  element.handlers = {};
  for (const [name, value] of Object.entries(attributes)) {
    // What a handler returns is dropped: `false` would cancel the event, and with it a key press.
    if (name.startsWith("on")) element[name] = element.handlers[name] = value ? (event) => void value(event) : null;
    else if (name === "style") Object.assign(element.style, value);
    else if (value != null) element.setAttribute(name, value);
  }
  for (const child of nodes(children)) element.append(child);
  return element;
}

export const html = (tag, attributes = {}, ...children) => fill(document.createElement(tag), attributes, children);

export const svg = (tag, attributes = {}, ...children) =>
  fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);

/** Give `parent` these children, keeping the elements it has: a click, focus or scroll survives a redraw. */
export function patch(parent, ...children) {
  const wanted = nodes(children).map((child) => (child instanceof Node ? child : new Text(child)));
  const had = [...parent.childNodes];
  wanted.forEach((fresh, index) => {
    const old = had[index];
    if (!old) parent.append(fresh);
    else if (old.nodeName !== fresh.nodeName) old.replaceWith(fresh);
    else if (old instanceof Text) old.data === fresh.data || (old.data = fresh.data);
    else morph(old, fresh);
  });
  for (const extra of had.slice(wanted.length)) extra.remove();
}

function morph(old, fresh) {
  for (const name of old.getAttributeNames())
    if (name !== "open" && !fresh.hasAttribute(name)) old.removeAttribute(name);
  for (const { name, value } of fresh.attributes) {
    if (old.getAttribute(name) === value) continue;
    if (name === "style") old.style.cssText = value;
    else old.setAttribute(name, value);
  }
  for (const name in { ...old.handlers, ...fresh.handlers }) old[name] = fresh.handlers[name] ?? null;
  old.handlers = fresh.handlers;
  patch(old, [...fresh.childNodes]);
}

export const swatch = (colour) => html("i", { class: "swatch", style: { background: colour } });

export const key = (entries) => entries.map(([name, colour]) => html("span", {}, swatch(colour), name));

export const section = (title, ...children) => html("div", {}, html("h3", {}, title), children);

/** It does not count as a click on whatever holds it. */
export function link(text, go) {
  const onclick = (event) => {
    event.stopPropagation();
    go();
  };
  return html("span", { class: "link", role: "link", ...pressable(onclick) }, text);
}

/** The attributes that make any element answer to a click, and to Tab and Enter. */
export const pressable = (onclick) => ({
  onclick,
  tabindex: 0,
  onkeydown: (event) => event.key === "Enter" && event.target === event.currentTarget && onclick(event),
});

/** The mark on whatever was not recorded. */
export const afresh = (text = "worked out afresh") =>
  html(
    "span",
    { class: "badge afresh", title: "The recording does not hold this. The installed Stavka worked it out." },
    text,
  );

/** A table of `rows`, each `{cells, ...attributes}`; or else a line that says there are none. */
export function list(headings, rows, none) {
  if (!rows.length) return html("p", { class: "dim" }, none);
  const head = html(
    "tr",
    {},
    headings.map((heading) => html("th", {}, heading)),
  );
  const body = rows.map(({ cells, onclick, ...attributes }) =>
    html(
      "tr",
      onclick ? { ...attributes, ...pressable(onclick) } : attributes,
      cells.map((cell) => html("td", {}, cell)),
    ),
  );
  return html("div", { class: "scroll" }, html("table", { class: "list" }, head, body));
}

export function download(name, type, text) {
  const url = URL.createObjectURL(new Blob([text], { type }));
  html("a", { href: url, download: name }).click();
  URL.revokeObjectURL(url);
}
