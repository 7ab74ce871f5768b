// The page with a form. It works without this script, which only spares the
// person reloads: the server still draws, reads and judges everything.
import { checkFields, stopAtUnreadable } from "./check.js";
import { hasStorage, leftover, localizeTimes, main, spare, stored, sweepDrafts } from "./device.js";
import { adopt, adoptions, bringBack, catchUp, controls, currentBody, form, isUndrawn, keepDraft, pageBody, showNote } from "./draft.js";
import { isControl, isEdited, isTyped } from "./morph.js";
import { exchange, focusOn, inTurn, redraw, redrawing, retry, waits } from "./server.js";

/** @typedef {{start: () => void, refresh?: () => void}} Widget */

/** @type {Map<string, Promise<Widget>>} */
const widgets = new Map();
const fields = /** @type {HTMLElement} */ (document.getElementById("fields"));
let sending = false;
let restored = 0;

/** Loads the script of each widget that the page has, and lets it catch up with the fields. */
function refreshWidgets() {
  for (const element of main.querySelectorAll("[data-widget]")) {
    const name = element.getAttribute("data-widget") ?? "";
    if (widgets.has(name)) continue;
    widgets.set(name, import(`./${name}.js`).then((/** @type {Widget} */ loaded) => {
      loaded.start();
      document.documentElement.classList.add(`has-${name}`);
      return loaded;
    }));
  }
  for (const widget of widgets.values()) void widget.then((loaded) => loaded.refresh?.());
}

/**
 * Sends, declines or saves.
 * @param {HTMLButtonElement | null} button
 */
async function send(button) {
  const declines = button?.name === "decision";
  if (sending || (!declines && stopAtUnreadable())) return;
  sending = true;
  document.body.setAttribute("aria-busy", "true");
  keepDraft(); // with the nonce, by which a page that is opened again learns whether this arrived
  const again = () => void send(button);
  const revision = currentBody().get("revision"), focused = document.activeElement;
  if ((await isAllShown(again)) && (declines || (await isAllThere()))) {
    fields.inert = true;
    await inTurn(async () => {
      if (isUndrawn() || currentBody().get("revision") !== revision) return; // nothing is sent that they have not seen
      fields.inert = true; // a reply may have undone it
      await exchange(() => {
        const body = currentBody();
        if (button?.name) body.set(button.name, button.value);
        return body;
      }, again);
    });
    fields.inert = false;
    if (document.activeElement === document.body && focused instanceof HTMLElement) focused.focus();
  }
  document.body.removeAttribute("aria-busy");
  sending = false;
}

/**
 * Has a draft drawn that is not yet, and resolves to whether the person had all of it before them.
 * @param {() => void} again
 */
async function isAllShown(again) {
  if (!isUndrawn()) return true;
  const before = fields.textContent, complete = !form.querySelector("[inert]");
  await inTurn(async () => isUndrawn() && exchange(() => redrawing("redraw"), again));
  return complete && fields.textContent === before;
}

/** Resolves to whether every file has arrived, even one that is chosen meanwhile. */
async function isAllThere() {
  for (const wait of waits) {
    if (!(await wait())) return false;
  }
  return true;
}

/** @param {HTMLButtonElement} button */
async function press(button) {
  const around = button.closest(".row-buttons")?.parentElement?.parentElement;
  keepDraft();
  await redraw(button.value);
  // The button went with its row, or its row cannot move further that way.
  if (!button.isConnected && document.activeElement === document.body) {
    const opposite = button.value.replace(/^(up|down)/, (way) => (way === "up" ? "down" : "up"));
    const next = document.getElementById(opposite) ?? around?.querySelector(":scope > .add") ?? around;
    /** @type {HTMLElement | null | undefined} */ (next)?.focus({ preventScroll: true });
  }
}

/** @param {SubmitEvent} event */
function submit(event) {
  const button = /** @type {HTMLButtonElement | null} */ (event.submitter);
  // Only the browser's own post carries files, where their script has failed to load.
  const holdsFile = [...form.querySelectorAll("input")].some(({ files }) => files?.length);
  if (holdsFile && !isUndrawn() && !document.documentElement.classList.contains("has-upload")) return;
  event.preventDefault();
  if (button?.name === "do" && button.value !== "save") void press(button);
  else void send(button);
}

