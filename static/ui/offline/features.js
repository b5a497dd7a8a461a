// Which features the files of the release belong to.

/** @import { ReleaseFile } from "../../sw/cache.js" */

/** @type {(pattern: RegExp) => (file: ReleaseFile) => boolean} */
const under = (pattern) => (file) => pattern.test(file.path);

/** @param {ReleaseFile} file */
const isEssential = ({ tier }) => tier === "start" || tier === "essential";

const named = [
  { name: "Chat, editor, search, git and the vault", needs: isEssential },
  { name: "Workbooks, queries and charts", needs: under(/^(sheet|sql)\.wasm/) },
  { name: "Word, PDF, slides and mail", needs: under(/^((document|pdf)\.wasm|vendor\/(pdf|docx)\/)/) },
  { name: "Scans and photos", needs: under(/^(pdf\.wasm|vendor\/(pdf|ocr)\/)/) },
  { name: "Scripts and checks of code", needs: under(/^((js)?syntax\.wasm|wasi\.wasm|vendor\/(python|quickjs)\/)/) },
  { name: "Running a model in this tab", needs: under(/^vendor\/wllama\//) },
];

const features = [
  ...named,
  { name: "Everything else", needs: (/** @type {ReleaseFile} */ file) => !named.some(({ needs }) => needs(file)) },
];

/** @param {ReleaseFile[]} files */
export const sizeOf = (files) => files.reduce((sum, { size }) => sum + size, 0);

/**
 * Each feature, with the files that it still lacks. None works without the essentials.
 * @param {ReleaseFile[]} missing
 */
export const readiness = (missing) =>
  features.map(({ name, needs }) => ({ name, lacks: missing.filter((file) => needs(file) || isEssential(file)) }));
