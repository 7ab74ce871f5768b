// A receipt, a link that has ended, or the step that asks for a code.
import { leftover, localizeTimes, main, spare, stored, sweepDrafts } from "./device.js";

const link = main.querySelector("[data-link]")?.getAttribute("data-link");
const draft = stored.load();

localizeTimes();
sweepDrafts();
// What was typed here and never sent stays for as long as this tab, to be copied.
if (link && draft) leftover.save(draft);
stored.clear();
spare.clear();
if (link && leftover.load()) import("./leftover.js").then(({ showLeftover }) => showLeftover(link)).catch(() => {}); // a reload tries again
