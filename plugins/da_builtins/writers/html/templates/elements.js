// Build elements. Text only ever enters the page as text nodes and attribute values.
"use strict";

const SVG_TAGS = new Set(["svg", "g", "path", "rect", "text", "title"]);
const colours = new Map();

function element(tag, attributes = {}, ...children) {
  const made = SVG_TAGS.has(tag)
    ? document.createElementNS("http://www.w3.org/2000/svg", tag)
    : document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) made[name] = value;
    else if (value != null) made.setAttribute(name, value);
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
const colourOf = (act) => `--h:${colours.get(act)[0]};--s:${colours.get(act)[1]}%`;
const chip = (act) => element("span", { class: "act", style: colourOf(act) }, actName(act));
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

/** A button that draws items into `list` a page at a time, when pressed or scrolled to. */
function paged(list, items, draw, size) {
  let drawn = 0;
  const button = element("button", { class: "more", onclick: () => button.drawTo(drawn + size) });
  button.drawTo = (stop) => {
    for (; drawn < Math.min(stop, items.length); drawn++) list.append(draw(items[drawn]));
    button.textContent = `Show more (${number(items.length - drawn)} left)`;
    button.hidden = drawn === items.length;
  };
  button.drawTo(size);
  new IntersectionObserver(([entry]) => entry.isIntersecting && button.click()).observe(button);
  return button;
}
