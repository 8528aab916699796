// On paper every list is whole, and the timeline runs over as many rows as it needs.

const PRINTED_WIDTH = 800;
const UNITS_A_STRIP = 50;

function printedTimeline(dialog, shown) {
  const [lanes, lit] = [lanesOf(dialog), new Set(shown)];
  const count = Math.ceil(dialog.units.length / UNITS_A_STRIP);
  const length = lanes.length / count;
  return card("timeline", timelineTitle(dialog), Array.from({ length: count }, (_, place) => {
    const strip = timelineStrip(dialog, lit, { ...lanes, origin: lanes.origin + place * length, length }, PRINTED_WIDTH);
    // It shrinks to the paper's width, and keeps its height, so that the lanes meet their names.
    strip.setAttribute("viewBox", `0 0 ${PRINTED_WIDTH} ${strip.getAttribute("height")}`);
    strip.setAttribute("preserveAspectRatio", "none");
    return withLaneNames(lanes, strip);
  }));
}

for (const [event, onPaper] of [["beforeprint", true], ["afterprint", false]]) {
  addEventListener(event, () => {
    printing = onPaper;
    render();
  });
}
