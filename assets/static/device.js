// What every page does with the person's device: its time zone and its drafts.

const PREFIX = "sayso:";

/** @typedef {{expires: number, body: string}} Draft */

/** Rewrites in the device's zone the times for which the server knew none. */
export function localizeTimes() {
  const lang = document.documentElement.lang;
  const locale = navigator.languages.find((own) => own.split("-")[0] === lang) ?? lang;
  for (const time of document.querySelectorAll("time")) {
    if (time.hasAttribute("data-local")) {
      time.textContent = new Date(time.dateTime).toLocaleString(locale, {
        year: "numeric", month: "long", day: "numeric", hour: "numeric", minute: "2-digit", timeZoneName: "short",
      });
    }
  }
}

/**
 * Storage may be full or forbidden. The form works without it.
 * @template T
 * @param {(storage: Storage, key: string) => T} use
 * @returns {T | undefined}
 */
function withStorage(use) {
  const name = document.querySelector("main")?.dataset.draft;
  try {
    return name ? use(localStorage, PREFIX + name) : undefined;
  } catch {
    return undefined;
  }
}

/**
 * @param {Storage} storage
 * @param {string} key
 * @returns {Draft | null}
 */
function draftAt(storage, key) {
  return JSON.parse(storage.getItem(key) ?? "null");
}

export function loadDraft() {
  const draft = withStorage(draftAt);
  return draft ? new URLSearchParams(draft.body) : undefined;
}

/** Deletes the drafts of other links that have expired. This link's may have been given more time. */
export function sweepDrafts() {
  withStorage((storage, own) => {
    for (const key of Object.keys(storage)) {
      if (key !== own && key.startsWith(PREFIX) && Number(draftAt(storage, key)?.expires) <= Date.now()) storage.removeItem(key);
    }
  });
}

/** @param {Draft} draft */
export function saveDraft(draft) {
  withStorage((storage, key) => storage.setItem(key, JSON.stringify(draft)));
}

export function clearDraft() {
  withStorage((storage, key) => storage.removeItem(key));
}
