// Fills in a location from the device, when the person asks for that.
import { enter, on } from "./widget.js";

export function start() {
  on("location", "click", (widget, target) => {
    const status = widget.querySelector("[role=status]");
    if (!target.closest("button") || !status) return;
    status.textContent = "";
    navigator.geolocation.getCurrentPosition(({ coords }) => {
      // Six decimals, and never three, which some languages would read as thousands.
      const values = { latitude: coords.latitude.toFixed(6), longitude: coords.longitude.toFixed(6), accuracy: coords.accuracy.toFixed(0) };
      for (const [part, value] of Object.entries(values)) {
        const input = widget.parentElement?.querySelector(`[data-part=${part}]`);
        if (input instanceof HTMLInputElement) enter(input, value);
      }
    }, () => {
      status.textContent = widget.dataset.failed ?? "";
    }, { enableHighAccuracy: true, timeout: 20_000 });
  });
}
