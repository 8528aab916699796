// Draw a stretch of a dialog, with a lane for each speaker. One path draws all of an act's units,
// so a long meeting stays quick.

const LANE = 30;

/** The act's name if it fits, else its initials or its start: "YNQ", "stat.". */
function fittingName(act, pixels) {
  const letters = Math.floor((pixels - 5) / 6.3);
  if (letters >= actName(act).length) return actName(act);
  const initials = act.split(/[_ -]/).map((word) => word.slice(0, 1)).join("").toUpperCase();
  if (initials.length > 1) return letters >= initials.length ? initials : "";
  return act && letters >= 4 ? `${act.slice(0, 4)}.` : "";
}

/** The dialog's lanes, and the span of time that they cover. */
function lanesOf(dialog) {
  const speakers = [...new Set(dialog.units.map((unit) => unit.speaker))];
  const origin = dialog.units.reduce((first, unit) => Math.min(first, unit.start), Infinity);
  return {
    speakers,
    origin,
    length: Math.max(dialog.end - origin, 0.01),
    tops: new Map(speakers.map((speaker, place) => [speaker, place * LANE])),
  };
}

const withLaneNames = ({ speakers }, track) =>
  element("div", { class: "lanes" },
    element("div", {}, speakers.map((speaker) => element("b", { title: speaker }, speakerName(speaker)))), track);

function timelineStrip(dialog, lit, { tops, origin, length }, width) {
  const x = (time) => ((time - origin) / length) * width;
  const top = (unit) => tops.get(unit.speaker);
  const room = (unit) => Math.max(x(unit.end) - x(unit.start) - 1, 1.5);
  const bars = (units) =>
    units.map((unit) => `M${x(unit.start).toFixed(1)} ${top(unit) + 5}h${room(unit).toFixed(1)}v20h-${room(unit).toFixed(1)}z`).join("");
  const within = (start, end) => end >= origin && start <= origin + length;
  const units = dialog.units.filter((unit) => within(unit.start, unit.end));
  const shown = units.filter((unit) => lit.has(unit));
  const height = tops.size * LANE;
  const steps = [1, 2, 5, 10, 30, 60, 120, 300, 600, 1800];
  const step = steps.find((seconds) => x(origin + seconds) > 70) ?? Math.ceil((length * 70) / width / 3600) * 3600;
  const ticks = [];
  for (let time = Math.ceil(origin / step) * step; dialog.timed && x(time) < width - 30; time += step) {
    ticks.push(element("path", { class: "grid", d: `M${x(time)} 0V${height + 12}` }),
      element("text", { class: "quiet", x: x(time) + 3, y: height + 8 }, clock(time)));
  }
  const links = dialog.units
    .filter((unit) => unit.repliesTo && (lit.has(unit) || lit.has(unit.repliesTo)) && within(unit.repliesTo.start, unit.end))
    .map((reply) => {
      const down = top(reply) > top(reply.repliesTo) ? 1 : -1;
      const [[x1, y1], [x2, y2]] = [[reply.repliesTo, down], [reply, -down]].map(([unit, side]) =>
        [(x(unit.start) + room(unit) / 2).toFixed(1), top(unit) + LANE / 2 + 10 * side]);
      return `M${x1} ${y1}C${x1} ${y1 + 9 * down} ${x2} ${y2 - 9 * down} ${x2} ${y2}`;
    });
  return element("svg", { width, height: height + (dialog.timed ? 18 : 0), role: "img", "aria-label": "Each speaker's acts in time" },
    ticks,
    element("path", { class: "unlit", d: bars(units.filter((unit) => !lit.has(unit))) }),
    [...grouped(shown, (unit) => unit.act)].map(([act, own]) =>
      element("g", { class: "lit", style: colourOf(act) },
        // A pale fill suits a name, but a thin bar would vanish in it.
        [...grouped(own, (unit) => room(unit) < 6)].map(([narrow, some]) =>
          element("path", { class: narrow ? "narrow" : null, d: bars(some) })),
        own.filter((unit) => fittingName(act, room(unit))).map((unit) =>
          element("text", { x: x(unit.start) + 3, y: top(unit) + LANE / 2 }, fittingName(act, room(unit)))))),
    element("path", { class: "links", d: links.join("") }),
    shown.filter((unit) => unit.unanswered).map((unit) =>
      element("circle", { class: "open", cx: x(unit.start) + room(unit) / 2, cy: top(unit) + 5, r: 3.5 })));
}

function timelineTitle(dialog) {
  const notes = [
    !dialog.timed && "By length of text, as the transcript has no times.",
    dialog.units.some((unit) => unit.repliesTo) && "A line leads to a reply.",
    dialog.units.some((unit) => unit.unanswered) && "A ring marks what got none.",
  ];
  return ["Timeline", element("small", {}, notes.filter(Boolean).join(" "))];
}
