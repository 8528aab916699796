// Filter the errors, from the two lists or from a cell of the matrix.
"use strict";

const PAGE = 25;
const mistakes = [...document.querySelectorAll(".mistake")];
const [wanted, got, found, more] = ["wanted", "got", "found", "more"].map((id) => document.getElementById(id));
let limit;

function show(upTo) {
  limit = upTo;
  let count = 0;
  for (const mistake of mistakes) {
    const fits = [wanted, got].every((list) => !list.value || list.value === mistake.dataset[list.id]);
    mistake.hidden = !fits || ++count > limit;
  }
  found.textContent = `${count.toLocaleString("en")} found`;
  more.hidden = count <= limit;
}

wanted.onchange = got.onchange = () => show(PAGE);
more.onclick = () => show(limit + 4 * PAGE);
for (const cell of document.querySelectorAll(".matrix button")) {
  cell.onclick = () => {
    wanted.value = cell.dataset.wanted;
    got.value = cell.dataset.got;
    show(PAGE);
    document.getElementById("errors").scrollIntoView();
  };
}
show(PAGE);
