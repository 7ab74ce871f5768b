// The pages of a person's inbox. They work without this script, which only goes by the device's time zone.
import { localizeTimes } from "./device.js";

/**
 * Chooses the device's zone for an absence, and begins that on the device's today.
 * @param {HTMLSelectElement} select
 */
function useOwnZone(select) {
  const zone = Intl.DateTimeFormat().resolvedOptions().timeZone;
  if (![...select.options].some(({ value }) => value === zone)) select.add(new Option(zone), 0);
  select.value = zone;
  const firstDay = /** @type {HTMLInputElement} */ (document.getElementById("first-day"));
  const now = new Date();
  if (firstDay.value === firstDay.defaultValue) firstDay.valueAsNumber = Date.UTC(now.getFullYear(), now.getMonth(), now.getDate());
}

localizeTimes();
const zone = document.querySelector("#zone:not([data-known])");
if (zone instanceof HTMLSelectElement) useOwnZone(zone);
// Going back must not show a list that still has what was just answered.
addEventListener("pageshow", ({ persisted }) => persisted && document.getElementById("waiting") && location.reload());
