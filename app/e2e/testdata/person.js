// What a person can see and reach on a page. A path such as "Guest 2 > Name"
// names a control by its visible label, after those of the groups around it.
({
  async pageState() {
    if (document.readyState !== "complete" || !document.documentElement.classList.contains("has-form")) return document.readyState;
    const pause = (ms) => new Promise((resolve) => setTimeout(resolve, ms));
    const { inTurn, stillness } = await import(new URL("server.js", document.querySelector("script").src));
    const idle = stillness().then(() => pause(0)).then(() => inTurn(async () => "complete"));
    return Promise.race([idle, pause(1000).then(() => "exchanging")]);
  },

  words(element) {
    const copy = element.cloneNode(true);
    for (const aside of copy.querySelectorAll(".optional, .offstage, .place, small")) aside.remove();
    return copy.textContent.replace(/\s+/g, " ").trim();
  },

  label(path) {
    let scope = document, found;
    for (const name of path.split(" > ")) {
      const labels = [...scope.querySelectorAll("label, legend, button, a, summary, [role=option]")];
      found = labels.find((label) => label.checkVisibility() && !label.ariaHidden && this.words(label) === name);
      if (!found) throw new Error(`nothing is labelled "${name}" on:\n${document.body.innerText}`);
      scope = found.parentElement;
    }
    return found;
  },

  control(path) {
    const label = this.label(path);
    if (!label.htmlFor) return label.control ?? label;
    return label.control.checkVisibility() ? label.control : label.parentElement.querySelector("[role=combobox]");
  },

  /** Scrolls to an element, and returns a point on it that nothing covers. */
  reach(element) {
    element.scrollIntoView({ block: "nearest" });
    const box = element.getBoundingClientRect();
    const x = box.left + Math.min(box.width / 2, 22), y = box.top + box.height / 2;
    const top = document.elementFromPoint(x, y);
    if (!element.contains(top)) throw new Error(`${element.outerHTML} is covered by ${top?.outerHTML}`);
    return [x, y];
  },

  value(path) {
    const control = this.control(path);
    if (control.matches("select")) return control.selectedOptions[0].text;
    return control.matches("[type=radio], [type=checkbox]") ? String(control.checked) : control.value;
  },

  error(path) {
    return this.label(path).closest(".field, .group").querySelector(".error").textContent;
  },
})
