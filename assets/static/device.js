// What every page does with the person's device: its time zone and its storage.

const PREFIX = "sayso:";
const GONE = 410;

/**
 * What a page held. Its names are those of the controls that it showed, and its probe says whether the link has ended.
 * @typedef {{body: string, names?: string[], expires?: number, probe?: string}} Draft
 */

export const main = /** @type {HTMLElement} */ (document.querySelector("main"));
const link = main.dataset.draft;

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
 * @param {() => T} use
 */
function attempt(use) {
  try {
    return link ? use() : undefined;
  } catch {
    return undefined;
  }
}

/**
 * @param {"localStorage" | "sessionStorage"} area
 * @param {string} key
 */
function slot(area, key) {
  return {
    /** @returns {Draft | undefined} */
    load: () => attempt(() => JSON.parse(window[area].getItem(key) ?? "")),
    /**
     * Returns whether there was room. What was there before goes either way, or it would pass for the newest.
     * @param {Draft} draft
     */
    save(draft) {
      const saved = attempt(() => {
        window[area].setItem(key, JSON.stringify(draft));
        return true;
      });
      if (!saved) this.clear();
      return saved === true;
    },
    clear: () => attempt(() => window[area].removeItem(key)),
  };
}

export const hasStorage = () => attempt(() => localStorage.length) !== undefined;

/** The link's draft, which all its tabs share. */
export const stored = slot("localStorage", PREFIX + link);
/** Its body is the address of the draft that was last saved on the server through this link. */
export const savedAddress = slot("localStorage", `${PREFIX}saved:${link}`);
/** Answers that this tab has put away, and can bring back. */
export const spare = slot("sessionStorage", `${PREFIX}spare:${link}`);
/** What the page held when its form ended. Posted again, it gets the receipt or the list of what was not recorded. */
export const leftover = {
  /** @returns {string | undefined} */
  load: () => history.state?.leftover,
  /** @param {string} body */
  save: (body) => attempt(() => history.replaceState({ leftover: body }, "")),
};

/** Deletes the drafts of links that have expired. The server is asked first, as a link may have been given more time. */
export function sweepDrafts() {
  for (const key of attempt(() => Object.keys(localStorage)) ?? []) {
    const other = slot("localStorage", key);
    const { expires = Infinity, probe } = (key.startsWith(PREFIX) && key !== PREFIX + link && other.load()) || {};
    if (expires > Date.now()) continue;
    if (probe) fetch(probe).then(({ status }) => status === GONE && other.clear(), () => {});
    else other.clear();
  }
}
