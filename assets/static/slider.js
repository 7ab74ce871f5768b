import { pickerBesideText } from "./widget.js";

export const { start, refresh } = pickerBesideText("slider");
