// Which files were open in each project.

import { readLocal, writeLocal } from "../../host/local-storage.js";

const FORMAT = 1;

/** @param {string} project */
const keyOf = (project) => `alcove.tabs.${project}`;

/**
 * @param {string} project
 * @returns {{paths: string[], active: string | null}}
 */
export function recallTabs(project) {
  const { format, paths, active } = readLocal(keyOf(project));
  return format === FORMAT && Array.isArray(paths) ? { paths: paths.map(String), active } : { paths: [], active: null };
}

/**
 * @param {string} project
 * @param {string[]} paths
 * @param {string | null} active
 */
export function rememberTabs(project, paths, active) {
  writeLocal(keyOf(project), paths.length > 0 ? { format: FORMAT, paths, active } : null);
}
