// Finds the element that a Target names, as a user would. It runs inside the page.

const nativeRoles = {
  button: "button, summary, input[type=submit], input[type=button]",
  link: "a[href]",
  textbox: "textarea, input:not([type=radio], [type=checkbox], [type=submit], [type=button])",
  radio: "input[type=radio]",
  checkbox: "input[type=checkbox]",
  combobox: "select",
};

function selectorFor({ selector, role }) {
  if (selector) return selector;
  if (role) return [`[role=${role}]`, nativeRoles[role] ?? role].join();
  return [...Object.values(nativeRoles), "label", "[role]", "[tabindex]"].join();
}

function namesOf(element) {
  const labelledBy = document.getElementById(element.getAttribute("aria-labelledby"));
  // biome-ignore lint/performance/useDomNodeTextContent: only the text that is shown counts.
  const texts = [element, labelledBy, ...(element.labels ?? [])].map((source) => source?.innerText);
  return [...texts, element.ariaLabel, element.placeholder, element.title]
    .filter(Boolean)
    .map((name) => name.replace(/\s+/g, " ").trim());
}

// The least text around the label wins: a whole match over a part, and a control over its container.
function byLabel(elements, label) {
  const surplus = (element) =>
    Math.min(...namesOf(element).map((name) => (name.includes(label) ? name.length : Infinity)));
  const isLabel = (element) => Number(element.matches("label"));
  return elements
    .filter((element) => surplus(element) < Infinity)
    .sort((a, b) => surplus(a) - surplus(b) || isLabel(a) - isLabel(b));
}

function reachableCentre(element) {
  element.scrollIntoView({ block: "nearest", inline: "nearest", behavior: "instant" });
  const box = element.getBoundingClientRect();
  const x = (Math.max(box.left, 0) + Math.min(box.right, innerWidth)) / 2;
  const y = (Math.max(box.top, 0) + Math.min(box.bottom, innerHeight)) / 2;
  return element.contains(document.elementFromPoint(x, y)) ? { x, y } : null;
}

// biome-ignore lint/correctness/noUnusedVariables: input.go appends the call.
function locate(target) {
  const visible = [...document.querySelectorAll(selectorFor(target))].filter((element) => element.checkVisibility());
  for (const element of target.label ? byLabel(visible, target.label) : visible) {
    const centre = reachableCentre(element);
    if (centre) {
      globalThis.located = element;
      return element.matches(":disabled") ? null : centre;
    }
  }
  return null;
}
