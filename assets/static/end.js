// A receipt, a link that has ended, or the step that asks for a code.
import { leftover, localizeTimes, main, savedAddress, spare, stored, sweepDrafts } from "./device.js";

const link = main.querySelector("[data-link]")?.getAttribute("data-link");
const draft = stored.load();

localizeTimes();
sweepDrafts();
// Only a page that names its link is its end. A decision that waits for a code may be someone else's.
if (link) {
  if (draft) leftover.save(draft.body); // to be copied, for as long as this page is open
  for (const slot of [stored, spare, savedAddress]) slot.clear();
  if (leftover.load()) import("./leftover.js").then(({ showLeftover }) => showLeftover(link)).catch(() => {}); // a reload tries again
}
