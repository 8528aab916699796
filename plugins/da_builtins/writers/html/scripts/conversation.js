// One dialog's turns. With filters, those that are left out leave a mark that brings them back.

const CONTEXT_TURNS = 2;
const LINES_A_PAGE = 300;
/** The turns that the reader has asked to see, whatever the filters. */
const revealed = new Set();
let chosen = null;
let drawLineOf = () => {};

/** A unit that passes comes with its whole turn, its question and its reply. */
function visibleTurns(shown) {
  const turns = new Set(revealed);
  for (const unit of shown) {
    for (const each of [unit, unit.repliesTo, unit.reply]) if (each) turns.add(each.turn);
    if (unit.unanswered) turns.add(unit.dialog.turns[unit.turn.index + 1]);
  }
  return turns;
}

function revealAround({ dialog, turn: { index } }) {
  for (const turn of dialog.turns.slice(Math.max(0, index - CONTEXT_TURNS), index + CONTEXT_TURNS + 1)) revealed.add(turn);
}

function conversation(dialog, shown) {
  const [lit, visible, filtered] = [new Set(shown), visibleTurns(shown), isFiltered()];
  // Each item is a unit, or a list of the units that are hidden at that place.
  const items = [];
  for (const unit of dialog.units) {
    if (visible.has(unit.turn)) items.push(unit);
    else if (Array.isArray(items.at(-1))) items.at(-1).push(unit);
    else items.push([unit]);
  }
  const list = element("div");
  const draw = (item) => (Array.isArray(item) ? gapLine(item) : unitLine(item, lit.has(item) ? filtered && "match" : "faint"));
  const more = paged("lines", list, items, draw, LINES_A_PAGE);
  drawLineOf = (unit) => more.drawTo(items.indexOf(unit) + 30);
  if (chosen) drawLineOf(chosen);
  return card("conversation", ["Conversation", dialog.units.length > 0 && element("small", { class: "on-screen" }, "Click an act to correct it.")],
    dialog.note && note(dialog.note),
    dialog.units.some((unit) => unit.pitch) &&
      note("Each curve is the pitch for a second on both sides of the unit's end. A pause is shaded."),
    !shown.length && note(dialog.units.length ? "No unit passes the filters." : "Nobody says anything."),
    list, more);
}

function unitLine(unit, kind) {
  const { dialog, turn } = unit;
  const classes = ["line", unit.first && "first", kind, unit === chosen && "chosen"].filter(Boolean).join(" ");
  const time = clock(unit.start);
  const role = turn.fields.role?.toLowerCase() !== unit.speaker?.toLowerCase() && turn.fields.role;
  return element("div", { class: classes, id: `unit-${unit.id}`, tabindex: -1, "data-key": `line ${unit.id}` },
    element("div", { class: "speaker" },
      unit.first && element("span", {}, element("b", {}, unit.speaker), role && element("small", {}, ` ${role}`)),
      dialog.timed && (dialog.audio
        ? button(`play ${unit.id}`, () => play(unit), time, { class: "plain play", "aria-label": `Play from ${time}` })
        : element("small", {}, time))),
    unitRow(unit, true),
    unit === editing && !printing && editor(unit));
}

function gapLine(hidden) {
  const turns = new Set(hidden.map((unit) => unit.turn));
  const show = () => {
    for (const turn of turns) revealed.add(turn);
    render();
    drawLineOf(hidden[0]);
    focusKey(`line ${hidden[0].id}`);
  };
  return element("div", { class: "gap" },
    button(`gap ${hidden[0].id}`, show, `${counted(turns.size, "turn")} hidden`, { class: "plain link", title: "Show them" }));
}

/** Mark a unit and scroll to it. The focus follows, unless the reader is stepping with a button. */
function choose(unit, focus = true) {
  chosen = unit;
  revealed.add(unit.turn);
  render();
  writeAddress();
  byId(`unit-${unit.id}`).scrollIntoView({ block: "center" });
  if (focus) focusKey(`line ${unit.id}`);
}

/** Buttons that go from one unit that passes the filters to the next. */
function stepper(shown) {
  const place = shown.indexOf(chosen);
  const earlier = shown.findLast((unit) => unit.number < (chosen?.number ?? Infinity)) ?? shown.at(-1);
  const later = shown.find((unit) => unit.number > (chosen?.number ?? 0)) ?? shown[0];
  return [
    button("previous match", () => choose(earlier, false), "↑ Previous match"),
    element("span", { "aria-live": "polite" }, place < 0 ? `${number(shown.length)} found` : `${place + 1} of ${number(shown.length)}`),
    button("next match", () => choose(later, false), "↓ Next match"),
  ];
}
