// Loads Monaco on first use, as the global `monaco`, and says how Alcove sets it up.
import { spawnText } from "../../host/spawn.js";
import { nameOf } from "../files/paths.js";
import { followTheme } from "./theme.js";

const ROOT = new URL("../../vendor/monaco/vs", import.meta.url).href;

/** Monaco's worker is a classic script, and from a blob it cannot tell where its modules are. */
const WORKER = `self.MonacoEnvironment = { baseUrl: ${JSON.stringify(new URL(".", ROOT))} };
importScripts(${JSON.stringify(`${ROOT}/base/worker/workerMain.js`)});`;

/** These add 7 MB and see one file at a time, so they would mark every import as wrong. Colouring does not need them. */
const ABSENT_SERVICES = ["typescript/tsMode", "css/cssMode", "html/htmlMode"];

/** @type {Promise<void> | null} */
let loading = null;

/** A load that failed is tried afresh by the next call. */
export function loadMonaco() {
  loading ??= load().catch((cause) => {
    loading = null;
    // The loader would take the link of a stylesheet that never came for a loaded one.
    document.querySelector(`link[href^="${ROOT}"]`)?.remove();
    throw new Error("The editor could not be loaded. Check the connection, then try again.", { cause });
  });
  return loading;
}

async function load() {
  window.MonacoEnvironment = { getWorker: (_, name) => spawnText(WORKER, { name }) };
  if (typeof require === "function") require.reset();
  else await runScript(`${ROOT}/loader.js`);
  require.config({ paths: { vs: ROOT } });
  for (const service of ABSENT_SERVICES) {
    define(`vs/language/${service}`, [], () => ({ setupMode() {}, setupTypeScript() {}, setupJavaScript() {} }));
  }
  await new Promise((resolve, reject) => require(["vs/editor/editor.main"], () => resolve(null), reject));
  followTheme();
}

/** @param {string} src */
function runScript(src) {
  return new Promise((onload, onerror) => {
    document.head.append(Object.assign(document.createElement("script"), { src, onload, onerror }));
  });
}

/** @returns {monaco.editor.IEditorOptions} */
export function editorOptions() {
  return {
    automaticLayout: true,
    fontFamily: getComputedStyle(document.body).getPropertyValue("--font-mono"),
    fontSize: 13,
    lineHeight: 20,
    lineNumbersMinChars: 4,
    renderFinalNewline: "on",
    padding: { top: 8, bottom: 8 },
    minimap: { enabled: false },
    stickyScroll: { enabled: false },
    overviewRulerBorder: false,
    hideCursorInOverviewRuler: true,
    scrollBeyondLastLine: false,
    scrollbar: { useShadows: false, verticalScrollbarSize: 10, horizontalScrollbarSize: 10 },
    // Hovers draw Markdown, images included, and a link is one click from another host.
    hover: { enabled: false },
    links: false,
    // Nothing changes the text but the typist: Enter is a new line, never a suggestion.
    unusualLineTerminators: "off",
    quickSuggestions: false,
    suggestOnTriggerCharacters: false,
    dropIntoEditor: { enabled: false },
    // These two leave a rejected promise behind when an editor closes while they wait.
    occurrencesHighlight: "off",
    colorDecorators: false,
    unicodeHighlight: { ambiguousCharacters: false },
  };
}

/** @param {string} path */
export function languageOf(path) {
  const name = nameOf(path);
  const language = monaco.languages
    .getLanguages()
    .find(
      ({ filenames, extensions }) =>
        filenames?.includes(name) || extensions?.some((extension) => name.toLowerCase().endsWith(extension)),
    );
  return language?.id ?? "plaintext";
}
