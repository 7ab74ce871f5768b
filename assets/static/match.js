// Which options of a long list a typed text means.

/** @typedef {Map<string, string[][]>} Names For each folded name, all the names of each thing that goes by it. */

/** How well an option matches, the best first. */
const [LABEL, OTHER_NAME, LABEL_START, LABEL_WORD, OTHER_WORD, WITHIN] = [0, 1, 2, 3, 4, 5];
/** Fewer letters may be an abbreviation, as UK is, rather than the start of Ukraine. */
const SHORTEST_START = 3;

/**
 * Evens out case, accents, kana, and the punctuation of names. That of numbers stays.
 * @param {string} text
 */
function fold(text) {
  return text.normalize("NFKD").toLowerCase().replace(/[\p{M}\p{Cf}]/gu, "").replace(/ß/g, "ss")
    .replace(/[ぁ-ゖ]/g, (kana) => String.fromCharCode(kana.charCodeAt(0) + 0x60))
    .replace(/(\p{L})[.'’]/gu, "$1").replace(/&/g, " and ").replace(/[\p{Pd}_/(),・](?!\d)/gu, " ")
    .replace(/\s+/g, " ").trim().replace(/^the /, "").replace(/^saint /, "st ");
}

/**
 * @param {Record<string, string[]>} lists the names of each country or language
 * @returns {Names}
 */
export function indexNames(lists) {
  /** @type {Names} */
  const index = new Map();
  for (const list of Object.values(lists)) {
    const names = [...new Set(list.map(fold))];
    for (const name of names) index.set(name, [...(index.get(name) ?? []), names]);
  }
  return index;
}

/**
 * @param {HTMLOptionElement} option
 * @param {string} wanted
 * @param {Names | undefined} names
 * @returns {number} -1 for no match
 */
function rankOf(option, wanted, names) {
  const label = fold(option.text);
  const code = fold(option.value);
  const things = names?.get(label) ?? [];
  const others = [code, ...(things.find((thing) => thing.includes(code)) ?? things.flat())];
  /** @param {string} name */
  const startsWord = (name) => ` ${name}`.includes(` ${wanted}`);
  if (label === wanted) return LABEL;
  if (others.includes(wanted)) return OTHER_NAME;
  if (label.startsWith(wanted)) return LABEL_START;
  if (startsWord(label)) return LABEL_WORD;
  if (others.slice(1).some(startsWord)) return OTHER_WORD;
  return label.includes(wanted) ? WITHIN : -1;
}

/**
 * Returns the options that match a text, the best first, and whether the first is clearly what is meant.
 * @param {HTMLOptionElement[]} options
 * @param {string} text
 * @param {Names | undefined} names undefined while they have yet to arrive
 */
export function match(options, text, names) {
  const wanted = fold(text);
  const ranked = options.map((option) => ({ option, rank: rankOf(option, wanted, names) }))
    .filter(({ rank }) => rank >= 0).sort((a, b) => a.rank - b.rank);
  const [best = WITHIN, second = Infinity] = ranked.map(({ rank }) => rank);
  // A whole name is not the start of another: Niger is not Nigeria, even in a list that lacks it.
  const mayBeStart = names !== undefined && !names.has(wanted) && wanted.length >= SHORTEST_START;
  const alone = second > (best === LABEL_START ? LABEL_WORD : best);
  return { matches: ranked.map(({ option }) => option), clear: alone && (best <= OTHER_NAME || (mayBeStart && best < WITHIN)) };
}
