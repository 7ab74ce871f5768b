// A long list that is searched by typing: an ARIA combobox in front of the select that is posted.
import { form } from "./server.js";
import { all, enter, on } from "./widget.js";

/** @param {HTMLElement} widget */
function partsOf(widget) {
  return {
    box: /** @type {HTMLInputElement} */ (widget.querySelector("input")),
    list: /** @type {HTMLUListElement} */ (widget.querySelector("ul")),
    select: /** @type {HTMLSelectElement} */ (widget.nextElementSibling),
  };
}

/** @param {string} text */
function fold(text) {
  return text.normalize("NFKD").replace(/\p{M}/gu, "").toLowerCase().trim();
}

/** @param {HTMLSelectElement} select */
function chosenText(select) {
  return select.value ? (select.selectedOptions[0]?.text ?? "") : "";
}

/**
 * Returns 0 for the best kind of match, and -1 for none. A code such as DE matches too.
 * @param {HTMLOptionElement} option
 * @param {string} wanted
 */
function rankOf(option, wanted) {
  const text = fold(option.text);
  return [text === wanted, fold(option.value) === wanted, text.startsWith(wanted), text.includes(wanted)].indexOf(true);
}

/**
 * @param {HTMLElement} widget
 * @param {string} query
 */
function open(widget, query) {
  const { box, list, select } = partsOf(widget);
  const wanted = fold(query);
  const matches = [...select.options]
    .map((option) => ({ option, rank: rankOf(option, wanted) }))
    .filter(({ option, rank }) => option.value && rank >= 0)
    .sort((a, b) => a.rank - b.rank)
    .map(({ option }) => option);
  list.replaceChildren(...matches.map((option) => {
    const item = Object.assign(document.createElement("li"), { id: `${list.id}-${option.index}`, role: "option", dir: "auto", textContent: option.text });
    item.dataset.value = option.value;
    return item;
  }));
  list.hidden = false;
  box.ariaExpanded = "true";
  // An emptied box highlights nothing, so that leaving it clears the choice.
  highlight(widget, list.children[wanted ? 0 : matches.findIndex((option) => box.value && option.selected)]);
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
  box.ariaExpanded = "false";
  box.removeAttribute("aria-activedescendant");
  list.hidden = true;
}

/**
 * Closes the list as the person leaves it: with what is highlighted, else with nothing if they emptied the box.
 * @param {HTMLElement} widget
 */
function leave(widget) {
  close(widget, highlighted(widget)?.getAttribute("data-value") ?? (partsOf(widget).box.value ? null : ""));
}

/** @param {HTMLElement} widget */
function highlighted(widget) {
  const { list } = partsOf(widget);
  return list.hidden ? null : list.querySelector("[aria-selected]");
}

export function refresh() {
  for (const { box, list, select } of all("search").map(partsOf)) {
    if (list.hidden) box.value = chosenText(select);
    box.ariaRequired = String(select.required);
    box.ariaInvalid = select.ariaInvalid;
    box.autocomplete = select.autocomplete === "country" ? "country-name" : "off";
  }
}

export function start() {
  on("search", "input", (widget) => {
    const { box } = partsOf(widget);
    open(widget, box.value);
    if (document.activeElement !== box) leave(widget); // the browser filled it in
  });
  on("search", "mousedown", (_, target, event) => target.closest("ul") && event.preventDefault()); // the box keeps the focus
  on("search", "click", (widget, target) => {
    if (target.matches("li")) close(widget, target.dataset.value);
    if (target instanceof HTMLInputElement && partsOf(widget).list.hidden) {
      target.select();
      open(widget, "");
    }
  });
  on("search", "focusout", leave);
  on("search", "keydown", (widget, _, event) => {
    const { list } = partsOf(widget);
    const item = highlighted(widget);
    if (event.isComposing || (list.hidden && event.key !== "ArrowDown")) return;
    if (list.hidden) open(widget, "");
    else if (event.key === "ArrowDown") highlight(widget, item?.nextElementSibling ?? list.firstElementChild);
    else if (event.key === "ArrowUp") highlight(widget, item?.previousElementSibling ?? list.lastElementChild);
    else if (event.key === "Enter") close(widget, item?.getAttribute("data-value"));
    else if (event.key === "Escape") close(widget);
    else return;
    event.preventDefault();
  });
  form.addEventListener("change", refresh);
  form.addEventListener("click", ({ target }) => { // the label is the hidden select's
    const label = target instanceof Element ? target.closest("label[for]") : null;
    /** @type {HTMLElement | null | undefined} */ (label?.parentElement?.querySelector("[role=combobox]"))?.focus();
  });
}
