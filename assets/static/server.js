// The form's talk with the server, which alone knows the schema and the words.
import { clearDraft, localizeTimes, saveDraft } from "./device.js";
import { morph, watchControls } from "./morph.js";

export const main = /** @type {HTMLElement} */ (document.querySelector("main"));
export const form = /** @type {HTMLFormElement} */ (document.getElementById("answer"));

const PATIENCE_MS = 30_000;

/** What was last started. Exchanges take turns, so that each posts the page that the one before left. */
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
 * @param {() => Promise<void>} task
 */
export function inTurn(task) {
  turn = turn.then(task).catch(reportError);
  return turn;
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
 * Posts a body, and shows the page that comes back.
 * @param {URLSearchParams} body
 * @param {() => void} [again] offered to the person if the connection drops
 * @returns {Promise<boolean>} whether the form is still there, redrawn
 */
export async function exchange(body, again) {
  const edited = watchControls(main);
  const offline = document.getElementById("offline");
  let response, page;
  try {
    response = await fetch(form.action, { method: "POST", body, signal: AbortSignal.timeout(PATIENCE_MS) });
    page = new DOMParser().parseFromString(await response.text(), "text/html");
  } catch {
    // Treated below, together with a proxy's own error page.
  }
  const drawn = page?.querySelector("main[data-draft]");
  if (!response || !drawn || drawn.getAttribute("data-draft") === "") {
    if (again && offline) {
      failed = again;
      offline.hidden = false;
      offline.scrollIntoView({ block: "nearest" });
    }
    return false;
  }
  if (offline && again) offline.hidden = true;
  if (response.redirected) {
    dropDraft();
    location.replace(response.url);
    return new Promise(() => {}); // the page is leaving, and takes no second tap
  }
  await released;
  if (body.has("do") && !drawn.querySelector("#notice")) {
    drawn.querySelector("#alerts")?.replaceWith(main.querySelector("#alerts")?.cloneNode(true) ?? "");
  } else {
    document.title = page?.title ?? "";
  }
  morph(main, drawn, edited);
  localizeTimes();
  if (!form.isConnected) {
    dropDraft();
    scrollTo(0, 0);
    return false;
  }
  if (drafting) keepDraft();
  form.dispatchEvent(new Event("drawn"));
  return true;
}

/** Repeats what the dropped connection stopped. */
export function retry() {
  failed?.();
}

/**
 * Has the server draw the form again with what it holds now.
 * @param {string} action
 * @param {string} [checking] the id of a field to check, besides those that show an error
 */
export function redraw(action, checking) {
  return inTurn(async () => {
    const body = bodyOf(form);
    body.set("do", action);
    const faulty = [...form.querySelectorAll(".error[id]:not(:empty)")].map((error) => error.id.replace(/--error$/, ""));
    for (const id of checking ? [checking, ...faulty] : faulty) body.append("check", id);
    // A check that cannot be made is no loss: sending makes it too.
    const again = checking && action === "check" ? undefined : () => void redraw(action, checking);
    if (await exchange(body, again)) focusOn(form.dataset.focus);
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
