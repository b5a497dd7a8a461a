// Small records that the page can do without: blocked, full or damaged storage must not keep it from working.

/** @type {(key: string) => Record<string, any>} Empty where there is none to read. */
export function readLocal(key) {
  try {
    return JSON.parse(localStorage.getItem(key) ?? "null") ?? {};
  } catch {
    return {};
  }
}

/** @type {(key: string, record: object | null) => void} null removes it. */
export function writeLocal(key, record) {
  try {
    if (record) localStorage.setItem(key, JSON.stringify(record));
    else localStorage.removeItem(key);
  } catch {
    // It then lasts until the page closes.
  }
}
