// The address holds the view: #12 is the twelfth dialog, #12.5 its fifth unit, and ?… the filters.

/** For each address that the reader has left, where they were in it. */
const visited = new Map();
let address = null;

function addressOf(dialog, unit) {
  return `#${dialog?.number ?? 0}${unit ? `.${unit.number}` : ""}${isFiltered() ? `?${filterQuery()}` : ""}`;
}

const linkTo = (dialog, unit, text, key = `open ${dialog.number} ${unit?.id}`) =>
  element("a", { href: addressOf(dialog, unit), "data-key": key }, text);

function writeAddress() {
  history.replaceState(null, "", (address = addressOf(current, chosen)));
}

/** Previous and Next lead to dialogs in which the filters find something, in the overview's order. */
function navigation() {
  if (!current || dialogs.length === 1) return [];
  const found = grouped(sift(everyUnit()).shown, (unit) => unit.dialog);
  if (!found.has(current)) found.set(current, []);
  const listed = listedDialogs(new Map([...found].sort(([a], [b]) => a.number - b.number)));
  const step = (by, text) => {
    const dialog = listed[listed.indexOf(current) + by];
    return dialog && linkTo(dialog, null, text, text);
  };
  return [linkTo(null, null, "All dialogs", "all"), step(-1, "← Previous"), step(1, "Next →")];
}

function navigate() {
  const [opening, key] = [address === null, focusedKey()];
  visited.set(address, { scroll: scrollY, key, drawn: drawnItems, turns: [...revealed] });
  const [place, ...query] = location.hash.slice(1).split("?");
  const [dialog, unit] = place.split(".").map(Number);
  filters = readFilters(query.join("?"));
  current = (dialogs.length === 1 ? dialogs[0] : dialogs[dialog - 1]) ?? null;
  resetView();
  chosen = current?.units[unit - 1] ?? null;
  address = addressOf(current, chosen);
  const earlier = visited.get(address);
  if (chosen) revealAround(chosen);
  if (earlier) drawnItems = earlier.drawn;
  for (const turn of earlier?.turns ?? []) revealed.add(turn);
  document.title = byId("title").textContent = current?.name ?? "Dialog acts";
  offerFilters(unitsInView(), current?.turns ?? dialogs.flatMap((each) => each.turns));
  render();
  if (chosen) {
    byId(`unit-${chosen.id}`).scrollIntoView({ block: "center" });
    focusKey(`line ${chosen.id}`);
  } else {
    scrollTo(0, current ? 0 : earlier?.scroll ?? 0);
    if (!opening && !focusKey(current ? key : earlier?.key)) byId("title").focus({ preventScroll: true });
  }
}
