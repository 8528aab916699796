// The timeline on screen: zoom, and choosing a unit by mouse or keyboard.

const WIDEST_TIMELINE = 60000;
let timelineView = null;

function timeline(dialog, shown) {
  if (timelineView?.dialog !== dialog) timelineView = { dialog, zoom: 1, centre: 0, cursor: null };
  const [view, lanes, lit] = [timelineView, lanesOf(dialog), new Set(shown)];
  const status = element("p", { class: "quiet cursor", "aria-live": "polite" });
  const cursor = element("rect", { class: "cursor", height: LANE - 6 });
  const track = element("div", {
    class: "scrolls track",
    tabindex: 0,
    role: "application",
    "data-key": "timeline",
    "aria-label": "Timeline. The arrow keys move from unit to unit, Enter goes to it, and Space plays it.",
    onclick: (event) => unitAt(event) && choose(moveTo(unitAt(event))),
    onmousemove: (event) => (track.title = unitAt(event) ? describe(unitAt(event)) : ""),
    onscroll: () => width && track.isConnected && (view.centre = (track.scrollLeft + track.clientWidth / 2) / width),
    onfocus: () => (status.textContent ||= "The arrow keys move from unit to unit, Enter goes to it, and Space plays it."),
    onkeydown: press,
  });
  let width = 0;
  const x = (time) => ((time - lanes.origin) / lanes.length) * width;
  const describe = (unit) => `${speakerName(unit.speaker)}, ${actName(unit.act)}: ${shortened(unit.text, 200)}`;

  function unitAt(event) {
    const box = track.firstChild.getBoundingClientRect();
    const [across, speaker] = [event.clientX - box.left, lanes.speakers[Math.floor((event.clientY - box.top) / LANE)]];
    const near = (slack) => shown.find((unit) => unit.speaker === speaker && x(unit.start) - slack <= across && across <= x(unit.end) + slack);
    return near(0) ?? near(2);
  }

  function moveTo(unit) {
    view.cursor = unit;
    const box = { x: x(unit.start) - 1, y: lanes.tops.get(unit.speaker) + 3, width: x(unit.end) - x(unit.start) + 2 };
    for (const [name, value] of Object.entries(box)) cursor.setAttribute(name, value);
    if (box.x < track.scrollLeft || box.x + 20 > track.scrollLeft + track.clientWidth) track.scrollLeft = box.x - track.clientWidth / 2;
    status.textContent = describe(unit);
    return unit;
  }

  function press(event) {
    const place = shown.indexOf(view.cursor);
    const target = { ArrowRight: place + 1, ArrowLeft: Math.max(place - 1, 0), Home: 0, End: shown.length - 1 }[event.key];
    if (event.altKey || event.ctrlKey || event.metaKey) return;
    if (target !== undefined) shown[target] && moveTo(shown[target]);
    else if (event.key === "Enter" && place >= 0) choose(view.cursor);
    else if (event.key === " " && place >= 0) play(view.cursor);
    else return;
    event.preventDefault();
  }

  function draw() {
    width = Math.floor(track.clientWidth * view.zoom);
    const strip = timelineStrip(dialog, lit, lanes, width);
    strip.append(cursor, element("rect", { id: "playhead", width: 2, height: lanes.tops.size * LANE }));
    track.replaceChildren(strip);
    track.scrollLeft = view.centre * width - track.clientWidth / 2;
    view.x = x;
    zooms.forEach((each, wider) => each.setAttribute("aria-disabled", wider ? 2 * width > WIDEST_TIMELINE : view.zoom === 1));
    if (lit.has(view.cursor)) moveTo(view.cursor);
    showPlaying();
  }

  const zooms = [["−", "Zoom out", 0.5], ["+", "Zoom in", 2]].map(([sign, label, factor]) =>
    button(label, ({ currentTarget }) => {
      if (currentTarget.ariaDisabled === "true") return;
      view.zoom *= factor;
      draw();
    }, sign, { "aria-label": label, title: label }));
  // Its height is known before it is drawn, so that nothing below it moves.
  track.style.minHeight = `${lanes.tops.size * LANE + (dialog.timed ? 18 : 0)}px`;
  new ResizeObserver(() => track.clientWidth && width !== Math.floor(track.clientWidth * view.zoom) && requestAnimationFrame(draw)).observe(track);
  return card("timeline", [...timelineTitle(dialog), element("span", { class: "zoom" }, zooms)], withLaneNames(lanes, track), status);
}
