// A lane for each speaker. One path draws all of an act's units, so a long meeting stays quick.

const LANE = 30;
const WIDEST_TIMELINE = 60000;
let zoom = 1;

/** The act's name if it fits, else its initials or its start: "YNQ", "stat.". */
function fittingName(act, pixels) {
  const letters = Math.floor((pixels - 5) / 6.3);
  if (letters >= actName(act).length) return actName(act);
  const initials = act.split(/[_ -]/).map((word) => word.slice(0, 1)).join("").toUpperCase();
  if (initials.length > 1) return letters >= initials.length ? initials : "";
  return act && letters >= 4 ? `${act.slice(0, 4)}.` : "";
}

function timeline(dialog, shown, onChoose) {
  const lanes = grouped(dialog.units, (unit) => unit.speaker);
  const tops = new Map([...lanes.keys()].map((speaker, place) => [speaker, place * LANE]));
  const origin = dialog.units.reduce((first, unit) => Math.min(first, unit.start), Infinity);
  const length = Math.max(dialog.end - origin, 0.01);
  const lit = new Set(shown);
  const track = element("div", { class: "scrolls" });
  let width = 0;

  function unitAt(event) {
    const box = track.firstChild.getBoundingClientRect();
    const time = origin + ((event.clientX - box.left) / width) * length;
    const lane = [...lanes.values()][Math.floor((event.clientY - box.top) / LANE)];
    const slack = (2 * length) / width;
    const near = lane?.filter((unit) => lit.has(unit) && unit.start - slack <= time && time <= unit.end + slack);
    return near?.find((unit) => unit.start <= time && time <= unit.end) ?? near?.[0];
  }

  function draw() {
    const centre = width ? (track.scrollLeft + track.clientWidth / 2) / width : 0;
    width = Math.floor(track.clientWidth * zoom);
    const x = (time) => ((time - origin) / length) * width;
    const room = (unit) => Math.max(x(unit.end) - x(unit.start) - 1, 1.5);
    const bars = (units) =>
      units.map((unit) => `M${x(unit.start).toFixed(1)} ${tops.get(unit.speaker) + 3}h${room(unit).toFixed(1)}v24h-${room(unit).toFixed(1)}z`).join("");
    const steps = [1, 2, 5, 10, 30, 60, 120, 300, 600, 1800];
    const step = steps.find((seconds) => x(origin + seconds) > 70) ?? Math.ceil((length * 70) / width / 3600) * 3600;
    const ticks = [];
    for (let time = Math.ceil(origin / step) * step; dialog.timed && x(time) < width - 30; time += step) {
      ticks.push(element("path", { class: "grid", d: `M${x(time)} 0V${lanes.size * LANE + 12}` }),
        element("text", { class: "quiet", x: x(time) + 3, y: lanes.size * LANE + 8 }, clock(time)));
    }
    track.replaceChildren(
      element("svg", {
        width,
        height: lanes.size * LANE + (dialog.timed ? 18 : 0),
        role: "img",
        "aria-label": "Each speaker's acts in time",
        onclick: (event) => unitAt(event) && onChoose(unitAt(event)),
        onmousemove: (event) => {
          const unit = unitAt(event);
          track.title = unit ? `${actName(unit.act)}: ${shortened(unit.text, 200)}` : "";
        },
      },
      ticks,
      element("path", { class: "unlit", d: bars(dialog.units.filter((unit) => !lit.has(unit))) }),
      [...grouped(shown, (unit) => unit.act)].map(([act, units]) =>
        element("g", { class: "lit", style: colourOf(act) },
          // A pale fill suits a name, but a thin bar would vanish in it.
          [...grouped(units, (unit) => room(unit) < 6)].map(([narrow, own]) =>
            element("path", { class: narrow ? "narrow" : null, d: bars(own) })),
          units.filter((unit) => fittingName(act, room(unit))).map((unit) =>
            element("text", { x: x(unit.start) + 3, y: tops.get(unit.speaker) + LANE / 2 }, fittingName(act, room(unit))))))));
    track.scrollLeft = centre * width - track.clientWidth / 2;
    buttons[0].disabled = zoom === 1;
    buttons[1].disabled = 2 * width > WIDEST_TIMELINE;
  }

  const buttons = [["−", "Zoom out", 0.5], ["+", "Zoom in", 2]].map(([sign, label, factor]) =>
    element("button", { "aria-label": label, title: label, onclick: () => { zoom *= factor; draw(); } }, sign));
  new ResizeObserver(() => track.clientWidth && width !== Math.floor(track.clientWidth * zoom) && requestAnimationFrame(draw)).observe(track);
  return card("timeline",
    ["Timeline", !dialog.timed && element("small", {}, "by length of text, as the transcript has no times"), element("span", { class: "zoom" }, buttons)],
    element("div", { class: "lanes" },
      element("div", {}, [...lanes.keys()].map((speaker) => element("b", { title: speaker }, speakerName(speaker)))),
      track));
}
