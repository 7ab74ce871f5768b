// Asks the server what became of the form that this tab last held. Only its nonce
// opens an open link's receipt, so that the address can be shared and shows others the form.
import { leftover, localizeTimes, main } from "./device.js";

/**
 * @param {string} link
 * @returns {Promise<boolean>} whether there was an end to show
 */
export async function showLeftover(link) {
  const body = new URLSearchParams(leftover.load());
  body.set("do", "redraw");
  const response = await fetch(link, { method: "POST", body });
  const page = new DOMParser().parseFromString(await response.text(), "text/html");
  const end = page.querySelector("main [data-link]")?.closest("main");
  if (!end) return false;
  if (main.querySelector("[data-tone=done]") && !end.querySelector("#unrecorded")) return true; // the receipt says it all
  document.title = page.title;
  main.replaceChildren(...end.childNodes);
  localizeTimes();
  return true;
}
