// A model's Markdown. Files can steer what a model writes, so drawing it must run nothing and fetch nothing.
import { Marked } from "../vendor/marked.js";
import DOMPurify from "../vendor/purify.js";
import { html, useLayoutEffect, useRef } from "./preact.js";

/** @type {import("../vendor/marked.js").MarkedExtension} */
export const inertMarkdown = {
  breaks: true,
  // With no rule that recognises raw HTML, it stays text.
  tokenizer: { html: () => undefined, tag: () => undefined },
  renderer: {
    image({ raw, href, text }) {
      const label = `Image: ${text || "untitled"}`;
      return this.link({ type: "link", raw, href, text: label, tokens: [{ type: "text", raw: label, text: label }] });
    },
    checkbox: ({ checked }) => (checked ? "☑ " : "☐ "),
  },
};
const marked = new Marked(inertMarkdown);

const ALLOWED_TAGS =
  "a blockquote br code del em h1 h2 h3 h4 h5 h6 hr li ol p pre span strong table tbody td th thead tr ul";

/**
 * `onDrawn` may add to what was drawn, and returns a function that is called when that goes.
 * @param {{text: string, parser?: Marked, onDrawn?: (element: HTMLElement) => () => void}} props
 */
export function Markdown({ text, parser = marked, onDrawn }) {
  const element = useRef(/** @type {HTMLElement | null} */ (null));
  useLayoutEffect(() => {
    const drawn = /** @type {HTMLElement} */ (element.current);
    drawn.replaceChildren(draw(text, parser));
    return onDrawn?.(drawn);
  }, [text]);
  return html`<div class="markdown" ref=${element} />`;
}

/**
 * @param {string} text
 * @param {Marked} parser
 */
function draw(text, parser) {
  let markup;
  try {
    markup = parser.parse(text, { async: false });
  } catch {
    // Thousands of nested quotes or lists overflow the parser's stack.
    return create("pre", { textContent: text });
  }
  const fragment = DOMPurify.sanitize(markup, {
    ALLOWED_TAGS: ALLOWED_TAGS.split(" "),
    ALLOWED_ATTR: ["href", "align", "start"],
    RETURN_DOM_FRAGMENT: true,
  });
  if (!fragment) return text;
  fragment.querySelectorAll("a").forEach(revealTarget);
  fragment.querySelectorAll("pre").forEach(addCopyButton);
  return fragment;
}

/**
 * Says where a link leads. Only web addresses stay links; any other target is left in `data-target`.
 * @param {HTMLAnchorElement} link
 */
function revealTarget(link) {
  const written = link.getAttribute("href") ?? "";
  const url = URL.parse(written);
  const web = url !== null && ["http:", "https:"].includes(url.protocol);
  // A name before an @ would pass for the host.
  if (web) Object.assign(url, { username: "", password: "" });
  const target = web ? url.href : unescaped(written);
  if (target && ![link.textContent, `${link.textContent}/`].includes(target)) {
    link.after(create("span", { className: "hint", textContent: ` (${target})` }));
  }
  // With a direction of its own, the label cannot use bidirectional controls to turn the target round.
  if (web) Object.assign(link, { href: target, dir: "auto", target: "_blank", rel: "noopener noreferrer" });
  else {
    const label = create("span", { dir: "auto" });
    label.dataset.target = target;
    label.append(...link.childNodes);
    link.replaceWith(label);
  }
}

/** @param {string} address */
function unescaped(address) {
  try {
    return decodeURI(address);
  } catch {
    return address;
  }
}

/** @param {HTMLPreElement} code */
function addCopyButton(code) {
  const button = create("button", { className: "button small", textContent: "Copy" });
  button.onclick = async () => {
    const copying = navigator.clipboard.writeText(code.textContent);
    button.textContent = await copying.then(
      () => "Copied",
      () => "Not copied",
    );
  };
  button.onblur = () => button.replaceChildren("Copy");
  const block = create("div", { className: "code-block" });
  code.tabIndex = 0;
  code.replaceWith(block);
  block.append(code, button);
}

/**
 * @param {string} tag
 * @param {{className?: string, textContent?: string, dir?: string}} properties
 */
function create(tag, properties) {
  return Object.assign(document.createElement(tag), properties);
}
