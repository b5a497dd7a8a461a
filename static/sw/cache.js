// The files of one release, in a cache of their own. Nothing enters it, or leaves it for a page, without its hash.

/**
 * What internal/site/release writes. An entry is a size, and the hash of each form in which the file may arrive.
 * @typedef {{id: string, policy: string, tiers: Record<string, Record<string, Record<string, [number, ...string[]]>>>}} Release
 */
/** @typedef {{path: string, tier: string, size: number, hashes: string[]}} ReleaseFile */
/** @typedef {{body: ArrayBuffer, headers: Headers}} Copy */
/** @typedef {ReleaseCache} Cache */

/** Where a cache lists the paths of each tier, for the release after it. The number is the format's version. */
const LISTING = "listing-1.json";
const DOWNLOADS_AT_ONCE = 6;
const HASH_BYTES = 12;

class ReleaseCache {
  /** @type {Map<string, ReleaseFile>} */
  files = new Map();
  #base = new URL(".", location.href);
  /** Copies of Alcove under other paths share the origin's caches. A path never holds a space. */
  #family = `alcove ${this.#base.pathname} `;
  #name;
  /** @type {Map<string, Promise<Copy>>} */
  #arriving = new Map();

  /** @param {Release} release */
  constructor({ id, tiers }) {
    this.#name = this.#family + id;
    for (const [tier, directories] of Object.entries(tiers)) {
      for (const [directory, entries] of Object.entries(directories)) {
        for (const [name, [size, ...hashes]] of Object.entries(entries)) {
          this.files.set(directory + name, { path: directory + name, tier, size, hashes });
        }
      }
    }
  }

  /**
   * The file from the cache, or else from the host.
   * @param {ReleaseFile} file
   * @param {(storing: Promise<unknown>) => void} waitUntil
   */
  async read(file, waitUntil) {
    const cached = await this.#match(file.path).catch(() => undefined);
    if (cached) return cached;
    const { copy, stored } = this.#obtain(file);
    // A full disk must not keep the page from its file.
    waitUntil(stored.catch(() => {}));
    const { body, headers } = await copy;
    return new Response(body, { headers });
  }

