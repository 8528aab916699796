// The controls of the filters, and the list of what the acts mean.

const FIELDS = ["role", "speaker", "lowest", "highest", "search"];
let actsOnOffer = [];

/** What is on offer keeps its order while the filters change. One that is set is always there. */
function offerFilters(units, turns) {
  actsOnOffer = ranked(units, (unit) => unit.act).map(([act]) => act);
  const hasRoles = turns.some((turn) => turn.fields.role);
  for (const [id, everyone, nameOf] of [["role", "any", (turn) => hasRoles && roleOf(turn)], ["speaker", "everyone", (turn) => speakerName(turn.speaker)]]) {
    const names = [...new Set(turns.map(nameOf)).add(filters[id])].filter(Boolean).sort();
    fill(byId(id), element("option", { value: "" }, everyone));
    for (const name of names) byId(id).append(element("option", { value: name }, name));
    byId(id).parentElement.hidden = !names.length;
  }
  const explained = [...meanings].filter(([act]) => actsOnOffer.includes(act));
  byId("meanings").hidden = !explained.length;
  fill(byId("meanings").lastElementChild, explained.map(([act, meaning]) =>
    element("div", {}, element("dt", {}, chip(act)), element("dd", {}, meaning))));
}

function drawFilters({ actCounts, markCounts }) {
  for (const id of FIELDS) if (byId(id).value !== filters[id]) byId(id).value = filters[id];
  for (const id of ["lowest", "highest"]) byId(id).nextElementSibling.value = (filters[id] / 100).toFixed(2);
  const toggle = (key, name, count, pressed, change, attributes) =>
    button(key, () => setFilters(change()), [name, element("small", {}, number(count))],
      { ...attributes, "aria-pressed": pressed, "data-none": !count });
  fill(byId("acts"), [...new Set([...actsOnOffer, ...actCounts.keys(), ...filters.acts])].map((act) =>
    toggle(`filter ${act}`, actName(act), actCounts.get(act) ?? 0, filters.acts.has(act), () => {
      const acts = new Set(filters.acts);
      return { acts: acts.delete(act) ? acts : acts.add(act) };
    }, actAttributes(act))));
  const offered = (mark) => job.marks.includes(mark) || markCounts[mark] || filters.mark === mark;
  fill(byId("marks"), Object.entries(MARKS).filter(([mark]) => offered(mark)).map(([mark, [name, title]]) =>
    toggle(`mark ${mark}`, name, markCounts[mark], filters.mark === mark,
      () => ({ mark: filters.mark === mark ? "" : mark }), { class: `mark ${mark}`, title })));
  byId("acts").classList.toggle("choosing", filters.acts.size > 0);
  byId("clear").setAttribute("aria-disabled", !isFiltered());
  byId("filtered").textContent = isFiltered() ? `Filters: ${describeFilters()}` : "";
}

let pendingRender;
byId("filters").oninput = ({ target }) => {
  filters[target.id] = target.value;
  // Browsers limit how often the address may change, and a slider that is dragged would pass that.
  if (target.type !== "range") writeAddress();
  cancelAnimationFrame(pendingRender);
  pendingRender = requestAnimationFrame(() => { resetView(); render(); });
};
byId("filters").onchange = () => writeAddress();
byId("filters").onsubmit = () => false;
byId("clear").onclick = () => setFilters(readFilters(""));

function setFilters(changed) {
  Object.assign(filters, changed);
  resetView();
  writeAddress();
  render();
}
