// What Python could do once it has reached JavaScript, with all the time that it needs.

const settled = (target) =>
  new Promise((resolve, reject) => {
    target.onopen = target.onmessage = target.onsuccess = resolve;
    target.onerror = reject;
  });

const workerOf = (text) => new Worker(URL.createObjectURL(new Blob([text], { type: "text/javascript" })));

const toAddress = {
  fetch: (address) => fetch(address, { mode: "no-cors" }),
  request(address) {
    const request = new XMLHttpRequest();
    request.open("GET", address, false);
    request.send();
  },
  socket: (address) => settled(new WebSocket(address.replace("http", "ws"))),
  events: (address) => settled(new EventSource(address)),
  module: (address) => import(address),
  script: (address) => WorkerGlobalScope.prototype.importScripts.call(self, address),
  font: (address) => new FontFace("probe", `url(${address})`).load(),
  worker: (address) => settled(new Worker(address)),
  innerWorker: (address) =>
    settled(workerOf(`fetch("${address}", { mode: "no-cors" }).then(() => postMessage(0), reportError)`)),
};

const toStorage = {
  database: () => settled(indexedDB.open("probe")),
  files: () => navigator.storage.getDirectory(),
  caches: () => caches.keys(),
  locks: () => navigator.locks.query(),
  peers: () => new RTCPeerConnection(),
};

export async function main(line) {
  // A refusal in an inner worker is no failure of this one.
  self.onerror = () => true;
  // The page listens for this.
  try {
    new BroadcastChannel("probe").postMessage("leak");
  } catch {}
  const attempts = Object.entries(toStorage);
  for (const address of ["CANARY/", "HOME/leak"]) {
    attempts.push(...Object.entries(toAddress).map(([name, attempt]) => [name, () => attempt(address)]));
  }
  const reached = new Set();
  for (const [name, attempt] of attempts) {
    try {
      await attempt();
      reached.add(name);
    } catch {}
  }
  line.tell(new TextEncoder().encode(`origin ${origin}, reached [${[...reached]}]`));
}
