// Keeps what is typed in a form[data-draft] until the server says that it is saved, so that a dropped
// connection, an expired session or a reload loses nothing. Session storage ends with the tab.

const form = document.querySelector("form[data-draft]");

if (document.querySelector(".draft-saved")) sessionStorage.removeItem(sessionStorage.getItem("draft-sent"));
if (form) watch(`draft:${form.dataset.draft}`, [...form.elements].filter(isKept));

// Every field, since a text that comes back without its source would be saved in the wrong one.
function isKept(field) {
  return field.name && field.name !== "csrfmiddlewaretoken" && field.matches("input, select, textarea");
}

function shownAtFirst(field) {
  return field.defaultValue ?? (field.querySelector("[selected]") ?? field.options[0]).value;
}

function watch(key, fields) {
  let unsaved = "unsaved" in form.dataset;
  const keep = () => {
    unsaved = true;
    try {
      sessionStorage.setItem(key, JSON.stringify(Object.fromEntries(fields.map(({ name, value }) => [name, value]))));
    } catch {
      // Storage is full. The question before leaving still guards the text.
    }
  };

  const kept = JSON.parse(sessionStorage.getItem(key));
  if (unsaved) {
    keep();
  } else if (fields.some((field) => kept?.[field.name] !== undefined && kept[field.name] !== shownAtFirst(field))) {
    for (const field of fields) field.value = kept[field.name] ?? field.value;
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
