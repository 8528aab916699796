// Unpack the dialogs and the summary that page_data.py wrote.

const job = JSON.parse(byId("job").textContent);
for (const [act, colour] of job.colours) colours.set(act, colour);
for (const [act, meaning] of job.acts) meanings.set(act, meaning);

let unitsMade = 0;
const NO_DETAILS = {};

/** A unit is the range of its turn's text from `from` to `to`. */
function makeUnit(dialog, turn, from, to, act, confidence, start, end, details) {
  const { tags, why, pitch, pause, given, answer, awaits, unanswered, promise, promised, repair, corrected } = details ?? NO_DETAILS;
  return {
    id: ++unitsMade, dialog, turn, speaker: turn.speaker, from, to, text: turn.text.slice(from, to),
    act, confidence, start, end, given, tags, why, pitch, pause,
    repliesTo: null, answer, awaits, unanswered, promise, promised, repair, corrected,
    number: 0, first: false, next: null, reply: null,
  };
}

/** Tell each unit its place, what follows it, and its first reply. */
function arrange(dialog) {
  dialog.units.forEach((unit, place, units) => {
    unit.number = place + 1;
    unit.first = units[place - 1]?.turn !== unit.turn;
    unit.next = units[place + 1];
    unit.reply = null;
    if (unit.repliesTo) unit.repliesTo.reply ??= unit;
  });
}

const dialogs = [...document.querySelectorAll("script.dialog")].map((script, place) => {
  const packed = JSON.parse(script.textContent);
  const dialog = { ...packed, number: place + 1, figures: job.speakers[place] };
  dialog.turns = packed.turns.map(([text, speaker, fields = NO_DETAILS], index) => ({ index, text, speaker, fields }));
  dialog.units = packed.units.map(([turn, ...rest]) => makeUnit(dialog, dialog.turns[turn], ...rest));
  packed.units.forEach((unit, index) => (dialog.units[index].repliesTo = dialog.units[unit[7]?.replies_to] ?? null));
  arrange(dialog);
  dialog.end = dialog.units.reduce((last, unit) => Math.max(last, unit.end), 0);
  return dialog;
});

/** As in the summary, a speaker who has no role stands for one. */
const roleOf = (turn) => turn.fields.role ?? turn.speaker;

/** Where each of a turn's words begins. */
const wordStarts = (turn) => turn.fields.word_starts ?? [...turn.text.matchAll(/\S+/g)].map((word) => word.index);
