// Change a unit's act, its marks and its cuts, and undo that.

/** For each correction: its dialog, and what that dialog's units were before. */
const undoable = [];
let unsaved = false;

/** Note that a person has set the unit's "act", "cut" or "marks". */
const noteCorrected = (unit, ...kinds) => (unit.corrected = [...new Set([...(unit.corrected ?? []), ...kinds])].sort());

function correct(unit, kind, change) {
  const { dialog } = unit;
  // Only these can change, so a long meeting is not copied for each correction.
  const touched = dialog.units.filter((each) => [each.turn, each.repliesTo?.turn].includes(unit.turn));
  undoable.push({ unit, units: [...dialog.units], fields: touched.map((each) => [each, { ...each }]) });
  noteCorrected(unit, kind);
  change();
  afterCorrection(dialog);
}

function undo() {
  const { unit, units, fields } = undoable.pop();
  unit.dialog.units = units;
  for (const [each, earlier] of fields) Object.assign(each, earlier);
  editing = null;
  if (chosen) chosen = unit.dialog === current ? unit : null;
  afterCorrection(unit.dialog);
}

function afterCorrection(dialog) {
  unsaved = undoable.length > 0;
  arrange(dialog);
  forgetUnits();
  render();
}

const isChanged = (dialog) => undoable.some(({ unit }) => unit.dialog === dialog);

/** The act that the unit has already is thereby confirmed. */
function setAct(unit, act) {
  if (!colours.has(act)) colours.set(act, [(200 + 137.5 * colours.size) % 360, 60]);
  correct(unit, "act", () => Object.assign(unit, { act, confidence: null, why: undefined, tags: act === unit.act ? unit.tags : undefined }));
}

function setUnanswered(unit, unanswered) {
  correct(unit, "marks", () => {
    Object.assign(unit, { unanswered, awaits: unanswered });
    if (unanswered) relink(unit, null);
  });
}

const setPromise = (unit, promise) =>
  correct(unit, "marks", () => {
    Object.assign(unit, { promise, promised: promise });
    // An offer is a promise through the yes that it got.
    for (const each of unit.dialog.units) if (!promise && each.repliesTo === unit) each.answer = undefined;
  });

/** Let the replies to one unit be replies to another, or to none. */
function relink(from, to) {
  for (const each of from.dialog.units) {
    if (each.repliesTo === from) Object.assign(each, { repliesTo: to }, to ? {} : { answer: undefined });
  }
}

/** The first part keeps what the unit replied to, and the second what it asked or promised. */
function split(unit, at) {
  correct(unit, "cut", () => {
    const { dialog, turn, from, to, start, end, given } = unit;
    const word = wordStarts(turn).indexOf(at);
    const timesOf = (place) => turn.fields.times?.find(([index]) => index === place) ?? [];
    const middle = timesOf(word)[1] ?? start + ((end - start) * (at - from)) / (to - from);
    const second = makeUnit(dialog, turn, at, to, unit.act, unit.confidence, middle, end, { ...unit, answer: undefined, why: undefined });
    Object.assign(second, { repair: undefined, given: given && [null, given[1]] });
    const text = turn.text.slice(from, at).trimEnd();
    Object.assign(unit, { text, to: from + text.length, end: timesOf(word - 1)[2] ?? middle, given: given && [given[0], null] });
    for (const name of ["awaits", "unanswered", "promise", "promised", "pitch", "pause"]) unit[name] = undefined;
    relink(unit, second);
    dialog.units.splice(unit.number, 0, second);
  });
}

/** Join a unit with the next of its turn. It keeps its act, and takes the marks of both. */
function joinWithNext(unit) {
  correct(unit, "cut", () => {
    const { next, turn, given } = unit;
    const { to, end, pitch, pause } = next;
    Object.assign(unit, { to, end, pitch, pause, text: turn.text.slice(unit.from, to) });
    unit.given = (given || next.given) && [given?.[0], next.given?.[1]];
    for (const name of ["repliesTo", "answer", "awaits", "unanswered", "promise", "promised", "repair"]) unit[name] ||= next[name];
    noteCorrected(unit, ...(next.corrected ?? []).filter((kind) => kind !== "act"));
    if (unit.repliesTo === unit) unit.repliesTo = null;
    relink(next, unit);
    unit.dialog.units.splice(unit.number, 1);
  });
}
