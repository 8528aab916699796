// Long lists are drawn a page at a time, and whole for printing.

let printing = false;
/** For each list by name, how many of its items are drawn. */
let drawnItems = new Map();

/** A button that draws more items into `list` when pressed, or also when scrolled to. */
function paged(name, list, items, draw, size, byScrolling = true) {
  let drawn = 0;
  const more = button(`more ${name}`, () => {
    const [first, focused] = [drawn, document.activeElement === more];
    more.drawTo(drawn + size);
    if (focused) focusWithin(list.children[first]);
  }, "", { class: "more" });
  more.drawTo = (stop) => {
    for (; drawn < Math.min(stop, items.length); drawn++) list.append(draw(items[drawn]));
    if (!printing) drawnItems.set(name, drawn);
    more.textContent = `Show more (${number(items.length - drawn)} left)`;
    more.hidden = drawn === items.length;
  };
  more.drawTo(printing ? Infinity : Math.max(size, drawnItems.get(name) ?? 0));
  if (byScrolling && !more.hidden) {
    new IntersectionObserver(([entry]) => entry.isIntersecting && more.click()).observe(more);
  }
  return more;
}
