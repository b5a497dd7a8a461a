// Gives Monaco the page's colours.

export const DARK = matchMedia("(prefers-color-scheme: dark)");

/** Kinds of token, by the custom property that colours them. */
const SYNTAX = {
  "--text": [""],
  "--text-muted": ["comment"],
  "--syntax-keyword": ["keyword", "tag", "metatag"],
  "--syntax-string": ["string", "regexp", "attribute.value"],
  "--syntax-number": ["number", "constant", "variable"],
  "--syntax-type": ["type", "key", "string.key", "attribute.name", "annotation", "predefined"],
};

/** Monaco's colours, by the custom property that gives them. */
const PARTS = {
  "--surface": ["editor.background"],
  "--surface-sunken": ["editor.lineHighlightBackground", "diffEditor.unchangedRegionBackground"],
  "--surface-raised": ["editorWidget.background"],
  "--border": ["editorIndentGuide.background1", "editorWidget.border"],
  "--text": [
    "editor.foreground",
    "editorLineNumber.activeForeground",
    ...[1, 2, 3].map((depth) => `editorBracketHighlight.foreground${depth}`),
  ],
  "--text-muted": ["editorLineNumber.foreground", "diffEditor.unchangedRegionForeground"],
  "--accent": ["editorCursor.foreground", "focusBorder"],
  "--danger": ["editorBracketHighlight.unexpectedBracket.foreground"],
  "--editor-selection": ["editor.selectionBackground", "editor.inactiveSelectionBackground"],
  "--editor-added": ["diffEditor.insertedLineBackground", "diffEditor.insertedTextBackground"],
  "--editor-removed": ["diffEditor.removedLineBackground", "diffEditor.removedTextBackground"],
};

export function followTheme() {
  applyTheme();
  DARK.addEventListener("change", applyTheme);
}

function applyTheme() {
  monaco.editor.defineTheme("alcove", {
    base: DARK.matches ? "vs-dark" : "vs",
    inherit: false,
    rules: paint(SYNTAX).map(([token, foreground]) => ({ token, foreground })),
    colors: Object.fromEntries(paint(PARTS)),
  });
  monaco.editor.setTheme("alcove");
}

/** @param {Record<string, string[]>} table */
function paint(table) {
  return Object.entries(table).flatMap(([property, names]) => {
    const colour = hexOf(property);
    return names.map((name) => [name, colour]);
  });
}

/**
 * Only an element can resolve light-dark().
 * @param {string} property
 */
export function hexOf(property) {
  const probe = document.body.appendChild(document.createElement("span"));
  probe.style.cssText = `color: var(${property}); forced-color-adjust: none`;
  const [red, green, blue, alpha] = (getComputedStyle(probe).color.match(/[\d.]+/g) ?? []).map(Number);
  probe.remove();
  const channels = alpha === undefined ? [red, green, blue] : [red, green, blue, Math.round(alpha * 255)];
  return `#${channels.map((channel) => channel.toString(16).padStart(2, "0")).join("")}`;
}
