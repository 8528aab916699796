// Keep the keyboard's focus where it was when the page is drawn anew.

const focusedKey = () => document.activeElement?.dataset?.key;

function focusKey(key) {
  const found = key && document.querySelector(`[data-key="${CSS.escape(key)}"]`);
  found?.focus({ preventScroll: true });
  return Boolean(found) && document.activeElement === found;
}

function focusWithin(part) {
  const target = part?.querySelector("a, button") ?? part;
  if (target && target.tabIndex < 0) target.tabIndex = -1;
  target?.focus({ preventScroll: true });
}

/** If the control is gone afterwards, the focus goes to the chosen unit, or else to the heading. */
function keepingFocus(draw) {
  const key = focusedKey();
  draw();
  if (key && focusedKey() !== key && !focusKey(key)) {
    (document.querySelector(".chosen") ?? byId("title")).focus({ preventScroll: true });
  }
}
