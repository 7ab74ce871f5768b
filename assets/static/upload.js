// Uploads a file as soon as it is chosen, and shows how far it has come.
import { showError } from "./check.js";
import { bodyOf, exchange, focusOn, form, inTurn, keepDraft } from "./server.js";
import { on } from "./widget.js";

/** @typedef {{fileId?: string, errors?: {detail: string}[]}} Reply */

/**
 * Uses XMLHttpRequest, since fetch reports no progress.
 * @param {string} name
 * @param {File} file
 * @param {HTMLProgressElement} bar
 * @returns {Promise<Reply | null>}
 */
function transfer(name, file, bar) {
  const body = new FormData();
  body.set(name, file);
  const request = new XMLHttpRequest();
  request.open("POST", `${form.action}/files`);
  request.responseType = "json";
  request.upload.onprogress = ({ loaded, total }) => (bar.value = loaded / total);
  request.send(body);
  return new Promise((resolve) => (request.onloadend = () => resolve(request.response)));
}

/**
 * @param {HTMLElement} widget
 * @param {HTMLInputElement} input
 * @param {File} file
 */
async function upload(widget, input, file) {
  const bar = /** @type {HTMLProgressElement} */ (widget.querySelector("progress"));
  const { name = "", failed = "" } = widget.dataset;
  bar.hidden = false;
  const reply = await transfer(input.name, file, bar);
  bar.hidden = true;
  input.value = "";
  if (!reply?.fileId) {
    showError(input, reply?.errors?.[0]?.detail ?? failed);
    return;
  }
  const body = bodyOf(form);
  body.set(name, reply.fileId);
  body.set("do", "redraw");
  const focused = document.activeElement === input;
  keepDraft();
  if (!(await exchange(body))) showError(input, failed);
  else if (focused) focusOn(input.id);
}

export function start() {
  on("upload", "change", (widget, input) => {
    const file = input instanceof HTMLInputElement ? input.files?.[0] : undefined;
    if (!file || !(input instanceof HTMLInputElement)) return;
    const tooLarge = file.size > Number(widget.dataset.limit);
    showError(input, tooLarge ? (widget.dataset.large ?? "") : "");
    if (tooLarge) input.value = "";
    else void inTurn(() => upload(widget, input, file)); // so that sending waits for it
  });
}
