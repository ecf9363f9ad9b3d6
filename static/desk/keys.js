// Shortcuts. A control names its own keys in data-key, and the list is in desk_help.html.

import { recall, remember } from "../reader/memory.js";

const TEXT_BOX = "textarea, input:not([type=radio], [type=checkbox])";
const help = document.querySelector("#desk-help");
// Speech input types single keys by accident, so they can be switched off.
const singleKeys = help.querySelector("#single-keys");

singleKeys.checked = recall("single-keys") ?? true;
singleKeys.addEventListener("change", () => remember("single-keys", singleKeys.checked));

document.addEventListener("click", ({ target }) => {
  if (target.closest("[data-opens=desk-help]")) help.showModal();
  if (target.closest("[data-closes]")) help.close();
});

document.addEventListener("keydown", (event) => {
  if (help.open || event.isComposing || event.defaultPrevented) return;
  // AltGr, which some keyboards need for [ and ], is reported as Ctrl and Alt together.
  const command = event.metaKey || (event.ctrlKey && !event.altKey);
  if (event.key === "Enter" && command) save(event);
  else if (event.key === "Escape") document.querySelector("document-reader").focusDocument();
  else if (singleKeys.checked && !command && !event.target.matches(TEXT_BOX)) press(event);
});

function save(event) {
  event.preventDefault();
  if (!event.repeat) (event.target.form ?? document.querySelector("#answer")).requestSubmit();
}

function press(event) {
  if (event.altKey && !event.ctrlKey && /^\w$/.test(event.key)) return; // The browser's own menus and tabs.
  const controls = [...document.querySelectorAll(".desk [data-key]")];
  const control = controls.find(({ dataset }) => dataset.key.split(" ").includes(event.key.toLowerCase()));
  if (!control) return;
  event.preventDefault();
  if (control.matches("button, a, [type=radio]")) return control.click();
  control.focus();
  if (control.matches("input")) control.select();
}
