// Uploads files as soon as they are chosen, and shows how far they have come.
import { showError } from "./check.js";
import { form, keepDraft } from "./draft.js";
import { exchange, focusOn, inTurn, redraw, redrawing, waits } from "./server.js";
import { all, inputsOf, on } from "./widget.js";

const STALLED_MS = 10_000;
const TOO_LARGE = 413;
/** With these the link takes no more, which the next page explains. */
const LINK_ENDED = [403, 404, 409, 410];

/** @type {Map<HTMLInputElement, Upload>} */
const uploads = new Map();

/** The files that were chosen in one field. They stay in its input until the server has drawn them. */
class Upload {
  /**
   * @param {HTMLElement} widget
   * @param {HTMLInputElement} input
   */
  constructor(widget, input) {
    this.widget = widget;
    this.input = input;
    this.files = [...(input.files ?? [])];
    /** @type {string[]} what the field is to post for each file that is done with: its id, or why it has none */
    this.results = [];
    this.request = new XMLHttpRequest(); // fetch reports no progress
    /** @type {Promise<boolean> | undefined} */
    this.running = undefined;
    this.wait = async () => {
      widget.scrollIntoView({ block: "nearest" });
      const arrived = await this.run();
      if (!arrived) input.focus();
      return arrived;
    };
    uploads.set(input, this);
    waits.add(this.wait);
  }

  /** Its row may have gone, or other files may have been chosen. */
  isWanted() {
    return uploads.get(this.input) === this && this.input.isConnected && this.input.files?.[0] === this.files[0];
  }

  /** Starts, or goes on after a failure. It resolves to whether the answer can leave. */
  run() {
    this.running ??= this.transferAll().finally(() => (this.running = undefined));
    return this.running;
  }

  async transferAll() {
    showError(this.input, "");
    for (const file of this.files.slice(this.results.length)) {
      const result = await this.transfer(file);
      if (result === undefined) return this.fail();
      this.results.push(result);
    }
    const focused = document.activeElement === this.input;
    const attached = await inTurn(async () => this.isWanted() && exchange(() => this.attaching()));
    if (!attached) return this.fail();
    if (this.isWanted()) this.input.value = "";
    this.end();
    keepDraft();
    if (focused && document.activeElement === document.body) focusOn(this.input.id);
    return true;
  }

  /**
   * @param {File} file
   * @returns {Promise<string | undefined>} undefined if trying again may help
   */
  async transfer(file) {
    if (file.size > Number(this.widget.dataset.limit)) return `!large:${file.name}`;
    const { request } = this, body = new FormData();
    let stall = 0;
    /** @param {number} part */
    const progress = (part) => {
      this.widget.querySelector("progress")?.setAttribute("value", String((this.results.length + part) / this.files.length));
      this.show("");
      clearTimeout(stall);
      stall = setTimeout(() => this.show("stalled"), STALLED_MS);
    };
    body.set(this.input.name, file);
    request.open("POST", `${form.action}/files`);
    request.responseType = "json";
    request.upload.onprogress = ({ loaded, total }) => progress(loaded / total);
    request.send(body);
    progress(0);
    await new Promise((resolve) => (request.onloadend = resolve));
    clearTimeout(stall);
    if (!request.response) return undefined; // a cut line, or a proxy's page
    if (request.status === TOO_LARGE) return `!noRoom:${file.name}`;
    return LINK_ENDED.includes(request.status) ? `!failed:${file.name}` : request.response.fileId;
  }

  attaching() {
    const body = redrawing("redraw");
    body.delete(this.input.id);
    for (const result of this.results) body.append(this.input.id, result);
    return body;
  }

  fail() {
    if (!this.isWanted()) return uploads.has(this.input); // sending goes on to wait for the files that took their place
    this.show("failed");
    showError(this.input, this.widget.dataset.failed ?? "");
    return false;
  }

  /** @param {"" | "stalled" | "failed"} trouble */
  show(trouble) {
    const shown = { ".sending": true, progress: trouble !== "failed", "[data-stalled]": trouble === "stalled", "[data-resume]": trouble !== "" };
    for (const [part, visible] of Object.entries(shown)) this.widget.querySelector(part)?.toggleAttribute("hidden", !visible);
    this.widget.querySelector(".sending")?.toggleAttribute("data-troubled", trouble !== "");
  }

  end() {
    if (uploads.get(this.input) !== this) return;
    uploads.delete(this.input);
    waits.delete(this.wait);
    this.request.abort();
    this.widget.querySelector(".sending")?.setAttribute("hidden", "");
  }

  async resume() {
    this.request.abort();
    await this.running;
    await this.run();
  }

  cancel() {
    this.input.value = "";
    this.end();
    showError(this.input, "");
    keepDraft();
    void redraw(`detach:${this.input.id}`); // the server may have drawn that it is missing
  }
}

/** Starts on the files that are new, even those chosen before this script had loaded. */
export function refresh() {
  for (const upload of uploads.values()) {
    if (!upload.isWanted()) upload.end();
    else if (upload.running && upload.results.length < upload.files.length) showError(upload.input, ""); // the server knows only that it has not arrived
  }
  for (const widget of all("upload")) {
    const [input] = inputsOf(widget);
    if (input?.files?.length && !uploads.has(input)) void new Upload(widget, input).run();
  }
}

export function start() {
  on("upload", "change", refresh);
  on("upload", "click", (widget, target) => {
    const [input] = inputsOf(widget);
    const upload = input && uploads.get(input);
    if (target.matches("[data-resume]")) void upload?.resume();
    if (target.matches("[data-cancel]")) upload?.cancel();
  });
}
