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
 * Returns this link's draft, after deleting every draft whose link has expired.
 * @returns {URLSearchParams | undefined}
 */
export function loadDraft() {
  return withStorage((storage, own) => {
    let found;
    for (const key of Object.keys(storage).filter((k) => k.startsWith(PREFIX))) {
      /** @type {Draft} */
      const draft = JSON.parse(storage.getItem(key) ?? "");
      if (draft.expires <= Date.now()) storage.removeItem(key);
      else if (key === own) found = new URLSearchParams(draft.body);
    }
    return found;
  });
}

/** @param {Draft} draft */
export function saveDraft(draft) {
  withStorage((storage, key) => storage.setItem(key, JSON.stringify(draft)));
}

export function clearDraft() {
  withStorage((storage, key) => storage.removeItem(key));
}
