// Which files were open in each project.

const FORMAT = 1;

/** @param {string} project */
const keyOf = (project) => `alcove.tabs.${project}`;

/**
 * @param {string} project
 * @returns {{paths: string[], active: string | null}}
 */
export function recallTabs(project) {
  try {
    const { format, paths, active } = JSON.parse(localStorage.getItem(keyOf(project)) ?? "{}");
    if (format === FORMAT) return { paths: paths.map(String), active };
  } catch {
    // A damaged list costs only the reopening of some tabs: drafts are stored apart.
  }
  return { paths: [], active: null };
}

/**
 * @param {string} project
 * @param {string[]} paths
 * @param {string | null} active
 */
export function rememberTabs(project, paths, active) {
  try {
    if (paths.length === 0) localStorage.removeItem(keyOf(project));
    else localStorage.setItem(keyOf(project), JSON.stringify({ format: FORMAT, paths, active }));
  } catch {
    // The same goes for full storage.
  }
}