  /** @param {ReleaseFile} file */
  async keep(file) {
    if (!(await this.#match(file.path))) await this.#obtain(file).stored;
  }

  async missing() {
    const held = await this.#held(this.#name);
    return [...this.files.values()].filter(({ path }) => !held.has(path));
  }

  /** The names of this copy's caches, of any release. */
  async relatives() {
    return (await caches.keys()).filter((name) => name.startsWith(this.#family));
  }

  /** Stores the pages, which have no hash to tell later whether they are still this release's, and their script. */
  async installFirst() {
    if (this.files.size === 0) return;
    const start = [...this.files.values()].filter(({ tier }) => tier === "start");
    await Promise.all([this.#storeListing(), forEach(start, (file) => this.keep(file))]);
  }

  /**
   * Stores all that works offline with the earlier releases, or fails and leaves nothing.
   * @param {string[]} earlier their caches
   */
  async installUpdate(earlier) {
    try {
      const wanted = await this.#wanted(earlier);
      await forEach(wanted, (file) => this.#inherit(file, earlier));
      if (wanted.length > 0) await this.#storeListing();
      // A release that took over meanwhile has deleted the others' caches.
      if ((await this.missing()).some((file) => wanted.includes(file))) throw new Error("The update was overtaken.");
    } catch (error) {
      // A host that has gone back to the running release shares its cache.
      if (!earlier.includes(this.#name)) await caches.delete(this.#name);
      throw error;
    }
  }

  async deleteOthers() {
    for (const name of await this.relatives()) if (name !== this.#name) await caches.delete(name);
  }

  /**
   * The essentials, each file that was held, and the new files of each tier that was held whole.
   * @param {string[]} earlier
   */
  async #wanted(earlier) {
    const [tiers, paths] = [new Set(["start", "essential"]), new Set()];
    for (const name of earlier) {
      const held = await this.#held(name);
      for (const path of held) paths.add(path);
      /** @type {Record<string, string[]>} */
      const listing = (await (await this.#match(LISTING, name))?.json()) ?? {};
      for (const [tier, all] of Object.entries(listing)) if (all.every((path) => held.has(path))) tiers.add(tier);
    }
    return [...this.files.values()].filter(({ tier, path }) => tiers.has(tier) || paths.has(path));
  }

  /**
   * Takes an unchanged file from an earlier cache, and any other from the host.
   * @param {ReleaseFile} file
   * @param {string[]} earlier
   */
  async #inherit(file, earlier) {
    for (const name of file.hashes.length > 0 ? earlier : []) {
      const response = await this.#match(file.path, name);
      const copy = response && (await checked(file, response));
      if (copy) return this.#store(file.path, copy);
    }
    await this.keep(file);
  }

  /**
   * Those who ask before the file is stored share one download.
   * @param {ReleaseFile} file
   */
  #obtain(file) {
    const copy = this.#arriving.get(file.path) ?? download(file, this.#address(file.path));
    this.#arriving.set(file.path, copy);
    const stored = copy.then((arrived) => this.#store(file.path, arrived));
    return { copy, stored: stored.finally(() => this.#arriving.delete(file.path)) };
  }

  #storeListing() {
    /** @type {Record<string, string[]>} */
    const listing = {};
    for (const { tier, path } of this.files.values()) listing[tier] = [...(listing[tier] ?? []), path];
    return this.#store(LISTING, { body: JSON.stringify(listing) });
  }

  /** @type {(path: string, copy: {body: BodyInit, headers?: Headers}) => Promise<void>} */
  #store = async (path, { body, headers }) =>
    (await caches.open(this.#name)).put(this.#address(path), new Response(body, { headers }));

  /** @type {(path: string, cacheName?: string) => Promise<Response | undefined>} */
  #match = (path, cacheName = this.#name) => caches.match(this.#address(path), { cacheName });

  /** @param {string} name */
  async #held(name) {
    const requests = (await caches.has(name)) ? await (await caches.open(name)).keys() : [];
    return new Set(requests.map(({ url }) => decodeURIComponent(url.slice(this.#base.href.length))));
  }

  /** @param {string} path */
  #address(path) {
    return this.#base.href + path.split("/").map(encodeURIComponent).join("/");
  }
}

/**
 * Works on a few files at once. After a failure it starts no more, and waits for the rest, which may still write.
 * @param {ReleaseFile[]} files
 * @param {(file: ReleaseFile) => Promise<void>} work
 */
async function forEach(files, work) {
  const queue = files.values();
  /** @type {unknown[]} */
  const failures = [];
  const lane = async () => {
    for (const file of queue) if (failures.length === 0) await work(file).catch((error) => failures.push(error));
  };
  await Promise.all(Array.from({ length: DOWNLOADS_AT_ONCE }, lane));
  if (failures.length > 0) throw failures[0];
}

/**
 * @param {ReleaseFile} file
 * @param {string} address
 * @returns {Promise<Copy>}
 */
async function download(file, address) {
  // With a hash to check, a copy in the HTTP cache is good at any age.
  /** @type {RequestCache[]} */
  const attempts = file.hashes.length > 0 ? ["force-cache", "reload"] : ["reload"];
  let status = 0;
  for (const cache of attempts) {
    const response = await fetch(address, { cache }).catch((cause) => {
      throw new Error(`${file.path} could not be fetched. Check the connection, then try again.`, { cause });
    });
    const copy = response.ok && (await checked(file, response));
    if (copy) return copy;
    status = response.status;
  }
  if (status !== 200 && status !== 404)
    throw new Error(`The host answered ${status} for ${file.path}. Try again later.`);
  throw Object.assign(new Error(`The host no longer has this version of ${file.path}. Update Alcove.`), {
    replaced: true,
  });
}

/**
 * @param {ReleaseFile} file
 * @param {Response} response
 * @returns {Promise<Copy | null>} null for other bytes than the release's
 */
async function checked({ hashes }, response) {
  const body = await response.arrayBuffer();
  if (!(hashes.length > 0 ? hashes.includes(await hashOf(body)) : isOwnPage(body))) return null;
  const headers = new Headers(response.headers);
  for (const aboutTransfer of ["Content-Encoding", "Content-Length", "Vary"]) headers.delete(aboutTransfer);
  return { body, headers };
}

/** @param {ArrayBuffer} body */
async function hashOf(body) {
  return btoa(String.fromCharCode(...new Uint8Array(await crypto.subtle.digest("SHA-256", body), 0, HASH_BYTES)));
}

/**
 * A page has no hash. Its policy tells it from a host's sign-in or maintenance page, which must not be kept.
 * @param {ArrayBuffer} body
 */
const isOwnPage = (body) => /<meta[^>]+wasm-unsafe-eval/.test(new TextDecoder().decode(body));

Object.assign(self, { ReleaseCache });
