// Keys for the inbox. J and K move between entries, U undoes, and any other presses the entry's `data-key` control.

const entries = () => [...document.querySelectorAll(".entries > li[tabindex]")];
const focusAt = (position) => entries().at(Math.max(0, Math.min(position, entries().length - 1)))?.focus();
const position = () => entries().findIndex((entry) => entry.contains(document.activeElement));

document.addEventListener("keydown", (event) => {
  if (event.ctrlKey || event.metaKey || event.altKey || event.repeat || event.isComposing) return;
  if (event.target.matches("input:not([type=checkbox]), textarea, select")) return;
  const key = event.key.toLowerCase();
  if (key === "j") focusAt(position() + 1);
  else if (key === "k") focusAt(position() - 1);
  else if (key === "u") document.querySelector("[form=take-back]")?.click();
  else entries()[position()]?.querySelector(`[data-key="${CSS.escape(key)}"]`)?.click();
});

// A settled entry leaves the list, and the one that takes its place gets the focus.
let settled = -1;
document.addEventListener("htmx:beforeRequest", () => (settled = position()));
document.addEventListener("htmx:afterSwap", () => settled >= 0 && focusAt(settled));
