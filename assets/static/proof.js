// Solves an open link's ALTCHA challenge in the background. It has a SHA-256 of
// its own because WebCrypto is missing on plain http, and slow for one block at a time.
import { waits } from "./server.js";
import { all } from "./widget.js";

/** @typedef {{parameters: {salt: string, nonce: string, keyPrefix: string}}} Challenge */

const HASHES_A_TURN = 10_000;

const primes = [...Array(312).keys()].slice(2).filter((n, _, numbers) => numbers.every((d) => d >= n || n % d));
/** SHA-256's constants are the first 32 bits of the fractions of roots of primes. @param {number} root */
const fraction = (root) => ((root % 1) * 2 ** 32) | 0;
const ROUNDS = Int32Array.from(primes, (p) => fraction(Math.cbrt(p)));
const START = Int32Array.from(primes.slice(0, 8), (p) => fraction(Math.sqrt(p)));

/** @param {number} x @param {number} by */
const turn = (x, by) => (x >>> by) | (x << (32 - by));

/**
 * Hashes one padded block.
 * @param {Int32Array} w 64 words, of which the first 16 are the block
 * @param {Int32Array} hash takes the 8 words of the result
 */
function sha256(w, hash) {
  for (let i = 16; i < 64; i++) {
    const x = w[i - 15] ?? 0, y = w[i - 2] ?? 0;
    w[i] = (w[i - 16] ?? 0) + (turn(x, 7) ^ turn(x, 18) ^ (x >>> 3)) + (w[i - 7] ?? 0) + (turn(y, 17) ^ turn(y, 19) ^ (y >>> 10));
  }
  let a = START[0] ?? 0, b = START[1] ?? 0, c = START[2] ?? 0, d = START[3] ?? 0;
  let e = START[4] ?? 0, f = START[5] ?? 0, g = START[6] ?? 0, h = START[7] ?? 0;
  for (let i = 0; i < 64; i++) {
    const t = (h + (turn(e, 6) ^ turn(e, 11) ^ turn(e, 25)) + ((e & f) ^ (~e & g)) + (ROUNDS[i] ?? 0) + (w[i] ?? 0)) | 0;
    const u = ((turn(a, 2) ^ turn(a, 13) ^ turn(a, 22)) + ((a & b) ^ (a & c) ^ (b & c))) | 0;
    h = g; g = f; f = e; e = (d + t) | 0;
    d = c; c = b; b = a; a = (t + u) | 0;
  }
  hash[0] = a; hash[1] = b; hash[2] = c; hash[3] = d;
  hash[4] = e; hash[5] = f; hash[6] = g; hash[7] = h;
  for (let i = 0; i < 8; i++) hash[i] = (hash[i] ?? 0) + (START[i] ?? 0);
}

/** @param {string} hex */
function wordsOf(hex) {
  return Int32Array.from(hex.match(/.{8}/g) ?? [], (word) => parseInt(word, 16));
}

/**
 * Finds the counter for which the hash of salt, nonce and counter begins as the challenge says.
 * @param {Challenge} challenge
 */
export async function solve({ parameters: { salt, nonce, keyPrefix } }) {
  const given = wordsOf(salt + nonce), [first] = wordsOf(keyPrefix);
  const w = new Int32Array(64), hash = new Int32Array(8);
  w.set([...given, 0, 1 << 31]);
  w[15] = 32 * (given.length + 1);
  for (let counter = 0; ; counter++) {
    w[given.length] = counter;
    sha256(w, hash);
    const derivedKey = hash[0] === first ? Array.from(hash, (word) => (word >>> 0).toString(16).padStart(8, "0")).join("") : "";
    if (derivedKey.startsWith(keyPrefix)) return { counter, derivedKey };
    if (counter % HASHES_A_TURN === 0) await new Promise((resolve) => setTimeout(resolve)); // typing goes first
  }
}

export function start() {
  for (const input of all("proof")) {
    /** @type {Challenge} */
    const challenge = JSON.parse(input.dataset.challenge ?? "");
    const solved = solve(challenge).then((solution) => {
      input.setAttribute("value", btoa(JSON.stringify({ challenge, solution })));
      return true;
    });
    waits.add(() => solved);
  }
}
