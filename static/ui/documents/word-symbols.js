// Word draws Greek letters and bullets with fonts that most systems lack, where 50 µg would be shown as 50 mg.

/** What the Symbol font draws for the characters from 0x20 to 0x7E, and from 0xA0 to 0xBB. */
const SYMBOL_LOW = " !∀#∃%&∋()∗+,−./0123456789:;<=>?≅ΑΒΧΔΕΦΓΗΙϑΚΛΜΝΟΠΘΡΣΤΥςΩΞΨΖ[∴]⊥_‾αβχδεφγηιϕκλμνοπθρστυϖωξψζ{|}∼";
const SYMBOL_HIGH = "€ϒ′≤⁄∞ƒ♣♦♥♠↔←↑→↓°±″≥×∝∂•÷≠≡≈";
/** @type {Record<number, string>} */
const WINGDINGS = {
  108: "●",
  110: "■",
  111: "☐",
  118: "❖",
  167: "▪",
  168: "☐",
  216: "➢",
  251: "✗",
  252: "✓",
  253: "☒",
  254: "☑",
};

/** @type {(code: number) => string | undefined} */
const inSymbol = (code) => (code < 0xa0 ? SYMBOL_LOW[code - 0x20] : SYMBOL_HIGH[code - 0xa0]);

/**
 * Word stores such a character as it is, or moved to U+F000 and above.
 * @param {string} text
 * @param {(code: number) => string | undefined} drawn
 */
const respell = (text, drawn) =>
  text.replace(/[ -\u00FF\uF020-\uF0FF]/g, (character) => drawn(character.charCodeAt(0) & 0xff) ?? character);

/** @param {Document} shown */
export function spellOutSymbols(shown) {
  let styled = false;
  for (const style of shown.querySelectorAll("style")) {
    styled ||= /span \{[^}]*(Symbol|Wingdings)/.test(style.textContent);
    // In a style these are the bullets of lists.
    const bullets = style.textContent.replace(/[\uF020-\uF0FF]/g, (one) => WINGDINGS[one.charCodeAt(0) & 0xff] ?? "•");
    if (bullets !== style.textContent) style.textContent = bullets;
  }
  const runs = [...shown.querySelectorAll(styled ? "span" : "span[style*=font-family], span[style*=font-family] > *")];
  const fonts = runs.map((run) => getComputedStyle(run).fontFamily.split(",")[0].replaceAll('"', ""));
  for (const [index, run] of runs.entries()) {
    const drawn = { Symbol: inSymbol, Wingdings: (/** @type {number} */ code) => WINGDINGS[code] }[fonts[index]];
    if (fonts[index] !== "Symbol" && fonts[index] !== "Wingdings") continue;
    for (const node of run.childNodes) if (node instanceof Text && drawn) node.data = respell(node.data, drawn);
  }
}
