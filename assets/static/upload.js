// Uploads a file as soon as it is chosen, and shows how far it has come.
import { showError } from "./check.js";
import { exchange, focusOn, form, inTurn, keepDraft, main, redrawing, uploads } from "./server.js";
import { all, inputsOf, on } from "./widget.js";

/** @typedef {{fileId?: string, errors?: {detail: string}[]}} Reply */

/** @type {WeakSet<File>} */
const started = new WeakSet();

/**
 * Uses XMLHttpRequest, since fetch reports no progress.
 * @param {string} name
 * @param {File} file
 * @param {HTMLProgressElement} bar
 * @returns {Promise<Reply | null>}
 */
async function transfer(name, file, bar) {
  const body = new FormData();
  body.set(name, file);
  const request = new XMLHttpRequest();
  request.open("POST", `${form.action}/files`);
  request.responseType = "json";
  request.upload.onprogress = ({ loaded, total }) => (bar.value = loaded / total);
  request.send(body);
  Object.assign(bar, { value: 0, hidden: false });
  await new Promise((resolve) => (request.onloadend = resolve));
  bar.hidden = true;
  return request.response;
}

/**
 * Has the server draw a field with the file that it now holds.
 * @param {HTMLInputElement} input
 * @param {string} name
 * @param {string} fileId
 */
async function attach(input, name, fileId) {
  const body = redrawing("redraw");
  body.set(name, fileId);
  const focused = document.activeElement === input;
  keepDraft();
  const attached = await exchange(body);
  if (attached && focused && document.activeElement === document.body) focusOn(input.id);
  return attached;
}

/**
 * @param {HTMLElement} widget
 * @param {HTMLInputElement} input
 * @param {File} file
 * @returns {Promise<boolean>} false if the person has to choose again
 */
async function upload(widget, input, file) {
  const { name = "", limit, large = "", failed = "" } = widget.dataset;
  const bar = /** @type {HTMLProgressElement} */ (widget.querySelector("progress"));
  const tooLarge = file.size > Number(limit);
  const reply = tooLarge ? { errors: [{ detail: large }] } : await transfer(input.name, file, bar);
  const isWanted = () => input.isConnected && input.files?.[0] === file; // its row may have gone, or another file come
  const { fileId, errors } = reply ?? {};
  if (await inTurn(async () => !isWanted() || (fileId !== undefined && attach(input, name, fileId)))) return true;
  input.value = "";
  showError(input, errors?.[0]?.detail ?? failed);
  if (main.ariaBusy) input.focus(); // they are waiting at the Send button
  return false;
}

/** Starts on each file that is new, even one chosen before this script had loaded. */
export function refresh() {
  for (const widget of all("upload")) {
    const [input] = inputsOf(widget);
    const file = input?.files?.[0];
    if (!input || !file || started.has(file)) continue;
    started.add(file);
    const arrival = upload(widget, input, file).finally(() => uploads.delete(arrival));
    uploads.add(arrival);
  }
}

export function start() {
  on("upload", "change", refresh);
}
