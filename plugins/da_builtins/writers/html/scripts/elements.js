// Build elements. Text only ever enters the page as text nodes and attribute values.
"use strict";

const SVG_TAGS = new Set(["svg", "g", "path", "rect", "circle", "text", "title"]);
const colours = new Map();
const meanings = new Map();

function element(tag, attributes = {}, ...children) {
  const made = SVG_TAGS.has(tag)
    ? document.createElementNS("http://www.w3.org/2000/svg", tag)
    : document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) made[name] = value;
    else if (value != null && (value !== false || name.startsWith("aria"))) made.setAttribute(name, value);
  }
  for (const child of children.flat(2)) if (child != null && child !== false) made.append(child);
  return made;
}

const byId = (id) => document.getElementById(id);
const numbers = new Intl.NumberFormat("en");
const number = (count) => numbers.format(count);
const counted = (count, noun) => `${number(count)} ${noun}${count === 1 ? "" : "s"}`;
const percent = (share) => (share > 0 && share < 0.005 ? "<1%" : `${Math.round(100 * share)}%`);
const shortened = (text, most) => (text.length > most ? `${text.slice(0, most - 1)}…` : text);
const actName = (act) => act.replaceAll("|", " or ") || "no act";
const speakerName = (speaker) => speaker ?? "Unnamed";
const colourOf = (act) => `--h:${colours.get(act)?.[0] ?? 0};--s:${colours.get(act)?.[1] ?? 0}%`;
const actAttributes = (act) => ({ class: "act", style: colourOf(act), title: meanings.get(act) });
const chip = (act) => element("span", actAttributes(act), actName(act));
/** By its `key` a control is found again, and keeps the focus, when the page is drawn anew. */
const button = (key, onclick, content, attributes = {}) =>
  element("button", { type: "button", "data-key": key, onclick, ...attributes }, content);
const fill = (parent, ...children) => parent.replaceChildren(...children.flat().filter(Boolean));
const note = (text) => element("p", { class: "quiet" }, text);
const card = (id, title, ...content) =>
  element("section", { class: "card", id }, element("h2", {}, title), ...content);

function clock(seconds) {
  const whole = Math.floor(seconds);
  return `${Math.floor(whole / 60)}:${String(whole % 60).padStart(2, "0")}`;
}

/** A map from each key to its items, in the order of first appearance. */
function grouped(items, key) {
  const groups = new Map();
  for (const item of items) {
    const name = key(item);
    if (groups.has(name)) groups.get(name).push(item);
    else groups.set(name, [item]);
  }
  return groups;
}

/** Pairs of a key and its items, the largest group first. */
const ranked = (items, key) => [...grouped(items, key)].sort((a, b) => b[1].length - a[1].length);
