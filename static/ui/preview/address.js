// What an address in a Markdown file names in the project.
import { parentOf } from "../files/paths.js";

/** @param {string} address */
export const isOutside = (address) => /^([a-z][a-z\d+.-]*:|\/\/)/i.test(address);

/**
 * A percent sign that starts no escape is a part of the name.
 * @param {string} part
 */
function decoded(part) {
  return part.replace(/(%[\da-f]{2})+/gi, (escapes) => {
    try {
      return decodeURIComponent(escapes);
    } catch {
      return escapes;
    }
  });
}

/**
 * Gives null for an address that leaves the project, or the mount that the file is in.
 * @param {string} address
 * @param {string} from the path of the file that has it
 * @returns {{path: string, fragment: string} | null}
 */
export function resolve(address, from) {
  if (isOutside(address)) return null;
  const [, written, rest = ""] = /^([^?#]*)[^#]*(?:#(.*))?/s.exec(address) ?? [];
  const fragment = decoded(rest);
  if (!written) return { path: from, fragment };

  const relative = decoded(written).replaceAll("\\", "/");
  const names = parentOf(from).split("/").filter(Boolean);
  const root = names[0]?.endsWith(":") ? names.splice(0, 1) : [];
  if (relative.startsWith("/")) names.length = 0;
  for (const name of relative.split("/")) {
    if (name === ".." && names.pop() === undefined) return null;
    if (!["", ".", ".."].includes(name)) names.push(name);
  }
  if (root.length === 0 && names[0]?.includes(":")) return null;
  return { path: [...root, ...names].join("/"), fragment };
}

/**
 * Finds a heading by the name that GitHub gives it, in which a repeated one has a number.
 * @param {HTMLElement} page
 * @param {string} fragment
 */
export function headingAt(page, fragment) {
  /** @param {string} text */
  const slugOf = (text) =>
    text
      .trim()
      .toLowerCase()
      .normalize()
      .replace(/[^\p{L}\p{M}\p{N} _-]/gu, "")
      .replaceAll(" ", "-");
  const wanted = slugOf(fragment);
  /** @type {Map<string, number>} */
  const repeats = new Map();
  for (const heading of /** @type {NodeListOf<HTMLElement>} */ (page.querySelectorAll("h1, h2, h3, h4, h5, h6"))) {
    const words = /** @type {HTMLElement} */ (heading.cloneNode(true));
    for (const added of words.querySelectorAll(".hint, [data-picture]")) added.remove();
    const slug = slugOf(words.textContent);
    const earlier = repeats.get(slug) ?? 0;
    if (wanted === (earlier ? `${slug}-${earlier}` : slug)) return heading;
    repeats.set(slug, earlier + 1);
  }
  return null;
}
