// Save dialogs, with the reader's corrections, as the dialog JSONL that `train` and `summarise` read.

function savedTurn(turn, units, places) {
  const { times, word_starts: _, ...fields } = turn.fields;
  const starts = wordStarts(turn);
  const words = times && starts.map((start, place) => ({ text: turn.text.slice(start, starts[place + 1]).trim() }));
  for (const [place, start, end] of times ?? []) Object.assign(words[place], { start, end });
  return {
    speaker: turn.speaker,
    text: turn.text,
    ...fields,
    words,
    units: units.map((unit) => ({
      text: unit.text,
      act: unit.act.includes("|") ? unit.act.split("|") : unit.act || null,
      confidence: unit.confidence,
      corrected: unit.corrected,
      start: unit.given?.[0],
      end: unit.given?.[1],
      dimensions: unit.tags,
      replies_to: places.get(unit.repliesTo),
      answer: unit.answer,
      awaits: unit.awaits || null,
      promise: unit.promise || null,
      repair: unit.repair,
    })),
  };
}

function savedDialog(dialog) {
  const byTurn = grouped(dialog.units, (unit) => unit.turn);
  const places = new Map([...byTurn].flatMap(([turn, units]) => units.map((unit, place) => [unit, { turn: turn.index, unit: place }])));
  const turns = dialog.turns.map((turn) => savedTurn(turn, byTurn.get(turn) ?? [], places));
  return `${JSON.stringify({ id: dialog.name, note: dialog.warning, turns }, (_, value) => value ?? undefined)}\n`;
}

function save(some, name) {
  const address = URL.createObjectURL(new Blob(some.map(savedDialog), { type: "application/x-ndjson" }));
  element("a", { href: address, download: name }).click();
  unsaved = false;
  render();
}

function savingControls() {
  const corrected = dialogs.filter((dialog) => dialog.units.some((unit) => unit.corrected));
  const stem = decodeURIComponent(location.pathname.split("/").at(-1)).replace(/\.[^.]*$/, "");
  return [
    element("span", { "aria-live": "polite" }, `${counted(undoable.length, "correction")}, ${unsaved ? "not saved" : "saved"}`),
    button("undo", undo, "Undo"),
    corrected.length < dialogs.length &&
      button("save corrected", () => save(corrected, `${stem}-corrected.jsonl`),
        `Save ${counted(corrected.length, "corrected dialog")}`),
    button("save all", () => save(dialogs, `${stem}-all.jsonl`), dialogs.length > 1 ? "Save all" : "Save"),
  ];
}

onbeforeunload = (event) => { if (unsaved) event.preventDefault(); };
