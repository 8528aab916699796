// Each speaker's mix of acts, the successions of acts and of tags, and the pitch at a boundary.

const SPEAKERS_ACROSS = 4;
const MOST_ACTS = 20;
const MOST_SUCCESSIONS = 10;

/** The shares are of all that a speaker said, whatever the filters let through. */
function mixChart(all, shown, mostSpeakers) {
  const acts = ranked(shown, (unit) => unit.act).slice(0, MOST_ACTS);
  const present = new Set(shown.map((unit) => unit.speaker));
  const columns = present.size > mostSpeakers
    ? ranked(all, (unit) => unit.speaker).filter(([speaker]) => present.has(speaker)).slice(0, mostSpeakers - 1)
    : [...grouped(all, (unit) => unit.speaker)].filter(([speaker]) => present.has(speaker));
  const bySpeaker = acts.map(([, units]) => grouped(units, (unit) => unit.speaker));
  const shares = columns.map(([speaker, said]) => ({
    name: speakerName(speaker),
    total: said.length,
    counts: bySpeaker.map((groups) => groups.get(speaker)?.length ?? 0),
  }));
  if (present.size > columns.length) {
    shares.unshift({ name: "Everyone", total: all.length, counts: acts.map(([, units]) => units.length) });
  }
  const widest = Math.max(...shares.flatMap(({ total, counts }) => counts.map((count) => count / total)));
  const bar = (act, count, total) =>
    element("td", { title: `${number(count)} of ${counted(total, "unit")}` }, count > 0 &&
      element("span", { class: "bar", style: `${colourOf(act)};--share:${count / total / widest}` }, percent(count / total)));
  const table = (some) =>
    element("table", { class: "mix" },
      element("tr", {}, element("td"), some.map(({ name, total }) =>
        element("th", { title: name }, name, element("small", {}, counted(total, "unit"))))),
      acts.map(([act], row) => some.some(({ counts }) => counts[row]) &&
        element("tr", {}, element("th", { title: act }, actName(act)), some.map(({ counts, total }) => bar(act, counts[row], total)))));
  const tables = [];
  for (let first = 0; first < shares.length; first += SPEAKERS_ACROSS) {
    tables.push(table(shares.slice(first, first + SPEAKERS_ACROSS)));
  }
  return card("mix", "Each speaker's acts", tables,
    present.size > columns.length && note(`The ${columns.length} of ${number(present.size)} speakers who say most. Choose another above.`));
}

/** What follows the units shown: an arrow for each of the commonest pairs of acts. */
function successionGraph(shown) {
  const followed = shown.filter((unit) => unit.next);
  const replies = (unit) => unit.next.turn !== unit.turn;
  const edges = ranked(followed, (unit) => `${unit.act}\0${unit.next.act}\0${replies(unit)}`)
    .slice(0, MOST_SUCCESSIONS)
    .map(([, units]) => ({ from: units[0].act, to: units[0].next.act, reply: replies(units[0]), count: units.length }));
  if (!edges.length) return null;
  const most = edges[0].count;
  untangle(edges);
  const [width, box, slot, gap] = [400, 122, 21, 5];
  const nodes = [["from", 0], ["to", width - box]].flatMap(([side, x]) => {
    let y = 0;
    const other = side === "from" ? "to" : "from";
    edges.sort((a, b) => a[`${side}Rank`] - b[`${side}Rank`] || a[`${other}Rank`] - b[`${other}Rank`]);
    return [...grouped(edges, (edge) => edge[side])].map(([act, own]) => {
      const [top, height] = [y, own.length * slot];
      own.forEach((edge, place) => (edge[`${side}Y`] = top + (place + 0.5) * slot));
      y += height + gap;
      return element("g", { class: "node", style: colourOf(act) },
        element("rect", { x, y: top, width: box, height, rx: 5 }),
        element("text", { x: x + box / 2, y: top + height / 2, "text-anchor": "middle" }, shortened(actName(act), 16)),
        element("title", {}, actName(act)));
    });
  });
  const arrows = edges.map(({ from, to, reply, count, fromY, toY }) => {
    const [start, end] = [box + 14 + 6.5 * number(most).length, width - box - 9];
    const middle = (start + end) / 2;
    return element("g", { class: "arrow", style: colourOf(from) },
      element("text", { x: box + 5, y: fromY }, number(count)),
      element("path", {
        class: "shaft",
        d: `M${start} ${fromY}C${middle} ${fromY} ${middle} ${toY} ${end} ${toY}`,
        "stroke-width": 1 + (3.5 * count) / most,
        "stroke-dasharray": reply ? null : "5 4",
      }),
      element("path", { d: `M${end} ${toY - 5}l8 5l-8 5z` }),
      element("title", {}, `${actName(from)}, then ${actName(to)} in ${reply ? "the next" : "the same"} turn: ` +
        `${counted(count, "time")}, ${percent(count / followed.length)} of all`));
  });
  const height = Math.max(...edges.flatMap((edge) => [edge.fromY, edge.toY])) + slot / 2;
  return card("successions", "Most frequent successions",
    element("svg", { viewBox: `0 0 ${width} ${height}`, role: "img", "aria-label": "Which act follows which" }, nodes, arrows),
    note("Solid: in the next turn. Dashed: in the same turn."));
}

