// The ways to show a file, and which one suits it.
import { Failure } from "../controls.js";
import { download } from "../download.js";
import { isDelimited, isMarkdown, nameOf } from "../files/paths.js";
import { useAction, useLoaded } from "../hooks.js";
import { Icon } from "../icons.js";
import { lazy } from "../lazy.js";
import { html, useLayoutEffect, useState } from "../preact.js";
import { DiffView } from "./diff-view.js";
import { useEditors } from "./editors.js";
import { Placeholder, Waiting } from "./notices.js";
import { TextView } from "./text-view.js";

/** @import { OpenFile } from "./file.js" */
/** @typedef {{file: OpenFile, onDetail: (detail: string) => void}} ViewerProps `onDetail` writes in the status line */
/** @typedef {{suits: (file: OpenFile) => unknown, View: (props: ViewerProps) => unknown}} Viewer */

const GridView = lazy(() => import("../grid/workbook.js").then((m) => m.GridView));
const HTMLView = lazy(() => import("../figures/html-view.js").then((m) => m.HTMLView));
const PDFView = lazy(() => import("../documents/pdf-view.js").then((m) => m.PDFView));
const WordView = lazy(() => import("../documents/word-view.js").then((m) => m.WordView));
const MarkdownView = lazy(() => import("../preview/markdown-view.js").then((m) => m.MarkdownView));

/** @type {Viewer[]} Other ways to show a text, which the user can switch to. */
const PREVIEWS = [
  { suits: ({ path }) => isMarkdown(path), View: MarkdownView },
  { suits: ({ path }) => /\.svg$/i.test(path), View: ImageView },
  { suits: ({ path }) => /\.html?$/i.test(path), View: HTMLView },
  { suits: ({ path, dirty, gone }) => isDelimited(path) && !dirty && !gone, View: GridView },
];

/** @type {Viewer[]} The first that suits is used. */
const VIEWERS = [
  { suits: ({ mode }) => mode === "compare", View: ConflictView },
  { suits: ({ changingForm }) => changingForm, View: Waiting },
  { suits: ({ buffer }) => buffer, View: TextView },
  { suits: ({ gone }) => gone, View: MissingView },
  { suits: ({ mode, disk }) => mode === "preview" && disk?.type === "application/pdf", View: PDFView },
  { suits: ({ mode, disk }) => mode === "preview" && disk?.type?.includes("wordprocessingml"), View: WordView },
  { suits: ({ disk, path }) => disk?.kind === "workbook" || isDelimited(path), View: GridView },
  { suits: ({ disk }) => disk?.kind === "image", View: ImageView },
];

/** @param {OpenFile} file */
function previewFor(file) {
  return file.buffer && PREVIEWS.find(({ suits }) => suits(file))?.View;
}

/**
 * What the switch calls a file's source and its preview, if it has both.
 * @param {OpenFile} file
 */
export function modeNames(file) {
  if (file.hasTwoForms) {
    if (file.dirty || file.gone) return null;
    if (file.disk?.type === "application/pdf") return ["Text", "Pages"];
    return file.disk?.type?.includes("wordprocessingml") ? ["Text", "Document"] : ["Source", "Text"];
  }
  if (!previewFor(file)) return null;
  return isDelimited(file.path) ? ["Text", "Grid"] : ["Source", "Preview"];
}

/** @param {OpenFile} file */
export function viewerFor(file) {
  return (
    (file.mode === "preview" && previewFor(file)) || (VIEWERS.find(({ suits }) => suits(file))?.View ?? OpaqueView)
  );
}

/** @param {ViewerProps} props */
function ConflictView({ file: { path, disk, buffer } }) {
  return html`<${DiffView} path=${path} before=${disk?.text ?? ""} after=${buffer?.text} sides=${["On disk", "Yours"]} />`;
}

/** @param {ViewerProps} props */
function MissingView({ file }) {
  return html`<${Placeholder} icon="file" text="There is no ${file.path}. It may have been deleted or moved." />`;
}

/** @param {ViewerProps & {why?: string}} props */
function OpaqueView({ file, why = file.disk?.note || "This file cannot be shown as text." }) {
  const { host } = useEditors();
  const { run, pending, error } = useAction();
  async function save() {
    const { data } = await host.call("files.read", { path: file.path });
    download(new File([data], nameOf(file.path)));
  }
  return html`<${Placeholder} icon="file" text=${why}>
    <button class="button" disabled=${pending} onClick=${() => run(save)}><${Icon} name="download" />Download</button>
    <${Failure} error=${error} />
  <//>`;
}

/** @param {ViewerProps} props */
function ImageView({ file, onDetail }) {
  const { host } = useEditors();
  const { path, disk } = file;
  const source = file.buffer?.text;
  const { value: image, error } = useLoaded(async () => {
    if (source !== undefined) return new Blob([source], { type: "image/svg+xml" });
    return new Blob([(await host.call("files.read", { path })).data], { type: disk?.type });
  }, [source, disk?.version, disk?.modified]);
  const [url, setURL] = useState("");
  const [damaged, setDamaged] = useState("");
  useLayoutEffect(() => {
    if (!image) return;
    const made = URL.createObjectURL(image);
    setURL(made);
    return () => {
      URL.revokeObjectURL(made);
      onDetail("");
    };
  }, [image]);

  // An SVG opened by its address, outside an img, would run its scripts in this origin. So the address ends here.
  /** @param {import("../preact.js").EventOn<HTMLImageElement>} event */
  function settled({ type, currentTarget: { naturalWidth, naturalHeight } }) {
    URL.revokeObjectURL(url);
    if (type === "load") onDetail(`${naturalWidth} × ${naturalHeight} px`);
    else setDamaged(url);
  }
  if (error || (url && damaged === url)) {
    return html`<${OpaqueView} file=${file} why=${error?.message ?? "This image is damaged, or of a kind that this browser cannot draw."} />`;
  }
  if (!url) return html`<${Waiting} />`;
  return html`<div class="editor-image row"><img src=${url} alt=${nameOf(path)} onLoad=${settled} onError=${settled} /></div>`;
}
