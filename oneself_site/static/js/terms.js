// Keeps the presets and the table of rules in step. Without it, the server lays the table's changes over the preset.

const form = document.querySelector("[data-terms]");

function showTiers() {
  for (const rule of form.querySelectorAll(".rule")) {
    const [level, tier] = rule.querySelectorAll("select");
    tier.disabled = ["write", "publish"].includes(level.value);
    if (tier.disabled) tier.value = "private";
    rule.classList.toggle("closed", level.value === "none");
  }
}

function keepInStep({ target }) {
  if (target.dataset.values) {
    for (const [name, value] of Object.entries(JSON.parse(target.dataset.values))) form.elements[name].value = value;
  } else if (target.name === "preset") {
    form.querySelector("[data-rules]").open = true;
  } else if (target.closest(".rule, [data-preset-flags]")) {
    form.elements.preset.value = "custom";
  }
  showTiers();
}

function showRestoredChoices() {
  form.querySelector("[name=preset]:checked")?.dispatchEvent(new Event("change", { bubbles: true }));
}

if (form) {
  // In the capture phase, so that the preview's request, which starts as the event bubbles, sends the new values.
  form.addEventListener("change", keepInStep, { capture: true });
  // After Back or a reload, the browser restores the fields just before `pageshow`, and skips any that is disabled.
  addEventListener("pageshow", ({ persisted }) => {
    showTiers();
    if (persisted || performance.getEntriesByType("navigation")[0].type !== "navigate") showRestoredChoices();
  });
}
