// Attachments as they are drawn: in the prompt box, and under a message that was sent.
import { IconButton } from "../controls.js";
import { nameOf } from "../files/paths.js";
import { Icon } from "../icons.js";
import { FileLink } from "../links.js";
import { html, useEffect, useMemo } from "../preact.js";

/** @import { Attachment } from "../../protocol.js" */
/** @import { Pill } from "./draft.js" */

/** @param {{pills: Pill[], onRemove: (pill: Pill) => void}} props */
export function Pills({ pills, onRemove }) {
  if (pills.length === 0) return null;
  // A long list scrolls, and a refusal must not be out of sight.
  const ordered = pills.toSorted((a, b) => Number(b.status === "refused") - Number(a.status === "refused"));
  return html`<ul class="list pills" aria-label="Attachments">
    ${ordered.map((pill) => html`<${DraftPill} key=${pill.id} pill=${pill} onRemove=${() => onRemove(pill)} />`)}
  </ul>`;
}

/** @param {{pill: Pill, onRemove: () => void}} props */
function DraftPill({ pill: { name, status, kind, detail, note, progress, path, picture }, onRemove }) {
  const refused = status === "refused";
  return html`<li class="pill row ${status} ${note ? "noted" : ""}">
    ${picture && !refused ? html`<${Thumbnail} file=${picture} />` : html`<${Icon} name=${note ? "alert" : kind} />`}
    <div class="grow" role=${note ? "alert" : undefined}>
      <span class="pill-name truncate" title=${name}><${FileLink} path=${path}>${name}<//></span>
      <span class="hint">${[refused ? "Not attached" : detail, withoutPath(note, path)].filter(Boolean).join(" · ")}</span>
      ${status === "arriving" && html`<progress ...${progress ? { value: progress } : {}} aria-label="Attaching ${name}" />`}
    </div>
    <${IconButton} icon="close" label="Remove ${name}" onClick=${onRemove} />
  </li>`;
}

/**
 * The core starts a note with the file's path, and the pill has named the file already.
 * @param {string | undefined} note
 * @param {string | undefined} path
 */
function withoutPath(note, path) {
  return note?.startsWith(`${path}: `) ? note.slice(`${path}: `.length) : note;
}

/** @param {{file: File}} props */
function Thumbnail({ file }) {
  const url = useMemo(() => URL.createObjectURL(file), [file]);
  useEffect(() => () => URL.revokeObjectURL(url), [url]);
  return html`<img src=${url} alt="" decoding="async" draggable=${false} />`;
}

/** @type {Record<string, {icon: string, words: string}>} */
const outcomes = {
  whole: { icon: "file", words: "Sent whole" },
  part: { icon: "file", words: "Sent in part" },
  image: { icon: "image", words: "Sent as an image" },
  none: { icon: "alert", words: "Not sent" },
};

/** @param {{attachments: Attachment[]}} props */
export function SentAttachments({ attachments }) {
  const pills = attachments.map(({ path, sent, note }) => {
    const { icon, words } = outcomes[sent] ?? outcomes.none;
    return html`<li class="pill row ${sent === "none" ? "noted" : ""}">
      <${Icon} name=${icon} />
      <div class="grow">
        <span class="pill-name truncate" title=${path}><${FileLink} path=${path}>${nameOf(path)}<//></span>
        <span class="hint">${words}${note && ` · ${withoutPath(note, path)}`}</span>
      </div>
    </li>`;
  });
  return html`<ul class="list pills sent" aria-label="Attached to this message">${pills}</ul>`;
}
