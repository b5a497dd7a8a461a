// Each project's search index has a database to itself. It is a cache, so it can be dropped at any time.

/** @param {string} location */
export const indexDatabase = (location) => `alcove-index-${location}`;

/**
 * Whatever opens the database after this call finds it empty.
 * @param {string} location
 */
export function dropIndex(location) {
  indexedDB.deleteDatabase(indexDatabase(location));
}
