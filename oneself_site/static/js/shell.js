// Keyboard shortcuts, menus that close, dropping drafts on sign-out, and a notice when a background request fails.

const closeMenus = (kept) => {
  for (const menu of document.querySelectorAll(".menu[open]")) menu.open = menu.contains(kept);
};

document.addEventListener("click", ({ target }) => closeMenus(target));

document.querySelector(".sidebar-foot form")?.addEventListener("submit", () => sessionStorage.clear());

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

// A background request that meets an ended session must not put the sign-in page inside this one.
document.addEventListener("htmx:beforeSwap", ({ detail }) => {
  if (!new URL(detail.xhr.responseURL).pathname.startsWith("/accounts/")) return;
  detail.shouldSwap = false;
  detail.isError = true;
});
document.addEventListener("htmx:afterSwap", ({ target }) => {
  if (target.id === "content") document.body.classList.add("swapped");
});

document.addEventListener("htmx:afterRequest", ({ detail }) => {
  document.getElementById("request-failed").hidden = !detail.failed;
});
document.addEventListener("htmx:sendError", () => {
  document.getElementById("request-failed").hidden = false;
});
