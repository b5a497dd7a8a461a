// The preview of an HTML file.
import { nameOf } from "../files/paths.js";
import { html } from "../preact.js";
import { Player } from "./player.js";
import "./style.js";

/** @param {import("../editor/viewers.js").ViewerProps} props */
export function HTMLView({ file }) {
  return html`<${Player} page=${{ title: nameOf(file.path), html: file.buffer?.text ?? "" }} />`;
}