/** @param {Event} event */
function click(event) {
  const target = event.target instanceof Element ? event.target.closest("button, .summary a") : null;
  if (target?.hasAttribute("data-start")) void redraw("start").then((drawn) => drawn && focusOn("cleared"));
  if (target?.hasAttribute("data-retry")) retry();
  if (target?.hasAttribute("data-spare")) {
    bringBack();
    restore();
  }
  const signed = document.getElementById(target?.getAttribute("data-sign") ?? "");
  if (signed instanceof HTMLInputElement) switchSign(signed);
  if (target instanceof HTMLAnchorElement) {
    event.preventDefault();
    focusOn(target.hash.slice(1));
  }
}

/** @param {HTMLInputElement} input */
function switchSign(input) {
  input.value = input.value.startsWith("-") ? input.value.slice(1) : `-${input.value}`;
  input.dispatchEvent(new Event("input", { bubbles: true }));
  input.focus();
}

/** Has the server draw the draft that the page has taken up, once. */
function restore() {
  catchUp();
  if (isUndrawn() && restored !== adoptions) void redraw("redraw");
  restored = adoptions;
}

/** Tells the server the device's zone, and brings back what was typed before. */
function resume() {
  const zone = /** @type {HTMLInputElement | HTMLSelectElement} */ (document.getElementById("zone"));
  const own = zone.hasAttribute("data-known") ? "" : Intl.DateTimeFormat().resolvedOptions().timeZone;
  if (own && zone instanceof HTMLInputElement) zone.value = own;
  const typed = controls().filter(isEdited); // on a slow line, they may have begun before this script came
  const fresh = form.hasAttribute("data-fresh"), draft = stored.load();
  // A page that was posted, or saved on another device since, is not older than the draft.
  const resumes = fresh && draft && (new URLSearchParams(draft.body).get("saved") ?? "") === pageBody().get("saved");
  if (resumes) adopt(draft, typed);
  else if (draft) spare.save(draft);
  showNote(resumes ? "restoring" : "");
  if (typed.length > 0) keepDraft();
  restore();
  if (!resumes && fresh && own && zone instanceof HTMLSelectElement) drawInZone(own);
}

/** @param {string} zone which the list may know by another name */
function drawInZone(zone) {
  void inTurn(() => exchange(() => {
    const body = redrawing("redraw");
    body.set("zone", zone);
    return body;
  }, () => drawInZone(zone)));
}

function start() {
  document.documentElement.classList.add("has-form");
  form.addEventListener("submit", submit);
  main.addEventListener("click", click);
  form.addEventListener("input", ({ target }) => keepDraft(target instanceof Node && isControl(target) ? target : undefined));
  // A text's change is old news, and may come when they are already in another tab.
  form.addEventListener("change", ({ target }) => target instanceof Node && isControl(target) && !isTyped(target) && keepDraft(target));
  // A tab that was asleep has missed the storage events, so it also looks before each touch.
  addEventListener("storage", () => catchUp());
  for (const type of ["pageshow", "focus", "pointerdown", "beforeinput"]) addEventListener(type, restore, true);
  form.addEventListener("drawn", refreshWidgets);
  checkFields();
  refreshWidgets();
  resume();
}

/** Going back, the browser fills in what this page once held, which would pass for newer than the draft. */
function startOnceRefilled() {
  addEventListener("pageshow", () => setTimeout(() => {
    if (hasStorage()) form.reset();
    start();
  }), { once: true });
}

/** An empty form would invite a second answer, so it is not shown even if the receipt cannot be. */
async function showReceipt() {
  form.hidden = true;
  const shown = await import("./leftover.js").then(({ showLeftover }) => showLeftover(form.action)).catch(() => false);
  const note = document.getElementById("no-receipt");
  note?.toggleAttribute("hidden", shown);
  note?.querySelector("button")?.addEventListener("click", () => location.reload());
}

const [arrival] = /** @type {PerformanceNavigationTiming[]} */ (performance.getEntriesByType("navigation"));

localizeTimes();
sweepDrafts();
if (!("inert" in main && "SubmitEvent" in window && "AbortController" in window)) document.documentElement.classList.add("lacks-form");
else if (location.search === "?sent" && leftover.load()) void showReceipt();
else if (arrival?.type === "back_forward" && form.hasAttribute("data-fresh")) startOnceRefilled();
else start();
