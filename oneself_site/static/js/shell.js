// Keyboard shortcuts, menus that close, and a notice when a background request fails.

const closeMenus = (kept) => {
  for (const menu of document.querySelectorAll(".menu[open]")) menu.open = menu.contains(kept);
};

document.addEventListener("click", ({ target }) => closeMenus(target));

document.addEventListener("keydown", (event) => {
  if (event.isComposing) return;
  const withModifier = event.ctrlKey || event.metaKey;
  const search = document.getElementById("site-search");
  if (event.key === "Escape") {
    event.target.closest(".menu")?.querySelector("summary").focus();
    closeMenus(null);
  } else if (event.key === "/" && search && !withModifier && !event.target.matches("input, textarea, select")) {
    event.preventDefault();
    search.select();
  } else if (event.key === "Enter" && withModifier && event.target.matches("textarea")) {
    event.target.form?.requestSubmit();
  }
});

document.addEventListener("htmx:afterRequest", ({ detail }) => {
  document.getElementById("request-failed").hidden = !detail.failed;
});
document.addEventListener("htmx:sendError", () => {
  document.getElementById("request-failed").hidden = false;
});
