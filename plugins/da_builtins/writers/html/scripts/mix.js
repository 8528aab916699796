// Each speaker's mix of acts.

const SPEAKERS_ACROSS = 4;
const MOST_ACTS = 20;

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
