// The page with a form. It works without this script, which only spares the
// person reloads: the server still draws, reads and judges everything.
import { checkFields, stopAtUnreadable } from "./check.js";
import { loadDraft, localizeTimes, sweepDrafts } from "./device.js";
import { bodyOf, dropDraft, exchange, focusOn, form, inTurn, keepDraft, main, redraw, retry, uploads } from "./server.js";

/** @typedef {{start: () => void, refresh?: () => void}} Widget */

/** @type {Map<string, Promise<Widget>>} */
const widgets = new Map();

/** Loads the script of each widget that the page has, and lets it catch up with the fields. */
function refreshWidgets() {
  const names = [...form.querySelectorAll("[data-widget]")].map((element) => element.getAttribute("data-widget") ?? "");
  for (const name of new Set(names)) {
    const widget = widgets.get(name) ?? import(`./${name}.js`).then((/** @type {Widget} */ loaded) => {
      loaded.start();
      document.documentElement.classList.add(`has-${name}`);
      return loaded;
    });
    widgets.set(name, widget);
    void widget.then((loaded) => loaded.refresh?.());
  }
}

/**
 * @param {HTMLFormElement} source
 * @param {HTMLElement | null} button
 */
async function send(source, button) {
  if (main.ariaBusy || (source === form && stopAtUnreadable())) return;
  main.ariaBusy = "true";
  const revision = bodyOf(source).get("revision"); // the one that they saw, whatever is drawn while this waits
  // A file that fails has said so, and the answer must not leave without it.
  if (source !== form || (await Promise.all(uploads)).every(Boolean)) {
    await inTurn(async () => {
      const body = bodyOf(source);
      if (button instanceof HTMLButtonElement && button.name) body.set(button.name, button.value);
      if (revision) body.set("revision", revision);
      await exchange(body, () => void send(source, button));
    });
  }
  main.ariaBusy = null;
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

/**
 * Only the browser's own post carries files, where their script has failed to load.
 * @param {HTMLFormElement} source
 */
function isLeftToBrowser(source) {
  const holdsFile = [...new FormData(source).values()].some((value) => value instanceof File && value.name !== "");
  return source.hasAttribute("data-native") || (holdsFile && !document.documentElement.classList.contains("has-upload"));
}

/** @param {boolean} shown */
function showRestored(shown) {
  document.getElementById("restored")?.toggleAttribute("hidden", !shown);
}

function startAgain() {
  dropDraft();
  form.reset();
  showRestored(false);
  main.querySelector("#alerts")?.replaceChildren();
  void redraw("start").then(() => focusOn("fields"));
}

/** @param {HTMLInputElement} input */
function switchSign(input) {
  input.value = input.value.startsWith("-") ? input.value.slice(1) : `-${input.value}`;
  input.dispatchEvent(new Event("input", { bubbles: true }));
  input.focus();
}

/** Tells the server the device's zone, and brings back what was typed before. */
function resume() {
  const zone = /** @type {HTMLInputElement | HTMLSelectElement} */ (document.getElementById("zone"));
  const unknown = !zone.hasAttribute("data-known");
  const own = Intl.DateTimeFormat().resolvedOptions().timeZone;
  if (unknown && zone instanceof HTMLInputElement) zone.value = own;
  const draft = loadDraft();
  if (!form.hasAttribute("data-fresh") || (!draft && !(unknown && zone instanceof HTMLSelectElement))) return;
  const body = draft ?? bodyOf(form); // on a slow line, they may have begun before this script came
  if (!draft) body.set("zone", own);
  body.set("do", "redraw");
  const restore = () => void inTurn(async () => {
    if (await exchange(body, restore)) showRestored(draft !== undefined);
  });
  restore();
}

main.addEventListener("submit", (event) => {
  const button = event.submitter;
  if (!(event.target instanceof HTMLFormElement) || isLeftToBrowser(event.target)) return;
  event.preventDefault();
  if (button instanceof HTMLButtonElement && button.name === "do") void press(button);
  else void send(event.target, button);
});
main.addEventListener("click", (event) => {
  const target = event.target instanceof Element ? event.target.closest("button, .summary a") : null;
  if (target?.hasAttribute("data-start")) startAgain();
  if (target?.hasAttribute("data-retry")) retry();
  const signed = document.getElementById(target?.getAttribute("data-sign") ?? "");
  if (signed instanceof HTMLInputElement) switchSign(signed);
  if (target instanceof HTMLAnchorElement) {
    event.preventDefault();
    focusOn(target.hash.slice(1));
  }
});
for (const type of ["input", "change"]) form.addEventListener(type, keepDraft);
form.addEventListener("drawn", refreshWidgets);

localizeTimes();
sweepDrafts();
checkFields();
refreshWidgets();
resume();
