// The overview of many dialogs: a table of them, and the units that pass the filters.

let order = { column: null, sign: 1 };
const byName = new Intl.Collator("en", { numeric: true }).compare;

/** The dialogs that have units among those `found`, in the order that the reader chose. */
function listedDialogs(found) {
  const rows = isFiltered() ? [...found.keys()] : [...dialogs];
  const value = dialogColumns(found).get(order.column);
  const compare = order.column === "Dialog" ? byName : (a, b) => a - b;
  return value ? rows.sort((a, b) => order.sign * compare(value(a), value(b))) : rows;
}

function dialogColumns(found) {
  const counts = new Map();
  const marked = (mark) => (dialog) => {
    const key = `${mark} ${dialog.number}`;
    if (!counts.has(key)) counts.set(key, found.get(dialog)?.filter((unit) => unit[mark]).length ?? 0);
    return counts.get(key);
  };
  return new Map([
    ["Dialog", (dialog) => dialog.name],
    dialogs.some((dialog) => dialog.timed) && ["Length", (dialog) => (dialog.timed ? dialog.end : 0)],
    ["Turns", (dialog) => dialog.turns.length],
    ["Units", (dialog) => found.get(dialog)?.length ?? 0],
    ...["unanswered", "promised"].map((mark) => job.marks.includes(mark) && [MARKS[mark][0], marked(mark)]),
  ].filter(Boolean));
}

function dialogTable(shown) {
  const found = grouped(shown, (unit) => unit.dialog);
  const [rows, columns] = [listedDialogs(found), [...dialogColumns(found)]];
  const sortBy = (column) => {
    order = { column, sign: order.column === column ? -order.sign : column === "Dialog" ? 1 : -1 };
    render();
  };
  const written = (name, value) => (name === "Length" ? (value ? clock(value) : "–") : number(value));
  const body = element("tbody");
  const more = paged("dialogs", body, rows, (dialog) =>
    element("tr", {},
      element("td", {}, linkTo(dialog, null, dialog.name), dialog.warning && element("small", { class: "warning" }, shortened(dialog.warning, 120))),
      columns.slice(1).map(([name, value]) => element("td", { class: "number" }, written(name, value(dialog)))),
      element("td", { class: "commonest" }, ranked(found.get(dialog) ?? [], (unit) => unit.act).slice(0, 2).map(([act, own]) =>
        element("span", actAttributes(act), `${actName(act)} ${percent(own.length / dialog.units.length)}`)))),
  isFiltered() ? 8 : 100, !isFiltered());
  const header = element("tr", {},
    columns.map(([name], place) => element("th", { class: place ? "number" : null },
      button(`sort ${name}`, () => sortBy(name),
        [name === "Units" && isFiltered() ? "Units found" : name, order.column === name && (order.sign > 0 ? " ▲" : " ▼")], { class: "plain" }))),
    element("th", {}, "Commonest acts"));
  return card("dialogs", "Dialogs", !rows.length ? note("No unit passes the filters.") :
    [element("div", { class: "scrolls" }, element("table", {}, element("thead", {}, header), body)), more]);
}

function unitList(shown) {
  const list = element("div");
  const more = paged("found", list, shown, (unit) =>
    element("div", { class: "line first" },
      element("div", { class: "speaker" }, linkTo(unit.dialog, unit, unit.dialog.name), element("small", {}, unit.speaker)),
      unitRow(unit, false)), 100);
  return card("found", "Units found", list, more);
}
