// The escape sequences that set colour and weight, as styles. A colour is always built from numbers.

/**
 * @typedef {object} Pen
 * @property {string} [ink]
 * @property {string} [paper]
 * @property {boolean} [bold]
 * @property {boolean} [dim]
 * @property {boolean} [italic]
 * @property {boolean} [underline]
 * @property {boolean} [inverse]
 */

/** The bright eight are the same: the style sheet sets the lightness, to suit the theme. */
const BASIC = ["#666", "#d22", "#1a3", "#c90", "#26e", "#b3c", "#0ab", "#999"];

/** @type {Record<number, Pen>} */
const switches = {
  1: { bold: true },
  2: { dim: true },
  3: { italic: true },
  4: { underline: true },
  7: { inverse: true },
  22: { bold: false, dim: false },
  23: { italic: false },
  24: { underline: false },
  27: { inverse: false },
  39: { ink: undefined },
  49: { paper: undefined },
};

/** @param {number[]} levels */
const rgb = (levels) => (levels.length === 3 ? `rgb(${levels.map((level) => Math.min(level, 255))})` : undefined);

/** @param {number} index one of 256 */
function indexed(index) {
  if (index < 16) return BASIC[index % 8];
  if (index >= 232) return rgb(Array(3).fill(8 + 10 * (index - 232)));
  const steps = [36, 6, 1].map((place) => Math.floor((index - 16) / place) % 6);
  return rgb(steps.map((step) => step && 55 + 40 * step));
}

/**
 * Takes the numbers of one colour from the start of `codes`.
 * @param {number[]} codes
 */
const takeColour = (codes) => (codes.shift() === 5 ? indexed(codes.shift() ?? 0) : rgb(codes.splice(0, 3)));

/**
 * Turns the form with colons, in which a true colour may name a colour space, into the one with semicolons.
 * @param {string} parameter
 */
function numbersOf(parameter) {
  const parts = parameter.split(":").map(Number);
  if (parts[0] === 4) return [parts[1] === 0 ? 24 : 4];
  return parts.length > 5 ? [parts[0], parts[1], ...parts.slice(3, 6)] : parts;
}

/**
 * @param {Pen} pen
 * @param {string} parameters digits, colons and semicolons
 * @returns {Pen}
 */
export function restyle(pen, parameters) {
  const codes = parameters.split(";").flatMap(numbersOf);
  let next = { ...pen };
  for (let code = codes.shift(); code !== undefined; code = codes.shift()) {
    const [tens, basic] = [Math.floor(code / 10), BASIC[code % 10]];
    if (code === 0) next = {};
    else if (code === 38) next.ink = takeColour(codes);
    else if (code === 48) next.paper = takeColour(codes);
    else if (code === 58) takeColour(codes);
    else if (basic && (tens === 3 || tens === 9)) next.ink = basic;
    else if (basic && (tens === 4 || tens === 10)) next.paper = basic;
    else Object.assign(next, switches[code]);
  }
  return next;
}

/**
 * The attributes of an element that is written with a pen, or null for plain text.
 * @param {Pen} pen
 */
export function attributesOf({ inverse, ...pen }) {
  if (inverse) [pen.ink, pen.paper] = [pen.paper, pen.ink ?? BASIC[0]];
  const classes = Object.entries(pen).flatMap(([name, value]) => (value ? `ansi-${name}` : []));
  return classes.length > 0 ? { class: classes.join(" "), style: { "--ink": pen.ink, "--paper": pen.paper } } : null;
}
