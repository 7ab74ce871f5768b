// The form's talk with the server, which alone knows the schema and the words.
import { clearDraft, localizeTimes, saveDraft } from "./device.js";
import { morph, watchControls } from "./morph.js";

export const main = /** @type {HTMLElement} */ (document.querySelector("main"));
export const form = /** @type {HTMLFormElement} */ (document.getElementById("answer"));

const PATIENCE_MS = 30_000;
const CONFLICT = 409;

/**
 * What sending waits for: files on their way, and the bot check. Each resolves to whether it succeeded.
 * @type {Set<Promise<boolean>>}
 */
export const uploads = new Set();

/**
 * What was last started. Exchanges take turns, so that each posts the page that the one before left.
 * @type {Promise<unknown>}
 */
let turn = Promise.resolve();
/** The page must not shift between the press and the release of a tap. */
let released = Promise.resolve();
/** @type {(() => void) | undefined} */
let failed;
let drafting = false;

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
  const result = turn.then(task).catch(reportError);
  turn = result;
  return result;
}

/** @param {HTMLFormElement} source */
export function bodyOf(source) {
  const body = new URLSearchParams();
  for (const [name, value] of new FormData(source)) {
    if (typeof value === "string") body.append(name, value);
  }
  return body;
}

/** Keeps what is on the page as the draft, from now on. */
export function keepDraft() {
  drafting = form.isConnected;
  if (drafting) saveDraft({ expires: Number(form.dataset.expires), body: bodyOf(form).toString() });
}

export function dropDraft() {
  drafting = false;
  clearDraft();
}

/**
 * Posts a body, and returns the page that comes back if it is one to show, or else what it says went wrong.
 * @param {URLSearchParams} body
 */
async function post(body) {
  try {
    const response = await fetch(form.action, { method: "POST", body, signal: AbortSignal.timeout(PATIENCE_MS) });
    const page = new DOMParser().parseFromString(await response.text(), "text/html");
    // A proxy's error page names no draft, and neither does ours for a passing trouble.
    const drawn = page.querySelector("main[data-draft]:not([data-draft=''])");
    return drawn ? { response, drawn, title: page.title } : { trouble: page.querySelector("main[data-draft] h1")?.textContent };
  } catch {
    return {};
  }
}

/**
 * Shows or hides the offer to try again.
 * @param {boolean} shown
 * @param {string} [trouble] the server's reason, if the post reached it
 */
function offerRetry(shown, trouble) {
  const reason = /** @type {HTMLElement | null} */ (document.querySelector("#offline span"));
  reason?.replaceChildren(trouble ?? reason.dataset.dropped ?? "");
  reason?.parentElement?.toggleAttribute("hidden", !shown);
}

/**
 * Posts a body, and shows the page that comes back.
 * @param {URLSearchParams} body
 * @param {() => void} [again] offered to the person if the connection drops
 * @returns {Promise<boolean>} whether the form is still there, redrawn
 */
export async function exchange(body, again) {
  if (!form.isConnected) return false; // the link ended while this waited for its turn
  const edits = watchControls(main);
  const { response, drawn, title, trouble } = await post(body);
  if (again) {
    failed = drawn ? undefined : again;
    offerRetry(!drawn, trouble);
  }
  if (!drawn) return false;
  if (response.redirected) {
    dropDraft();
    location.replace(response.url);
    return new Promise(() => {}); // the page is leaving, and takes no second tap
  }
  // A check must not slip in an updated request under a person who is typing. Sending will tell them.
  if (response.status === CONFLICT && body.get("do") === "check") return false;
  await released;
  if (body.has("do") && drawn.querySelector("#alerts:not(:has(#notice))")) {
    // What the last sending said stays until the next.
    drawn.querySelector("#alerts")?.replaceWith(main.querySelector("#alerts")?.cloneNode(true) ?? "");
  } else {
    document.title = title;
  }
  drawn.ariaBusy = main.ariaBusy;
  const edited = edits();
  // A choice that was made while this was under way was made on the request as it no longer is.
  if (response.status === CONFLICT) for (const control of edited) if (control.name === "decision") edited.delete(control);
  morph(main, drawn, edited);
  localizeTimes();
  if (!form.isConnected) {
    dropDraft();
    main.querySelector("h1")?.focus();
    return false;
  }
  if (drafting) keepDraft();
  form.dispatchEvent(new Event("drawn"));
  focusOn(form.dataset.focus);
  return true;
}

/** Repeats what the dropped connection stopped. */
export function retry() {
  failed?.();
}

/**
 * Returns the post that asks for the form to be drawn again, with the errors that it shows checked anew.
 * @param {string} action
 */
export function redrawing(action) {
  const body = bodyOf(form);
  body.set("do", action);
  for (const error of form.querySelectorAll(".error[id]:not(:empty)")) body.append("check", error.id.replace(/--error$/, ""));
  return body;
}

/**
 * Has the server draw the form again with what it holds now.
 * @param {string} action
 * @param {string} [checking] the id of one more field to check
 */
export function redraw(action, checking) {
  return inTurn(async () => {
    const body = redrawing(action);
    if (checking) body.append("check", checking);
    // A check that cannot be made is no loss: sending makes it too.
    const again = action === "check" ? undefined : () => void redraw(action, checking);
    await exchange(body, again);
  });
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
