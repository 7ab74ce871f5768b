// Checks a field when the person leaves it.
import { form } from "./draft.js";
import { isControl, isTickable, isTyped } from "./morph.js";
import { redraw, stillness } from "./server.js";

/** @typedef {import("./morph.js").Control} Control */

/** The controls that were typed in since they were last checked. */
const changed = new WeakSet();
/**
 * What the browser found wrong. The server cannot see it, so a redrawing would wipe it.
 * @type {Map<Control, string>}
 */
const found = new Map();

/**
 * Shows a message beside a field, or clears it.
 * @param {Control} control
 * @param {string} message
 */
export function showError(control, message) {
  const error = control.closest(".field")?.querySelector(".error");
  if (error && error.textContent !== message) error.textContent = message;
  control.setAttribute("aria-invalid", String(message !== ""));
  if (message) found.set(control, message);
  else found.delete(control);
}

/**
 * Only these two faults are sure to be refused. An odd-looking address or number may be one that the server can read.
 * @param {Control} control
 */
function faultOf({ validity, dataset }) {
  return validity.badInput ? dataset.invalid : validity.valueMissing ? dataset.missing : undefined;
}

/** @param {Control} control */
async function check(control) {
  await stillness();
  if (control === document.activeElement) return; // they are back, or only left the window
  const typed = changed.delete(control);
  const fault = faultOf(control);
  if (fault) showError(control, fault);
  if (typed && control.hasAttribute("data-reshapes")) await redraw("redraw", control.id);
  else if (document.body.hasAttribute("aria-busy")) return; // they left it for Send, which checks all
  else if (typed && !fault && control.value !== "") await redraw("check", control.id);
}

/** Puts right the messages that a redrawing could not know of. */
function showFound() {
  for (const [control, message] of found) {
    if (control.isConnected && faultOf(control)) showError(control, message);
    else found.delete(control);
  }
  const active = document.activeElement;
  if (active && isControl(active) && changed.has(active) && isTyped(active)) showError(active, "");
}

/**
 * Half a date is posted as no date, so the server cannot see that it is wrong.
 * @returns {boolean} whether there is such a control, which now has the focus
 */
export function stopAtUnreadable() {
  const control = [...form.elements].filter(isControl).find((c) => c.validity.badInput);
  if (control) {
    changed.delete(control);
    showError(control, faultOf(control) ?? "");
    control.focus();
  }
  return control !== undefined;
}

/**
 * @param {string} type
 * @param {(control: Control) => void} listener
 */
function onControl(type, listener) {
  form.addEventListener(type, ({ target }) => target instanceof Element && isControl(target) && listener(target));
}

export function checkFields() {
  onControl("input", (control) => {
    changed.add(control);
    showError(control, "");
  });
  onControl("change", (control) => {
    const picked = isTickable(control) || control instanceof HTMLSelectElement;
    const mayMendGroup = form.querySelector(".group > .error:not(:empty), .bare > .error:not(:empty)");
    if (picked && (control.hasAttribute("data-reshapes") || mayMendGroup)) void redraw("redraw");
  });
  onControl("focusout", (control) => isTyped(control) && void check(control));
  // Sending checks the control that has the focus too, so what comes back about it must stay.
  form.addEventListener("submit", () => changed.delete(document.activeElement ?? form));
  form.addEventListener("drawn", showFound);
  form.addEventListener("reset", () => {
    found.clear();
    for (const error of form.querySelectorAll(".error")) error.replaceChildren();
  });
}
