// Unpack the dialogs, keep the filters, and draw the view that the address names.

const dialogs = [...document.querySelectorAll("script.dialog")].map((script, place) => {
  const dialog = { ...JSON.parse(script.textContent), number: place + 1 };
  for (const [act, colour] of Object.entries(dialog.colours)) colours.set(act, colour);
  dialog.units = dialog.units.map(([turn, speaker, text, act, confidence, start, end, details], index) =>
    ({ dialog, number: index + 1, turn, speaker, text, act, confidence, start, end, details, next: null, first: false }));
  dialog.units.forEach((unit, index) => {
    unit.next = dialog.units[index + 1];
    unit.first = dialog.units[index - 1]?.turn !== unit.turn;
  });
  dialog.end = dialog.units.reduce((last, unit) => Math.max(last, unit.end), 0);
  return dialog;
});
const everyUnit = dialogs.flatMap((dialog) => dialog.units);
const chosenActs = new Set();
let chosenSpeaker = "";
let current = null;
const unitsInView = () => (current ?? { units: everyUnit }).units;

function render(chosenUnit) {
  const [lowest, highest] = ["lowest", "highest"].map((id) => {
    const value = byId(id).value / 100;
    byId(id).nextElementSibling.value = value.toFixed(2);
    return value;
  });
  const words = byId("search").value.trim().toLowerCase();
  const all = unitsInView();
  const shown = all.filter((unit) =>
    (!chosenActs.size || chosenActs.has(unit.act)) &&
    (!chosenSpeaker || speakerName(unit.speaker) === chosenSpeaker) &&
    (unit.confidence ?? 1) >= lowest && (unit.confidence ?? 1) <= highest &&
    (!words || unit.text.toLowerCase().includes(words)));
  const filtered = Boolean(chosenActs.size || chosenSpeaker || lowest > 0 || highest < 1 || words);
  const turns = (current ? [current] : dialogs).reduce((sum, dialog) => sum + dialog.turns, 0);
  byId("summary").textContent = [
    !current && counted(dialogs.length, "dialog"),
    counted(turns, "turn"),
    (filtered ? `${number(shown.length)} of ` : "") + counted(all.length, "unit"),
    current?.timed && clock(current.end),
  ].filter(Boolean).join(" · ");
  byId("clear").disabled = !filtered;
  byId("acts").classList.toggle("choosing", chosenActs.size > 0);
  const view = current ? dialogView(current, shown, chosenUnit) : overview(dialogs, all, shown, filtered);
  byId("view").replaceChildren(...view.filter(Boolean));
}

/** A filter that is set stays on offer in a dialog that lacks its act or speaker. */
function drawFilters() {
  const counts = new Map(ranked(unitsInView(), (unit) => unit.act).map(([act, units]) => [act, units.length]));
  byId("acts").replaceChildren(...[...new Set([...counts.keys(), ...chosenActs])].map((act) =>
    element("button", {
      type: "button",
      class: "act",
      style: colourOf(act),
      "aria-pressed": chosenActs.has(act),
      onclick: ({ currentTarget }) => {
        if (!chosenActs.delete(act)) chosenActs.add(act);
        currentTarget.setAttribute("aria-pressed", chosenActs.has(act));
        render();
      },
    }, actName(act), element("small", {}, number(counts.get(act) ?? 0)))));
  const speakers = new Set([...unitsInView().map((unit) => speakerName(unit.speaker)), chosenSpeaker]);
  speakers.delete("");
  byId("speaker").replaceChildren(element("option", { value: "" }, "everyone"));
  for (const name of [...speakers].sort()) byId("speaker").append(element("option", { value: name }, name));
  byId("speaker").value = chosenSpeaker;
}

/** The address ends in #12 for the twelfth dialog, or #12.5 for its fifth unit. */
function navigate() {
  const [dialog, unit] = location.hash.slice(1).split(".").map(Number);
  current = dialogs.length === 1 ? dialogs[0] : dialogs[dialog - 1];
  zoom = 1;
  // A unit that was found in the overview is opened to be read in its context.
  if (unit) resetFilters();
  document.title = byId("title").textContent = current?.name ?? "Dialog acts";
  const link = (place, text) => dialogs[place - 1] && element("a", { href: `#${place}` }, text);
  byId("navigation").replaceChildren(...(current && dialogs.length > 1
    ? [element("a", { href: "#" }, "All dialogs"), link(dialog - 1, "← Previous"), link(dialog + 1, "Next →")].filter(Boolean)
    : []));
  drawFilters();
  render(current?.units[unit - 1]);
  scrollTo(0, 0);
}

function resetFilters() {
  byId("filters").reset();
  chosenActs.clear();
  chosenSpeaker = "";
}

let pending;
byId("filters").oninput = () => {
  chosenSpeaker = byId("speaker").value;
  cancelAnimationFrame(pending);
  pending = requestAnimationFrame(() => render());
};
byId("filters").onsubmit = () => false;
byId("clear").onclick = () => {
  resetFilters();
  drawFilters();
  render();
};
onhashchange = navigate;
navigate();
