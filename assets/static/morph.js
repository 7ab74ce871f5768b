// Makes the page match a newly drawn one while keeping the elements that it
// already has, and with them the focus, the caret and the scroll position.

/** @typedef {HTMLInputElement | HTMLSelectElement | HTMLTextAreaElement} Control */

/** @param {Node} node @returns {node is Control} */
export function isControl(node) {
  return ["INPUT", "SELECT", "TEXTAREA"].includes(node.nodeName);
}

/** @param {Control} control @returns {control is HTMLInputElement} */
export function isTickable(control) {
  return control.type === "radio" || control.type === "checkbox";
}

/** @param {Control} control */
export function isTyped(control) {
  return control.id !== "" && control.type !== "file" && !isTickable(control) && !(control instanceof HTMLSelectElement);
}

/**
 * Tells whether a control holds something other than what the server drew.
 * @param {Control} control
 */
export function isEdited(control) {
  if (control instanceof HTMLSelectElement) return control.selectedIndex !== Math.max(0, [...control.options].findIndex((o) => o.defaultSelected));
  return isTickable(control) ? control.checked !== control.defaultChecked : control.value !== control.defaultValue;
}

/** @param {Control} control */
function stateOf(control) {
  return isTickable(control) ? control.checked : control.value;
}

/**
 * Notes what each control holds now.
 * @param {Element} root
 * @returns {() => Set<Control>} the controls that have changed since
 */
export function watchControls(root) {
  const before = new Map([...root.querySelectorAll("*")].filter(isControl).map((c) => [c, stateOf(c)]));
  return () => new Set([...before].filter(([control, state]) => state !== stateOf(control)).map(([control]) => control));
}

/** @param {Node} node */
function keyOf(node) {
  if (!(node instanceof Element)) return node.nodeName;
  const control = node.matches("label") ? node.querySelector("[name]") : node;
  const value = control?.matches("option, [type=radio], [type=checkbox]") ? control.getAttribute("value") : "";
  return [node.nodeName, node.id, node.getAttribute("type"), control?.getAttribute("name"), value, node.getAttribute("data-widget")].join(" ");
}

/**
 * @param {Node} from
 * @param {Node} to
 * @param {Set<Control>} edited the controls whose content must stay
 */
export function morph(from, to, edited) {
  if (!(from instanceof Element && to instanceof Element)) {
    if (from.nodeValue !== to.nodeValue) from.nodeValue = to.nodeValue;
    return;
  }
  if (from.hasAttribute("data-keep") && to.hasAttribute("data-keep")) return;
  const state = isControl(from) && isControl(to) ? stateOf(edited.has(from) ? from : to) : undefined;
  for (const name of from.getAttributeNames()) {
    if (!to.hasAttribute(name) && name !== "open") from.removeAttribute(name); // what they unfolded stays so
  }
  for (const { name, value } of to.attributes) {
    if (from.getAttribute(name) !== value) from.setAttribute(name, value);
  }
  morphChildren(from, to, edited);
  if (isControl(from) && from.type !== "file" && stateOf(from) !== state) {
    if (isTickable(from)) from.checked = state === true;
    else from.value = String(state);
  }
}

/**
 * @param {Element} from
 * @param {Element} to
 * @param {Set<Control>} edited
 */
function morphChildren(from, to, edited) {
  /** @type {Map<string, ChildNode[]>} */
  const spare = new Map();
  for (const child of from.childNodes) {
    const key = keyOf(child);
    if (!spare.get(key)?.push(child)) spare.set(key, [child]);
  }
  const wanted = [...to.childNodes].map((child) => {
    const kept = spare.get(keyOf(child))?.shift();
    if (kept) morph(kept, child, edited);
    return kept ?? child;
  });
  for (const child of [...spare.values()].flat()) child.remove();
  // Moving an element blurs it, so the others are arranged around the one with the focus.
  const pivot = wanted.findIndex((child) => child.contains(document.activeElement));
  wanted.forEach((child, i) => {
    const place = from.childNodes[i] ?? null;
    if (place === child) return;
    if (i !== pivot) from.insertBefore(child, place);
    else while (from.childNodes[i] !== child) from.append(/** @type {ChildNode} */ (from.childNodes[i]));
  });
}
