// Shows how much of a long form is filled in.
import { form } from "./draft.js";
import { isControl, isTickable } from "./morph.js";
import { all } from "./widget.js";

/** @param {Element} field */
function isAnswered(field) {
  return [...field.querySelectorAll("[name]")].filter(isControl).some((c) => c.value !== "" && (!isTickable(c) || c.checked));
}

export function refresh() {
  const fields = [...form.querySelectorAll("#fields .field:not(.fixed)")];
  const done = fields.filter(isAnswered).length;
  for (const widget of all("progress")) {
    const text = widget.dataset.text?.replace("{done}", String(done)).replace("{total}", String(fields.length));
    widget.querySelector("progress")?.setAttribute("value", String(done / fields.length));
    widget.querySelector("span")?.replaceChildren(text ?? "");
  }
}

export function start() {
  form.addEventListener("input", refresh);
}
