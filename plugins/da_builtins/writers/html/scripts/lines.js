// A unit as a line of text, with its act, its marks and its link.

function highlighted(text) {
  const words = sought();
  return words ? text.split(words).map((piece, place) => (place % 2 ? element("mark", {}, piece) : piece)) : text;
}

const quoted = (unit) => element("q", {}, shortened(unit.text, 70));

function badges(unit) {
  const badge = (kind, text) => element("span", { class: `mark ${kind}` }, text);
  return [
    unit.unanswered && badge("unanswered", "unanswered"),
    unit.promised && badge("promised", "promise"),
    unit.repair && badge("repair", unit.repair.replace("_", " ")),
    unit.corrected && badge("corrected", "corrected"),
  ];
}

/** In a conversation a unit can be corrected, and its links followed. */
function unitRow(unit, inConversation) {
  const { tags = {}, why, pitch, pause, repliesTo, reply } = unit;
  const tagText = tagList(Object.entries(tags));
  const leadTo = (other, key, content) => inConversation
    ? button(`${key} ${unit.id}`, () => choose(other), content, { class: "plain link" })
    : content;
  return element("div", { class: "unit", style: colourOf(unit.act) },
    element("div", {}, inConversation
      ? button(`act ${unit.id}`, () => edit(editing === unit ? null : unit), actName(unit.act), {
        ...actAttributes(unit.act),
        title: `${meanings.get(unit.act) ?? ""} Click to correct.`.trim(),
        "aria-expanded": editing === unit,
      })
      : chip(unit.act)),
    element("div", { class: "words" }, element("bdi", {}, highlighted(unit.text)), badges(unit),
      reply && inConversation && element("small", { class: "answered" }, leadTo(reply, "reply", "reply ↓")),
      repliesTo && element("small", { class: "replies" },
        leadTo(repliesTo, "asked", [`↳ ${unit.answer ? `${unit.answer} to` : "replies to"} `, quoted(repliesTo)])),
      tagText !== "" && element("small", {}, tagText),
      why && element("details", { open: printing }, element("summary", {}, "Why"), element("pre", {}, why))),
    (pitch || pause) && element("small", { class: "pause" }, pitch && pitchChart(unit), pause && `pause ${pause.toFixed(2)} s`),
    unit.confidence != null && element("small", { class: "confidence", title: "Confidence" }, unit.confidence.toFixed(2)));
}
