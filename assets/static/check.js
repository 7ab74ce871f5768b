// Checks a field when the person leaves it.
import { isControl, isTickable } from "./morph.js";
import { form, redraw, stillness } from "./server.js";

/** The controls that were typed in since they were last checked. */
const changed = new WeakSet();

/**
 * Shows a message beside a field, or clears it.
 * @param {Element} control
 * @param {string} message
 */
export function showError(control, message) {
  const error = control.closest(".field")?.querySelector(".error");
  if (error) error.textContent = message;
  if (message) control.setAttribute("aria-invalid", "true");
  else control.removeAttribute("aria-invalid");
}

/** @param {import("./morph.js").Control} control */
async function check(control) {
  await stillness();
  const { badInput, valueMissing } = control.validity;
  // Only these two are sure to be refused. An odd-looking address or number may be one that the server can read.
  const message = badInput ? control.dataset.invalid : valueMissing ? control.dataset.missing : undefined;
  if (message) showError(control, message);
  if (control.hasAttribute("data-reshapes")) await redraw("redraw", control.id);
  else if (!message && control.value !== "") await redraw("check", control.id);
}

/**
 * Half a date is posted as no date, so the server cannot see that it is wrong.
 * @returns {boolean} whether there is such a control, which now has the focus
 */
export function stopAtUnreadable() {
  const control = [...form.elements].filter(isControl).find((c) => c.validity.badInput);
  if (control) {
    showError(control, control.dataset.invalid ?? "");
    control.focus();
  }
  return control !== undefined;
}

export function checkFields() {
  form.addEventListener("input", ({ target }) => {
    if (!(target instanceof Element && isControl(target)) || target.type === "file") return;
    changed.add(target);
    showError(target, "");
  });
  form.addEventListener("change", ({ target }) => {
    if (!(target instanceof Element && isControl(target))) return;
    const picked = isTickable(target) || target instanceof HTMLSelectElement;
    if (picked && (target.hasAttribute("data-reshapes") || form.querySelector(".group > .error:not(:empty), .bare > .error"))) void redraw("redraw");
  });
  form.addEventListener("focusout", ({ target }) => {
    if (!(target instanceof HTMLInputElement || target instanceof HTMLTextAreaElement) || !target.id || isTickable(target)) return;
    if (changed.delete(target) || target.validity.badInput || (target.validity.valueMissing && document.hasFocus())) void check(target);
  });
}
