// A button with data-copy copies the text of the snippet that holds it.

document.addEventListener("click", async (event) => {
  const button = event.target.closest("[data-copy]");
  if (!button) return;
  const text = button.closest(".snippet").querySelector("pre");
  if (!(await copy(text))) return;
  const label = button.querySelector("[aria-live]");
  label.dataset.idle ??= label.textContent;
  label.textContent = button.dataset.copy;
  setTimeout(() => (label.textContent = label.dataset.idle), 2000);
});

async function copy(element) {
  try {
    await navigator.clipboard.writeText(element.textContent);
    return true;
  } catch {
    // Plain HTTP has no clipboard API. If this fails too, the text is at least left selected.
    getSelection().selectAllChildren(element);
    return document.execCommand("copy");
  }
}