/** Rank each side's acts by the mean place of their partners, so that few arrows cross. */
function untangle(edges) {
  edges.forEach((edge, place) => (edge.toRank = place));
  for (let round = 0; round < 4; round++) {
    for (const [side, other] of [["from", "to"], ["to", "from"]]) {
      const mean = (own) => own.reduce((sum, edge) => sum + edge[`${other}Rank`], 0) / own.length;
      [...grouped(edges, (edge) => edge[side]).values()]
        .sort((a, b) => mean(a) - mean(b))
        .forEach((own, rank) => own.forEach((edge) => (edge[`${side}Rank`] = rank)));
    }
  }
}

/** Rosset and Lamel's Figure 1: the commonest rows of tags, as a tree through the dimensions. */
function tagTree(shown) {
  const tagged = shown.filter((unit) => unit.details?.tags);
  if (!tagged.length) return null;
  const names = Object.keys(tagged[0].details.tags);
  const rows = ranked(tagged, (unit) => JSON.stringify(names.map((name) => unit.details.tags[name] ?? "NA")))
    .slice(0, 6)
    .map(([tags, units]) => ({ tags: JSON.parse(tags), count: units.length }));
  const branches = (some, depth) =>
    element("ul", {}, [...grouped(some, (row) => row.tags[depth])].map(([tag, own]) => {
      const share = percent(own.reduce((sum, row) => sum + row.count, 0) / tagged.length);
      let stop = depth + 1;
      while (stop < names.length && own.every((row) => row.tags[stop] === own[0].tags[stop])) stop++;
      const run = names.slice(depth, stop).map((name, place) => [name, own[0].tags[depth + place]]);
      return element("li", {}, element("b", {}, share), " ", tagList(run) || `${names[depth]}: ${tag}`,
        stop < names.length && branches(own, stop));
    }));
  return card("tags", "Most frequent rows of tags", branches(rows, 0));
}

const tagList = (pairs) =>
  pairs.filter(([, tag]) => tag !== "NA").map(([name, tag]) => `${name}: ${tag}`).join(" · ");

/** A second on each side of a unit's end, in semitones around the middle of the pitch there. */
function pitchChart({ pitch, pause = 0 }) {
  const [width, height, semitones] = [120, 34, 20];
  const voiced = pitch.filter(Boolean).sort((a, b) => a - b);
  const middle = voiced[voiced.length >> 1];
  const y = (hertz) => height * (0.5 - (12 * Math.log2(hertz / middle)) / semitones);
  // A leap of half an octave between two points is no glide, so the line breaks there.
  const joined = (place) => pitch[place - 1] && Math.abs(Math.log2(pitch[place] / pitch[place - 1])) < 0.5;
  const contour = pitch.map((hertz, place) => {
    const point = `${(place * width) / (pitch.length - 1)} ${y(hertz).toFixed(1)}`;
    return !hertz ? "" : joined(place) ? `L${point}` : `M${point}h0`;
  });
  return element("svg", { class: "pitch", width, height, role: "img" },
    element("title", {}, voiced.length ? `Pitch from ${voiced[0]} to ${voiced.at(-1)} Hz` : "No voiced sound here"),
    element("rect", { x: width / 2, width: (Math.min(pause, 1) * width) / 2, height }),
    element("path", { class: "edge", d: `M${width / 2} 0V${height}` }),
    element("path", { class: "contour", d: contour.join("") }));
}
