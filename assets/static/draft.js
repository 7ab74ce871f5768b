// Keeps what the form holds on the device. All tabs of a link share one draft,
// and a tab takes up what another has written before it writes over that.
import { main, savedAddress, spare, stored } from "./device.js";
import { isControl, isTickable, isTyped } from "./morph.js";

/** @typedef {import("./device.js").Draft} Draft */
/** @typedef {import("./morph.js").Control} Control */

export const form = /** @type {HTMLFormElement} */ (document.getElementById("answer"));

/** The stored draft's body as this tab last saw it. */
let known = stored.load()?.body;
/**
 * A draft that the server has yet to draw, with what has been typed since. Until then it stands in for the page, which may lack its rows.
 * @type {{body: URLSearchParams, names: string[]} | undefined}
 */
let undrawn;
let drafting = false;
/** Only the tab in which something was last entered writes. Another's view of the storage may lag by a keystroke. */
let writing = false;
/** Counts the drafts that the page has taken up. */
export let adoptions = 0;

export const isUndrawn = () => undrawn !== undefined;

export function controls() {
  return [...form.elements].filter(isControl).filter(({ name, type }) => name && type !== "hidden");
}

export function pageBody() {
  const body = new URLSearchParams();
  for (const [name, value] of new FormData(form)) {
    if (typeof value === "string") body.append(name, value);
  }
  return body;
}

/** Returns all that the person has entered. A file that has not arrived is marked so, or it could go missing unnoticed. */
export function currentBody() {
  const body = new URLSearchParams(undrawn?.body ?? pageBody());
  for (const { id, files } of form.querySelectorAll("input")) {
    if (files?.length) body.set(id, `!failed:${[...files].map(({ name }) => name).join(", ")}`);
  }
  return body;
}

/** @returns {Draft} */
function snapshot() {
  const body = currentBody();
  body.delete("solution"); // each page solves its own
  const names = undrawn?.names ?? [...new Set(controls().map(({ name }) => name))];
  return { body: body.toString(), names, expires: Number(form.dataset.expires), probe: form.dataset.probe };
}

/**
 * Keeps what is on the page as the draft, from now on.
 * @param {Control} [edited]
 */
export function keepDraft(edited) {
  if (!form.isConnected) return;
  catchUp(edited ? [edited] : []);
  if (edited) overlay(edited);
  drafting = writing = true;
  const kept = stored.save(snapshot());
  document.getElementById("unkept")?.toggleAttribute("hidden", kept);
  known = stored.load()?.body;
}

export function dropDraft() {
  drafting = writing = false;
  known = undefined;
  stored.clear();
}

/**
 * Leaves the draft to the server, which has saved it. A link that is one person's own goes on leading there.
 * @param {string} address
 */
export function handOver(address) {
  if (document.getElementById("saved-earlier")) savedAddress.save({ ...snapshot(), body: address, names: [] });
  dropDraft();
}

/** Notes that the server has drawn all that was entered. */
export function markDrawn() {
  undrawn = undefined;
  if (writing) keepDraft();
  if (main.querySelector("#restoring:not([hidden])")) showNote("restored");
}

/** @param {Control[]} typed */
export function catchUp(typed = []) {
  const draft = stored.load();
  if (!draft) known = undefined;
  if (!draft || draft.body === known || !form.isConnected) return;
  if (drafting && known === undefined) { // the other tab has started again, and this one has the only copy
    spare.save(snapshot());
    showNote("");
  }
  adopt(draft, typed);
}

/**
 * Shows as much of a draft as the page has controls for. The other fields wait for the server.
 * @param {Draft} draft
 * @param {Control[]} typed what the person has changed without having seen the draft
 */
export function adopt({ body, names = [] }, typed = []) {
  const entered = new URLSearchParams(body);
  const sameForm = entered.get("revision") === pageBody().get("revision");
  undrawn = { body: entered, names };
  known = stored.load()?.body;
  drafting = true;
  writing = false;
  adoptions++;
  for (const control of controls()) {
    const inDraft = sameForm && names.includes(control.name);
    control.closest(".field")?.toggleAttribute("inert", !inDraft);
    if (typed.includes(control)) {
      putAside(control, inDraft ? entered.get(control.name) : control.value);
      if (inDraft) overlay(control);
    } else if (inDraft && control.type !== "file" && !typed.some(({ name, type }) => name === control.name && type === "radio")) {
      if (isTickable(control)) control.checked = entered.getAll(control.name).includes(control.value);
      else if (control.value !== entered.get(control.name)) control.value = entered.get(control.name) ?? "";
    }
  }
  form.dispatchEvent(new Event("drawn"));
}

/**
 * Of two texts for one field, has the server show the one that gives way, to be copied.
 * @param {Control} control
 * @param {string | null} text
 */
function putAside(control, text) {
  const isStillThere = !control.closest("[inert]") && control.value.includes(text ?? "");
  if (text && isTyped(control) && !isStillThere) undrawn?.body.append("aside", `${control.labels?.[0]?.firstChild?.textContent?.trim() ?? ""}\n${text}`);
}

/** @param {Control} control */
function overlay({ name }) {
  undrawn?.body.delete(name);
  for (const value of undrawn ? pageBody().getAll(name) : []) undrawn?.body.append(name, value);
}

/** Drops the draft, but for a copy that can be brought back. */
export function putAway() {
  spare.save(snapshot());
  dropDraft();
  showNote("cleared");
}

/** Exchanges what the page holds for what was put away. */
export function bringBack() {
  const other = spare.load();
  if (!other) return;
  if (drafting) spare.save(snapshot());
  else spare.clear();
  adopt(other);
  keepDraft();
  showNote("restoring");
}

/** @param {"" | "restoring" | "restored" | "cleared"} shown */
export function showNote(shown) {
  const address = savedAddress.load()?.body;
  const ids = [shown, shown !== "cleared" && spare.load() && "spare", address && "saved-earlier"];
  for (const note of main.querySelectorAll("#draft-notes > p")) note.toggleAttribute("hidden", !ids.includes(note.id));
  if (address) main.querySelector("#saved-earlier a")?.setAttribute("href", address);
}
