// The service worker. It is a classic script, since not every browser can run one as a module.
const worker = /** @type {any} */ (self);

worker.importScripts("ui/figures/shell.js");

/** @type {Map<string, (request: Request) => Response | Promise<Response>>} By address, relative to this file. */
const routes = new Map([["sandbox", worker.sandboxResponse]]);

/**
 * @param {Request} request
 * @returns {Response | Promise<Response> | undefined} nothing for a request that is left to the browser
 */
function answer(request) {
  const base = new URL(".", location.href).href;
  const [address] = request.url.split(/[?#]/);
  return address.startsWith(base) ? routes.get(address.slice(base.length))?.(request) : undefined;
}

// Nothing is cached, so a new version can take over at once.
worker.addEventListener("install", () => worker.skipWaiting());

worker.addEventListener("fetch", (/** @type {any} */ event) => {
  const response = answer(event.request);
  if (response) event.respondWith(response);
});
