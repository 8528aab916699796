// The successions of acts, and of tags.

const MOST_SUCCESSIONS = 10;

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
  const tagged = shown.filter((unit) => unit.tags);
  if (!tagged.length) return null;
  const names = Object.keys(tagged[0].tags);
  const rows = ranked(tagged, (unit) => JSON.stringify(names.map((name) => unit.tags[name] ?? "NA")))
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
