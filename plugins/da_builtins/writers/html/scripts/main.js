// Draw the page: one dialog, or the overview of many.

let current = null;
let allUnits = null;
const everyUnit = () => (allUnits ??= dialogs.flatMap((dialog) => dialog.units));
const forgetUnits = () => (allUnits = null);
const unitsInView = () => current?.units ?? everyUnit();

/** For new filters, or another dialog. */
function resetView() {
  revealed.clear();
  drawnItems = new Map();
  chosen = editing = null;
}

const sideCharts = (all, shown, mostSpeakers) =>
  element("div", {}, shown.length > 0 && [mixChart(all, shown, mostSpeakers), successionGraph(shown), tagTree(shown)]);

const dialogView = (shown) => [
  current.warning && element("p", { class: "card warning" }, element("b", {}, "Note: "), current.warning),
  figureTable(current.figures, ["speaker"], isChanged(current)),
  current.units.length > 0 && (printing ? printedTimeline : timeline)(current, shown),
  element("div", { class: "columns" }, conversation(current, shown), sideCharts(current.units, shown, 3 * SPEAKERS_ACROSS)),
];

const overview = (shown) => [
  figureTable(job.totals, job.groups, undoable.length > 0),
  element("div", { class: "columns" },
    element("div", {}, dialogTable(shown), isFiltered() && shown.length > 0 && unitList(shown)),
    sideCharts(everyUnit(), shown, SPEAKERS_ACROSS)),
];

function render() {
  const sifted = sift(unitsInView());
  const { shown } = sifted;
  const turns = (current ? [current] : dialogs).reduce((sum, dialog) => sum + dialog.turns.length, 0);
  byId("summary").textContent = [
    !current && counted(dialogs.length, "dialog"),
    counted(turns, "turn"),
    (isFiltered() ? `${number(shown.length)} of ` : "") + counted(unitsInView().length, "unit"),
    current?.timed && clock(current.end),
  ].filter(Boolean).join(" · ");
  keepingFocus(() => {
    drawFilters(sifted);
    fill(byId("navigation"), navigation());
    fill(byId("view"), (current ? dialogView : overview)(shown));
    fill(byId("stepper"), current && isFiltered() && shown.length > 0 && stepper(shown));
    fill(byId("saving"), undoable.length > 0 && savingControls());
    loadRecording(current);
  });
  showPlaying();
}

history.scrollRestoration = "manual";
onhashchange = navigate;
navigate();
