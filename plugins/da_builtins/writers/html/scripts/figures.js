// The summary: a row of figures for each speaker, or for each role over all dialogs.

const seconds = (value) => `${(Math.round(10 * value) / 10).toFixed(1)} s`;
// Each figure's heading, how it is written, and the filter that shows what it counts.
const FIGURES = {
  dialogs: ["Dialogs"],
  talk_seconds: ["Talk", clock],
  talk_share: ["Share", percent],
  words: ["Words"],
  words_per_minute: ["Words a minute", Math.round],
  turns: ["Turns"],
  questions: ["Questions"],
  unanswered_questions: ["Unanswered questions", number, "unanswered"],
  unanswered_requests: ["Unanswered requests", number, "unanswered"],
  response_seconds: ["Responds in", seconds],
  interruptions: ["Interrupts"],
  backchannels: ["Back­channels"],
  promises: ["Promises", number, "promised"],
  repairs: ["Repairs", number, "repair"],
};

function figureTable(rows, groups, corrected) {
  if (!rows.length) return null;
  const names = Object.keys(FIGURES).filter((name) => rows.some((row) => name in row));
  const cell = (row, name) => {
    const [, write = number, mark] = FIGURES[name];
    if (!(name in row)) return element("span", { title: "The input does not tell" }, "–");
    if (!mark || !row[name] || !row.filter) return String(write(row[name]));
    const show = () => setFilters({ ...readFilters(""), ...row.filter, mark });
    return button(`figure ${name} ${row.group}`, show, write(row[name]), { class: "plain link", title: "Show them" });
  };
  const body = element("tbody");
  const more = paged("figures", body, rows, (row) =>
    element("tr", {}, row.group.map((name) => element("th", { scope: "row" }, element("bdi", {}, name ?? "–"))),
      names.map((name) => element("td", { class: "number" }, cell(row, name)))), 8, false);
  const [{ silence_seconds: silence, longest_silence_seconds: longest, dialogs: many }] = rows;
  return card("figures",
    ["Summary", !many && silence != null && element("small", {}, `silent for ${clock(silence)} in all, and ${seconds(longest)} at the longest`)],
    element("div", { class: "scrolls" }, element("table", {},
      element("thead", {}, element("tr", {}, groups.map((name) => element("th", { class: "group" }, name)),
        names.map((name) => element("th", { class: "number", title: job.figures[name] }, FIGURES[name][0])))), body)),
    more,
    corrected && note("These figures are from before your corrections. Save all, and summarise that file for new ones."));
}
