// Keeps what is typed in a form[data-draft] until the server says that it is saved, so that a dropped
// connection, an expired session or a reload loses nothing. Session storage ends with the tab.

const FIELDS = ["title", "markdown", "hash"];
const form = document.querySelector("form[data-draft]");

if (document.querySelector(".draft-saved")) sessionStorage.removeItem(sessionStorage.getItem("draft-sent"));
if (form) watch(`draft:${form.dataset.draft}`, FIELDS.map((name) => form.elements[name]).filter(Boolean));

function watch(key, fields) {
  let unsaved = "unsaved" in form.dataset;
  const keep = () => {
    unsaved = true;
    try {
      sessionStorage.setItem(key, JSON.stringify(fields.map((field) => field.value)));
    } catch {
      // Storage is full. The question before leaving still guards the text.
    }
  };

  const kept = JSON.parse(sessionStorage.getItem(key));
  if (unsaved) {
    keep();
  } else if (kept?.some((value, at) => value !== fields[at].defaultValue)) {
    kept.forEach((value, at) => (fields[at].value = value));
    document.getElementById("draft-restored").hidden = false;
    unsaved = true;
    form.dispatchEvent(new Event("input"));
  }

  form.addEventListener("input", keep);
  form.addEventListener("submit", () => {
    unsaved = false;
    sessionStorage.setItem("draft-sent", key);
  });
  for (const link of document.querySelectorAll("[data-discard-draft]")) {
    link.addEventListener("click", () => {
      unsaved = false;
      sessionStorage.removeItem(key);
    });
  }
  addEventListener("beforeunload", (event) => unsaved && event.preventDefault());
}
