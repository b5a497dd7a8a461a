// QuickJS has no Intl, and would ignore a locale and its options in silence. The two commonest uses work, and the rest fail.

/** @param {string} what */
function unsupported(what) {
  throw new RangeError(
    `Scripts have no Intl, and so no ${what}. Put the text together with toFixed, toISOString or padStart.`,
  );
}

/** @type {(a: string | bigint, b: string | bigint) => number} */
const order = (a, b) => (a < b ? -1 : Number(a > b));

/** @type {(a: string, b: string, numeric?: boolean) => number} */
function compareLetters(a, b, numeric) {
  if (!numeric) return order(a, b);
  const [left, right] = [a, b].map((text) => text.split(/(\d+)/));
  for (let at = 0; at < left.length && at < right.length; at++) {
    const found = at % 2 ? order(BigInt(left[at]), BigInt(right[at])) : order(left[at], right[at]);
    if (found) return found;
  }
  return Math.sign(left.length - right.length);
}

/** @type {(this: string, other: string, locale?: unknown, options?: Intl.CollatorOptions) => number} */
function localeCompare(other, _, { numeric, sensitivity = "variant" } = {}) {
  const [a, b] = [this, other].map((text) => String(text).normalize("NFD"));
  const [lowerA, lowerB] = [a.toLowerCase(), b.toLowerCase()];
  const byLetter = compareLetters(lowerA.replace(/\p{M}/gu, ""), lowerB.replace(/\p{M}/gu, ""), numeric);
  if (byLetter || sensitivity === "base") return byLetter;
  return compareLetters(lowerA, lowerB, numeric) || (sensitivity === "accent" ? 0 : compareLetters(b, a, numeric));
}

/** @type {(this: number, locale?: string, options?: Intl.NumberFormatOptions) => string} */
function numberText(locale = "en", { minimumFractionDigits, maximumFractionDigits, ...others } = {}) {
  if (!/^en(-US|-GB)?$/.test(locale) || Object.keys(others).length > 0) unsupported("such format of numbers");
  const least = minimumFractionDigits ?? 0;
  const most = maximumFractionDigits ?? Math.max(least, 3);
  // By way of its decimal digits, so that 1.005 rounds up as it does elsewhere.
  const [digits, exponent] = Math.abs(this).toExponential().split("e");
  const rounded = Math.round(Number(`${digits}e${Number(exponent) + most}`)) / 10 ** most;
  if (!Number.isFinite(rounded)) return String(this);
  const [whole, fraction = ""] = rounded.toFixed(most).split(".");
  const kept = fraction.replace(/0+$/, "").padEnd(least, "0");
  return `${this < 0 ? "-" : ""}${whole.replace(/\B(?=(\d{3})+$)/g, ",")}${kept && "."}${kept}`;
}

String.prototype.localeCompare = localeCompare;
Object.defineProperty(Number.prototype, "toLocaleString", { value: numberText, writable: true, configurable: true });
for (const name of /** @type {const} */ (["toLocaleString", "toLocaleDateString", "toLocaleTimeString"])) {
  const plain = Date.prototype[name];
  Date.prototype[name] = function (/** @type {unknown[]} */ ...args) {
    if (args.length > 0) unsupported("such format of dates");
    return plain.call(this);
  };
}
