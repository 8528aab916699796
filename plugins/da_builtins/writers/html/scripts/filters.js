// The filters: which units pass them, and how they stand in the page's address.

const MARKS = {
  unanswered: ["Unanswered", "Questions, requests and offers that got no reply"],
  promised: ["Promises", "What a speaker committed to, and offers that were accepted"],
  repair: ["Repairs", "Repeats, and signs of not having understood"],
  corrected: ["Corrected", "What you have changed"],
};
const NO_FILTERS = { mark: "", role: "", speaker: "", lowest: "0", highest: "100", search: "" };
let filters = readFilters("");

function readFilters(query) {
  const given = new URLSearchParams(query);
  const read = Object.fromEntries(Object.entries(NO_FILTERS).map(([name, none]) => [name, given.get(name) ?? none]));
  return { ...read, mark: Object.hasOwn(MARKS, read.mark) ? read.mark : "", acts: new Set(given.getAll("act")) };
}

function filterQuery() {
  const set = Object.keys(NO_FILTERS).filter((name) => filters[name] !== NO_FILTERS[name]);
  return new URLSearchParams([...[...filters.acts].map((act) => ["act", act]), ...set.map((name) => [name, filters[name]])]).toString();
}

const isFiltered = () => filterQuery() !== "";

/** A pattern for the words to find, or null. */
function sought() {
  const words = filters.search.trim().replace(/[\\^$.*+?()[\]{}|]/g, "\\$&").replace(/\s+/g, "\\s+");
  return words ? new RegExp(`(${words})`, "iu") : null;
}

/** The units that pass. Each act and each mark is counted under all the filters but its own. */
function sift(units) {
  const { acts, mark, role, speaker } = filters;
  const [lowest, highest, words] = [filters.lowest / 100, filters.highest / 100, sought()];
  const [shown, actCounts, markNames] = [[], new Map(), Object.keys(MARKS)];
  const markCounts = Object.fromEntries(markNames.map((name) => [name, 0]));
  for (const unit of units) {
    const confidence = unit.confidence ?? 1;
    if (confidence < lowest || confidence > highest) continue;
    if ((role && roleOf(unit.turn) !== role) || (speaker && speakerName(unit.speaker) !== speaker)) continue;
    if (words && !words.test(unit.text)) continue;
    const [hasAct, hasMark] = [!acts.size || acts.has(unit.act), !mark || unit[mark]];
    if (hasMark) actCounts.set(unit.act, (actCounts.get(unit.act) ?? 0) + 1);
    if (hasAct) for (const name of markNames) if (unit[name]) markCounts[name]++;
    if (hasAct && hasMark) shown.push(unit);
  }
  return { shown, actCounts, markCounts };
}

function describeFilters() {
  const { acts, mark, role, speaker, lowest, highest, search } = filters;
  return [
    [...acts].map(actName).join(" or "),
    mark && MARKS[mark][0].toLowerCase(),
    role && `role ${role}`,
    speaker && `speaker ${speaker}`,
    (lowest > 0 || highest < 100) && `confidence from ${lowest / 100} to ${highest / 100}`,
    search && `“${search}”`,
  ].filter(Boolean).join("; ");
}
