// Starts the service worker. The page is never reloaded for it: frames opened from then on are served by it.

/** Resolves once the worker can answer requests. */
export async function startServiceWorker() {
  if (!navigator.serviceWorker) throw new Error("This window has no service workers.");
  const registration = await navigator.serviceWorker.register(new URL("../sw.js", import.meta.url));
  const worker = registration.active ?? registration.waiting ?? registration.installing;
  while (worker?.state !== "activated") {
    if (!worker || worker.state === "redundant") throw new Error("The service worker could not be installed.");
    await new Promise((changed) => worker.addEventListener("statechange", changed, { once: true }));
  }
}
