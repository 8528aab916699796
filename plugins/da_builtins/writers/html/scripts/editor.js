// The form under a unit in which it is corrected.

let editing = null;

function edit(unit) {
  const closed = editing;
  editing = unit;
  if (unit) revealed.add((chosen = unit).turn);
  render();
  focusKey(unit ? "new act" : `act ${closed.id}`);
}

function editor(unit) {
  const acts = [...new Set([...job.labels, ...colours.keys(), unit.act])].filter((act) => act || !unit.act).sort();
  const choice = element("select", { id: "new-act", "data-key": "new act", onchange: () => setAct(unit, choice.value) },
    acts.map((act) => element("option", { value: act, selected: act === unit.act, title: meanings.get(act) }, actName(act))));
  const own = element("input", { id: "own-act", type: "text", size: 12, "data-key": "own act", placeholder: "a new act", "aria-label": "A new act" });
  const tick = (name, checked, set) => element("label", {},
    element("input", { type: "checkbox", checked: Boolean(checked), "data-key": name, onchange: ({ target }) => set(unit, target.checked) }), name);
  const before = unit.first ? null : unit.dialog.units[unit.number - 2];
  const starts = wordStarts(unit.turn).filter((start) => unit.from < start && start < unit.to);
  const word = (from, to) => unit.turn.text.slice(from, to ?? unit.to);
  return element("form", {
    class: "editor",
    "aria-label": "Correct this unit",
    onkeydown: ({ key }) => { if (key === "Escape") edit(null); },
    onsubmit: (event) => {
      event.preventDefault();
      if (own.value.trim()) setAct(unit, own.value.trim());
    },
  },
  element("div", { class: "controls" },
    element("label", {}, "Act", choice), own,
    unit.act !== "" && unit.confidence != null && button("confirm", () => setAct(unit, unit.act), "The act is right"),
    job.marks.includes("unanswered") && tick("Unanswered", unit.unanswered, setUnanswered),
    job.marks.includes("promised") && tick("Promise", unit.promised, setPromise),
    before && button("join previous", () => joinWithNext((editing = chosen = before)), "Join with previous"),
    unit.next?.turn === unit.turn && button("join next", () => joinWithNext(unit), "Join with next"),
    button("done", () => edit(null), "Done")),
  meanings.has(unit.act) && note(meanings.get(unit.act)),
  starts.length > 0 && element("p", { class: "cuts", dir: "auto" }, element("span", { class: "quiet" }, "Cut before a word: "), word(unit.from, starts[0]),
    starts.map((start, place) => button(`cut ${start}`, () => split(unit, start), word(start, starts[place + 1]).trim()))));
}
