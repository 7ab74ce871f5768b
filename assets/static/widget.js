// What the widgets' scripts share.
import { form } from "./draft.js";

/**
 * Listens on every widget of a kind, drawn now or later.
 * @template {keyof HTMLElementEventMap} Type
 * @param {string} name
 * @param {Type} type
 * @param {(widget: HTMLElement, target: HTMLElement, event: HTMLElementEventMap[Type]) => void} listener
 */
export function on(name, type, listener) {
  form.addEventListener(type, (event) => {
    const target = /** @type {HTMLElement} */ (event.target);
    const widget = target.closest(`[data-widget=${name}]`);
    if (widget instanceof HTMLElement) listener(widget, target, event);
  });
}

/** @param {string} name */
export function all(name) {
  return /** @type {HTMLElement[]} */ ([...form.querySelectorAll(`[data-widget=${name}]`)]);
}

/** @param {Element} widget */
export function inputsOf(widget) {
  return [...widget.querySelectorAll("input")];
}

/**
 * Fills in a control as if the person had.
 * @param {HTMLInputElement | HTMLSelectElement} control
 * @param {string} value
 */
export function enter(control, value) {
  control.value = value;
  for (const type of ["input", "change"]) control.dispatchEvent(new Event(type, { bubbles: true }));
}

/**
 * Ties a picker, which always holds some value, to the text input after it, which may be empty and alone is posted.
 * @param {string} name
 */
export function pickerBesideText(name) {
  const refresh = () => {
    for (const [picker, text] of all(name).map(inputsOf)) {
      picker?.toggleAttribute("data-empty", !text?.value);
      if (picker) picker.value = text?.value || picker.defaultValue;
    }
  };
  const start = () => {
    /** @type {(widget: HTMLElement, target: HTMLElement) => void} */
    const copy = (widget, target) => {
      const [picker, text] = inputsOf(widget);
      if (target === picker && text) enter(text, picker.value);
      refresh();
    };
    on(name, "input", copy);
    // Tapping a slider where it already stands changes nothing, yet is an answer. A finger on its thumb brings no click.
    on(name, "pointerup", (widget, target) => target.matches("[type=range]") && copy(widget, target));
  };
  return { start, refresh };
}
