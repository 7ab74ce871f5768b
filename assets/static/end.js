// A receipt, or a link that has ended.
import { clearDraft, loadDraft, localizeTimes } from "./device.js";

localizeTimes();
loadDraft();
clearDraft();
