"use strict";
// The pages read without this. It adds filters, the porting picker and the copy button.

const all = (selector, within = document) => [...within.querySelectorAll(selector)];
const lists = (element, key, value) => element.dataset[key].split(" ").includes(value);

// A control named X shows only the elements whose data-X lists its value.
function filter(controls) {
  const passes = (element, { name, value }) =>
    !value ||
    !(name in element.dataset) ||
    (name === "text"
      ? element.textContent.toLowerCase().includes(value.trim().toLowerCase())
      : lists(element, name, value));
  const filtered = ["[data-group]", ...controls.map(({ name }) => `[data-${name}]`)].join();
  for (const element of all(filtered)) {
    element.hidden = !controls.every((control) => passes(element, control));
  }
  const groups = all("[data-group]");
  for (const group of groups) {
    group.hidden ||= all(group.dataset.group, group).every((member) => member.hidden);
  }
  for (const note of all("[data-nothing]")) {
    note.hidden = !groups.length || groups.some((group) => !group.hidden);
  }
  const from = controls.find(({ name }) => name === "from");
  for (const element of from ? all("[data-mark]") : []) {
    element.classList.toggle(element.dataset.as, lists(element, "mark", from.value));
  }
}

// The address holds the filters, so that a view can be bookmarked.
for (const form of all("form[data-filters]")) {
  const controls = all("[name]", form);
  const defaults = controls.map((control) => control.value);
  const given = new URLSearchParams(location.search);
  controls.forEach((control, number) => {
    control.value = given.get(control.name) ?? defaults[number];
    if (control.selectedIndex === -1) control.value = defaults[number];
  });
  filter(controls);
  form.addEventListener("submit", (event) => event.preventDefault());
  form.addEventListener("input", () => {
    filter(controls);
    const address = new URL(location.href);
    const chosen = controls.filter(({ value }) => value).map(({ name, value }) => [name, value]);
    address.search = new URLSearchParams(chosen);
    history.replaceState(null, "", address);
  });
}

for (const form of all("form[data-picker]")) {
  const { from, to } = form.elements;
  form.addEventListener("input", () => {
    to.setCustomValidity(from.value === to.value ? "Choose two different targets." : "");
  });
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    location.href = `${form.dataset.picker}${from.value}/${to.value}.html`;
  });
}

for (const button of all("button[data-copy]")) {
  button.addEventListener("click", async () => {
    const source = document.getElementById(button.dataset.copy);
    try {
      await navigator.clipboard.writeText(source.textContent);
      button.textContent = "Copied";
    } catch {
      getSelection().selectAllChildren(source); // the browser keeps the clipboard from this page
      button.textContent = "Selected: now copy it";
    }
  });
}
