// A receipt, or a link that has ended.
import { clearDraft, localizeTimes, sweepDrafts } from "./device.js";

localizeTimes();
clearDraft();
sweepDrafts();
