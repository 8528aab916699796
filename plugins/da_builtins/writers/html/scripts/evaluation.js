// Filter the errors, from the two lists or from a cell of the matrix.
"use strict";

const PAGE = 25;
const mistakes = [...document.querySelectorAll(".mistake")];
const [wanted, got, found, more] = ["wanted", "got", "found", "more"].map((id) => document.getElementById(id));
const cells = [...document.querySelectorAll(".matrix button")];
let limit;

function show(upTo) {
  limit = upTo;
  let count = 0;
  for (const mistake of mistakes) {
    const fits = [wanted, got].every((list) => !list.value || list.value === mistake.dataset[list.id]);
    mistake.hidden = !fits || ++count > limit;
  }
  const cell = cells.find(({ dataset }) => dataset.wanted === wanted.value && dataset.got === got.value);
  const all = Number(cell?.textContent ?? count);
  found.textContent = `${count.toLocaleString("en")} ${all > count ? `of ${all.toLocaleString("en")} kept` : "found"}`;
  more.hidden = count <= limit;
}

wanted.onchange = got.onchange = () => show(PAGE);
more.onclick = () => show(limit + 4 * PAGE);
for (const cell of cells) {
  cell.onclick = () => {
    wanted.value = cell.dataset.wanted;
    got.value = cell.dataset.got;
    show(PAGE);
    document.getElementById("errors").scrollIntoView();
    wanted.focus({ preventScroll: true });
  };
}
onbeforeprint = () => show(Infinity);
onafterprint = () => show(PAGE);
show(PAGE);
