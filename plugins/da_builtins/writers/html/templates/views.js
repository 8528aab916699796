// The two views: one dialog, and the overview of many.

let order = { column: null, sign: 1 };

function unitRow(unit) {
  const { tags = {}, why, pitch, pause } = unit.details ?? {};
  const tagText = tagList(Object.entries(tags));
  return element("div", { class: "unit", style: colourOf(unit.act) },
    element("div", {}, chip(unit.act)),
    element("div", { class: "words" }, element("bdi", {}, unit.text),
      tagText !== "" && element("small", {}, tagText),
      why && element("details", {}, element("summary", {}, "Why"), element("pre", {}, why))),
    (pitch || pause) && element("small", { class: "pause" }, pitch && pitchChart(unit.details), pause && `pause ${pause.toFixed(2)} s`),
    unit.confidence != null && element("small", { class: "confidence", title: "Confidence" }, unit.confidence.toFixed(2)));
}

const sideCharts = (all, shown, mostSpeakers) =>
  element("div", {}, shown.length > 0 && [mixChart(all, shown, mostSpeakers), successionGraph(shown), tagTree(shown)]);

/** A turn with any unit that passes the filters is shown whole, with its other units faint. */
function dialogView(dialog, shown, chosen) {
  const lit = new Set(shown);
  const turns = new Set(shown.map((unit) => unit.turn));
  const units = dialog.units.filter((unit) => turns.has(unit.turn));
  const list = element("div");
  const more = paged(list, units, (unit) =>
    element("div", { class: `line${unit.first ? " first" : ""}${lit.has(unit) ? "" : " faint"}` },
      element("div", { class: "speaker" }, unit.first && element("b", {}, unit.speaker),
        dialog.timed && element("small", {}, clock(unit.start))),
      unitRow(unit)), 300);
  const choose = (unit) => {
    const place = units.indexOf(unit);
    more.drawTo(place + 30);
    list.querySelector(".chosen")?.classList.remove("chosen");
    list.children[place]?.classList.add("chosen");
    list.children[place]?.scrollIntoView({ block: "center" });
  };
  if (chosen) requestAnimationFrame(() => choose(chosen));
  return [
    dialog.units.length > 0 && timeline(dialog, shown, choose),
    element("div", { class: "columns" },
      card("conversation", "Conversation", dialog.note && note(dialog.note),
        dialog.units.some((unit) => unit.details?.pitch) &&
          note("Each curve is the pitch for a second on both sides of the unit's end. A pause is shaded."),
        shown.length ? [list, more] : note(dialog.units.length ? "No unit passes the filters." : "Nobody says anything.")),
      sideCharts(dialog.units, shown, 3 * SPEAKERS_ACROSS)),
  ];
}

function overview(dialogs, all, shown, filtered) {
  return [element("div", { class: "columns" },
    element("div", {}, dialogTable(dialogs, shown, filtered), filtered && shown.length > 0 && unitList(shown)),
    sideCharts(all, shown, SPEAKERS_ACROSS))];
}

function dialogTable(dialogs, shown, filtered) {
  const found = grouped(shown, (unit) => unit.dialog);
  const rows = filtered ? [...found.keys()] : [...dialogs];
  const columns = [
    ["Dialog", (dialog) => dialog.name],
    ["Turns", (dialog) => dialog.turns],
    [filtered ? "Units found" : "Units", (dialog) => found.get(dialog)?.length ?? 0],
  ];
  if (order.column !== null) {
    const value = columns[order.column][1];
    const compare = order.column ? (a, b) => a - b : new Intl.Collator("en", { numeric: true }).compare;
    rows.sort((a, b) => order.sign * compare(value(a), value(b)));
  }
  const sortBy = (column) => {
    order = { column, sign: order.column === column ? -order.sign : column ? -1 : 1 };
    render();
  };
  const body = element("tbody");
  const more = paged(body, rows, (dialog) => {
    const units = found.get(dialog) ?? [];
    return element("tr", {},
      element("td", {}, element("a", { href: `#${dialog.number}` }, dialog.name)),
      columns.slice(1).map(([, value]) => element("td", { class: "number" }, number(value(dialog)))),
      element("td", { class: "commonest" }, ranked(units, (unit) => unit.act).slice(0, 2).map(([act, own]) =>
        element("span", { class: "act", style: colourOf(act) }, `${actName(act)} ${percent(own.length / dialog.units.length)}`))));
  }, 100);
  const header = element("tr", {},
    columns.map(([name], column) => element("th", { class: column ? "number" : null },
      element("button", { class: "plain", onclick: () => sortBy(column) }, name, order.column === column && (order.sign > 0 ? " ▲" : " ▼")))),
    element("th", {}, "Commonest acts"));
  return card("dialogs", "Dialogs", !rows.length ? note("No unit passes the filters.") :
    element("div", { class: filtered ? "scrolls short" : "scrolls" }, element("table", {}, element("thead", {}, header), body), more));
}

function unitList(shown) {
  const list = element("div");
  const more = paged(list, shown, (unit) =>
    element("div", { class: "line first" },
      element("div", { class: "speaker" },
        element("a", { href: `#${unit.dialog.number}.${unit.number}` }, unit.dialog.name), element("small", {}, unit.speaker)),
      unitRow(unit)), 100);
  return card("found", "Units found", list, more);
}
