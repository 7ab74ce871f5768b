// The form's talk with the server, which alone knows the schema and the words.
import { leftover, localizeTimes, main, spare } from "./device.js";
import { adoptions, catchUp, currentBody, dropDraft, form, handOver, markDrawn, putAway } from "./draft.js";
import { morph, watchControls } from "./morph.js";

const PATIENCE_MS = 30_000;
const CONFLICT = 409;

/**
 * What sending waits for: files on their way, and the bot check. Each resolves to whether it succeeded.
 * @type {Set<() => Promise<boolean>>}
 */
export const waits = new Set();

/**
 * What was last started. Exchanges take turns, so that each posts the page that the one before left.
 * @type {Promise<unknown>}
 */
let turn = Promise.resolve();
/** The page must not shift between the press and the release of a tap. */
let released = Promise.resolve();
/** @type {(() => void) | undefined} */
let failed;

addEventListener("pointerdown", () => {
  released = new Promise((resolve) => {
    for (const type of ["click", "pointercancel"]) addEventListener(type, () => setTimeout(resolve), { once: true });
    setTimeout(resolve, 600);
  });
});

/** Resolves once no finger is on the page. */
export const stillness = () => released;

/**
 * Runs a task after those before it.
 * @template T
 * @param {() => Promise<T>} task
 */
export function inTurn(task) {
  const result = turn.then(task).catch((error) => console.error(error));
  turn = result;
  return result;
}

/**
 * Posts a body, and returns the page that comes back if it is one to show, or else what it says went wrong.
 * @param {URLSearchParams} body
 */
async function post(body) {
  const patience = new AbortController();
  const timer = setTimeout(() => patience.abort(), PATIENCE_MS);
  try {
    const response = await fetch(form.action, { method: "POST", body, signal: patience.signal });
    const page = new DOMParser().parseFromString(await response.text(), "text/html");
    // A proxy's error page names no draft, and neither does ours for a passing trouble.
    const drawn = page.querySelector("main[data-draft]:not([data-draft=''])");
    return drawn ? { response, drawn, title: page.title } : { trouble: page.querySelector("main[data-draft] h1")?.textContent };
  } catch {
    return {};
  } finally {
    clearTimeout(timer);
  }
}

/**
 * Shows or hides the offer to try again.
 * @param {(() => void) | undefined} again
 * @param {string} [trouble] the server's reason, if the post reached it
 */
function offerRetry(again, trouble) {
  const reason = /** @type {HTMLElement | null} */ (document.querySelector("#offline span"));
  reason?.replaceChildren(trouble ?? reason.dataset.dropped ?? "");
  reason?.parentElement?.toggleAttribute("hidden", !again);
  failed = again;
}

/** Repeats what the dropped connection stopped. */
export function retry() {
  failed?.();
}

/**
 * Posts the page, and shows the one that comes back.
 * @param {() => URLSearchParams} compose makes the post of what the page holds at that moment
 * @param {() => void} [again] offered to the person if the connection drops
 * @returns {Promise<boolean>} whether the form is still there, redrawn
 */
export async function exchange(compose, again) {
  if (!form.isConnected) return false; // the link ended while this waited for its turn
  catchUp();
  const body = compose(), action = body.get("do"), adoptedBefore = adoptions, edits = watchControls(main);
  const { response, drawn, title, trouble } = await post(body);
  if (again) offerRetry(drawn ? undefined : again, trouble);
  if (!drawn) return false;
  const ends = response.redirected || !drawn.querySelector("#answer");
  const updated = !ends && response.status === CONFLICT;
  // A check must not slip in an updated request under a person who is typing. Sending will tell them.
  if (updated && action === "check") return false;
  await released;
  catchUp();
  const edited = edits();
  // The reply knows nothing of what was entered meanwhile, here or in another tab, and may have no place for it.
  if (adoptions !== adoptedBefore || (edited.size > 0 && (ends || updated))) {
    return exchange(action ? compose : () => redrawing("redraw"), again);
  }
  if (response.redirected) return leave(response.url, action);
  if (action === "start" && !ends) {
    putAway();
    form.reset();
    edited.clear();
  }
  // What the last sending said stays until the next.
  const alerts = action && action !== "start" && !ends && !drawn.querySelector("#notice") && main.querySelector("#alerts");
  if (alerts) drawn.querySelector("#alerts")?.replaceWith(alerts.cloneNode(true));
  else document.title = title;
  morph(main, drawn, edited);
  localizeTimes();
  if (ends) return finish(body);
  markDrawn();
  form.dispatchEvent(new Event("drawn"));
  focusOn(form.dataset.focus);
  return true;
}

/**
 * Follows a redirect, which says that the server now holds what was entered.
 * @param {string} address
 * @param {string | null} action
 * @returns {Promise<boolean>} that never settles: the page is leaving, and takes no second tap
 */
function leave(address, action) {
  if (action === "save") handOver(address);
  else dropDraft();
  spare.clear();
  location.replace(address);
  return new Promise(() => {});
}

/**
 * Closes the draft of a form that has ended, and lets a reload show the same end.
 * @param {URLSearchParams} body
 */
function finish(body) {
  const receipt = new URLSearchParams([...body].filter(([name]) => name === "nonce" || name === "zone"));
  const sentTo = main.querySelector("[data-sent]")?.getAttribute("data-link");
  if (sentTo) history.replaceState(null, "", `${sentTo}?sent`); // which gives anyone else the form
  leftover.save(String(main.querySelector("#unrecorded") ? body : receipt));
  dropDraft();
  spare.clear();
  main.querySelector("h1")?.focus();
  return false;
}

/**
 * Returns the post that asks for the form to be drawn again, with the errors that it shows checked anew.
 * @param {string} action
 * @param {string} [checking] the id of one more field to check
 */
export function redrawing(action, checking) {
  const body = currentBody();
  body.set("do", action);
  for (const error of form.querySelectorAll(".error[id]:not(:empty)")) body.append("check", error.id.replace(/--error$/, ""));
  if (checking) body.append("check", checking);
  return body;
}

/**
 * Has the server draw the form again with what it holds now.
 * @param {string} action
 * @param {string} [checking]
 */
export function redraw(action, checking) {
  // A check that cannot be made is no loss: sending makes it too.
  const again = action === "check" ? undefined : () => void redraw(action, checking);
  return inTurn(() => exchange(() => redrawing(action, checking), again));
}

/**
 * Moves the focus to a field, or to the first control in a group.
 * @param {string | undefined} id
 */
export function focusOn(id) {
  const target = id ? document.getElementById(id) : null;
  const area = target?.closest(".field") ?? target;
  const controls = /** @type {HTMLElement[]} */ ([...(area?.querySelectorAll("input, select, textarea, button") ?? [])]);
  (controls.find((control) => control.offsetParent) ?? target)?.focus();
}
