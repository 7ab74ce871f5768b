// A long list that is searched by typing: an ARIA combobox in front of the select that is posted.
import { form } from "./draft.js";
import { indexNames, match } from "./match.js";
import { redraw } from "./server.js";
import { all, enter, on } from "./widget.js";

/** Marks the value of a text that has picked no option. The server keeps such a text, and asks about it. */
const UNMATCHED = "?";
/** The code of a key that an input method has taken. In Safari nothing else marks the Enter that ends a word. */
const COMPOSING = 229;

/**
 * The other names of countries and languages, by file. A file on its way is there, with none.
 * @type {Map<string, import("./match.js").Names | undefined>}
 */
const names = new Map([["", new Map()]]);

/** @param {HTMLElement} widget */
function partsOf(widget) {
  return {
    box: /** @type {HTMLInputElement} */ (widget.querySelector("input")),
    list: /** @type {HTMLUListElement} */ (widget.querySelector("ul")),
    select: /** @type {HTMLSelectElement} */ (widget.nextElementSibling),
  };
}

/** @param {HTMLSelectElement} select */
function chosenText(select) {
  return select.value ? (select.selectedOptions[0]?.text ?? "") : "";
}

/** @param {HTMLSelectElement} select */
function unmatchedText(select) {
  return select.value.startsWith(UNMATCHED) ? chosenText(select) : "";
}

/**
 * Fetches a list's other names, which are too many for the first load, and searches again with them.
 * @param {HTMLElement} widget
 */
async function loadNames(widget) {
  const file = widget.dataset.names ?? "";
  if (names.has(file)) return;
  names.set(file, undefined);
  try {
    const response = await fetch(new URL(file, import.meta.url));
    names.set(file, indexNames(await response.json()));
  } catch {
    names.delete(file); // the next focus tries again
    return;
  }
  for (const waiting of all("search").filter((other) => other.dataset.names === file)) {
    const { box, list, select } = partsOf(waiting);
    const typing = !list.hidden && !highlighted(waiting) && box.value !== chosenText(select);
    if (typing || unmatchedText(select)) search(waiting);
  }
}

/**
 * Searches for what the box holds. If the person is not in it, as when the browser has filled it in, that settles it.
 * @param {HTMLElement} widget
 */
function search(widget) {
  const { box } = partsOf(widget);
  open(widget, box.value);
  if (document.activeElement !== box) leave(widget);
}

/**
 * @param {HTMLElement} widget
 * @param {string} query
 */
function open(widget, query) {
  const { box, list, select } = partsOf(widget);
  const options = [...select.options].filter(({ value }) => value && !value.startsWith(UNMATCHED));
  const searching = query.trim() !== "";
  const { matches, clear } = searching ? match(options, query, names.get(widget.dataset.names ?? "")) : { matches: options, clear: false };
  list.replaceChildren(...matches.map((option) => {
    const item = Object.assign(document.createElement("li"), { id: `${list.id}-${option.index}`, dir: "auto", textContent: option.text });
    item.setAttribute("role", "option"); // Firefox 115 has no role or aria… properties
    item.dataset.value = option.value;
    return item;
  }));
  list.hidden = false;
  box.setAttribute("aria-expanded", "true");
  // What is highlighted is taken on leaving, so an unclear text and an emptied box highlight nothing.
  const held = matches.findIndex((option) => option.selected && option.text === box.value);
  highlight(widget, list.children[clear ? 0 : held]);
}

/**
 * @param {HTMLElement} widget
 * @param {Element | null | undefined} item
 */
function highlight(widget, item) {
  const { box, list } = partsOf(widget);
  list.querySelector("[aria-selected]")?.removeAttribute("aria-selected");
  box.setAttribute("aria-activedescendant", item?.id ?? "");
  item?.setAttribute("aria-selected", "true");
  item?.scrollIntoView({ block: "nearest" });
}

/**
 * Closes the list, taking a value if one is given.
 * @param {HTMLElement} widget
 * @param {string | null} [value]
 */
function close(widget, value) {
  const { box, list, select } = partsOf(widget);
  if (typeof value === "string" && value !== select.value) enter(select, value);
  box.value = chosenText(select);
  box.setAttribute("aria-expanded", "false");
  box.removeAttribute("aria-activedescendant");
  list.hidden = true;
}

/**
 * Closes the list as the person leaves it: with what is highlighted, else with the text as they typed it.
 * @param {HTMLElement} widget
 */
function leave(widget) {
  const { box, select } = partsOf(widget);
  const text = box.value.trim();
  const picked = highlighted(widget)?.getAttribute("data-value");
  if (picked || text === "") return close(widget, picked ?? "");
  if (text === chosenText(select)) return close(widget);
  select.add(new Option(text, UNMATCHED + text));
  close(widget, UNMATCHED + text);
  void redraw("check", select.id);
}

/** @param {HTMLElement} widget */
function highlighted(widget) {
  const { list } = partsOf(widget);
  return list.hidden ? null : list.querySelector("[aria-selected]");
}

export function refresh() {
  for (const { box, list, select } of all("search").map(partsOf)) {
    if (list.hidden) box.value = chosenText(select);
    box.setAttribute("aria-required", String(select.required));
    box.setAttribute("aria-invalid", select.getAttribute("aria-invalid") ?? "false");
    box.autocomplete = select.autocomplete === "country" ? "country-name" : "off";
  }
}

export function start() {
  for (const type of ["focusin", "input"]) form.addEventListener(type, () => all("search").forEach(loadNames));
  on("search", "input", search);
  on("search", "mousedown", (_, target, event) => target.closest("ul") && event.preventDefault()); // the box keeps the focus
  on("search", "click", (widget, target) => {
    if (target.matches("li")) close(widget, target.dataset.value);
    const { list, select } = partsOf(widget);
    if (target instanceof HTMLInputElement && list.hidden) {
      target.select();
      open(widget, unmatchedText(select));
    }
  });
  on("search", "focusout", leave);
  on("search", "keydown", (widget, _, event) => {
    const { box, list, select } = partsOf(widget);
    const item = highlighted(widget);
    const choosing = !item && box.value !== "" && list.childElementCount > 0; // the text is unclear, so the matches stay open
    const composing = event.isComposing || event.keyCode === COMPOSING;
    if (composing || (list.hidden && event.key !== "ArrowDown")) return;
    if (list.hidden) open(widget, unmatchedText(select));
    else if (event.key === "ArrowDown") highlight(widget, item?.nextElementSibling ?? list.firstElementChild);
    else if (event.key === "ArrowUp") highlight(widget, item?.previousElementSibling ?? list.lastElementChild);
    else if (event.key === "Enter" && !choosing) leave(widget);
    else if (event.key === "Escape") close(widget);
    else if (event.key !== "Enter") return;
    event.preventDefault();
  });
  form.addEventListener("change", refresh);
  form.addEventListener("click", ({ target }) => { // the label is the hidden select's
    const label = target instanceof Element ? target.closest("label[for]") : null;
    /** @type {HTMLElement | null | undefined} */ (label?.parentElement?.querySelector("[role=combobox]"))?.focus();
  });
}
