// Ranking by picking the options in order. The positions are posted by the inputs that it hides.
import { all, enter, inputsOf, on } from "./widget.js";

export function refresh() {
  for (const widget of all("rank")) {
    const inputs = inputsOf(widget);
    widget.querySelectorAll("button").forEach((button, i) => {
      const place = inputs[i]?.value ?? "";
      button.setAttribute("aria-pressed", String(place !== "")); // Firefox 115 has no ariaPressed
      button.firstElementChild?.replaceChildren(place);
    });
  }
}

export function start() {
  on("rank", "click", (widget, target) => {
    const inputs = inputsOf(widget);
    const picked = inputs[[...widget.querySelectorAll("button")].findIndex((button) => button.contains(target))];
    if (!picked) return;
    const order = inputs.filter((input) => input.value && input !== picked).sort((a, b) => Number(a.value) - Number(b.value));
    if (!picked.value) order.push(picked);
    for (const input of inputs) enter(input, order.includes(input) ? String(order.indexOf(input) + 1) : "");
    refresh();
  });
}
