// Keeps the list of problems in step with the messages beside the fields.
import { form } from "./draft.js";
import { stillness } from "./server.js";

export function refresh() {
  const summary = document.getElementById("summary");
  if (!summary) return;
  let count = 0;
  for (const link of summary.querySelectorAll("a")) {
    const message = document.getElementById(`${link.hash.slice(1)}--error`)?.textContent;
    const words = link.querySelector("span");
    link.parentElement?.toggleAttribute("hidden", !message);
    if (message) count++;
    if (message && words && words.textContent !== message) words.textContent = message;
  }
  /** @type {string[]} */
  const headings = JSON.parse(summary.dataset.headings ?? "[]");
  const heading = summary.querySelector("h2"), counted = headings[count - 1];
  if (heading && counted && heading.textContent !== counted) heading.textContent = counted; // an alert is read out at each change
  summary.hidden = count === 0;
  if (count === 0) document.title = summary.dataset.title ?? "";
}

export function start() {
  // Not at each keystroke, which would move the field under the person's hands.
  for (const type of ["change", "focusout"]) form.addEventListener(type, () => void stillness().then(() => setTimeout(refresh)));
}
