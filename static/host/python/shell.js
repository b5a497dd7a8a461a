// The page of the box in which Python runs. The service worker makes it up, so it never comes without its headers.
//
// Python can reach JavaScript, so the browser has to hold it: the page has an origin of its own, with no storage, and a
// policy that allows no address. Python gets only a worker, which inherits both, and has no WebRTC and cannot navigate.
// `hold` and `inside` run from their source text, so they can use nothing else in this file.

const BOX_HEADERS = {
  "Content-Type": "text/html; charset=utf-8",
  "Content-Security-Policy": [
    "sandbox allow-scripts",
    "default-src 'none'",
    "script-src 'unsafe-inline' 'wasm-unsafe-eval' blob:",
    "worker-src blob:",
  ].join("; "),
  "Connection-Allowlist": "()",
  // A worker can wait for an answer only on shared memory, which takes isolation.
  "Cross-Origin-Embedder-Policy": "require-corp",
  "Cross-Origin-Resource-Policy": "cross-origin",
  // With this, Chromium isolates the box even where Alcove is embedded in another site.
  "Document-Isolation-Policy": "isolate-and-require-corp",
};

/**
 * Runs in the page. It passes the worker's messages to the port, and the port's answers to the worker through shared
 * memory, which starts with a piece's length and the length of the whole answer.
 * @param {string} starter the text of `inside`
 */
function hold(starter) {
  const [HEAD_BYTES, PIECE_BYTES] = [8, 2 ** 20];
  addEventListener("message", ({ source, data: contents, ports: [port] }) => {
    if (source !== parent) return;
    const shared = new SharedArrayBuffer(HEAD_BYTES + PIECE_BYTES);
    const head = new Int32Array(shared, 0, 2);
    const worker = new Worker(URL.createObjectURL(new Blob([`(${starter})()`], { type: "text/javascript" })));
    let rest = new Uint8Array();
    function givePiece() {
      const piece = rest.subarray(0, PIECE_BYTES);
      rest = rest.subarray(PIECE_BYTES);
      new Uint8Array(shared, HEAD_BYTES).set(piece);
      Atomics.store(head, 0, piece.length);
      Atomics.notify(head, 0);
    }
    port.onmessage = ({ data }) => {
      rest = data;
      Atomics.store(head, 1, rest.length);
      givePiece();
    };
    worker.onmessage = ({ data }) => {
      if (data === "more") givePiece();
      else if (data instanceof Uint8Array) port.postMessage(data, [data.buffer]);
    };
    worker.onerror = (event) => {
      event.preventDefault();
      port.postMessage({ failure: event.message ?? "its worker could not be started" });
    };
    worker.postMessage({ ...contents, shared });
  });
  parent.postMessage({ isolated: crossOriginIsolated }, "*");
}

/** Runs in the worker. It links the modules, and gives the last one's `main` the files and the line to the port. */
function inside() {
  self.onmessage = ({ data: { modules, files, shared } }) => {
    self.onmessage = null;
    const head = new Int32Array(shared, 0, 2);
    const piece = new Uint8Array(shared, head.byteLength);
    /** @param {Uint8Array | "more"} message */
    function exchange(message) {
      Atomics.store(head, 0, -1);
      self.postMessage(message);
      while (Atomics.load(head, 0) < 0) Atomics.wait(head, 0, -1);
      return piece.subarray(0, head[0]);
    }
    /** @type {import("./box.js").Line} */
    const line = {
      tell: (message) => self.postMessage(message),
      ask(message) {
        let got = exchange(message);
        const answer = new Uint8Array(head[1]);
        for (let at = 0; ; got = exchange("more")) {
          answer.set(got, at);
          at += got.length;
          if (at === answer.length) return answer;
        }
      },
    };
    /** @type {Record<string, string>} */
    const addresses = {};
    let last = "";
    for (const [name, text] of Object.entries(/** @type {Record<string, string>} */ (modules))) {
      const linked = text.replace(/ from "\.[^"]*\/([\w.-]+)";/g, (_, file) => ` from "${addresses[file]}";`);
      last = addresses[name] = URL.createObjectURL(new Blob([linked], { type: "text/javascript" }));
    }
    // An origin like this one can start only a classic worker, which Pyodide refuses if it finds this function.
    Object.assign(self, { importScripts: undefined });
    import(last).then(({ main }) => main(line, files)).catch(reportError);
  };
}

function boxResponse() {
  const starter = JSON.stringify(String(inside)).replaceAll("<", "\\u003c");
  const page = `<!doctype html><html lang="en"><title>Python</title><script>(${hold})(${starter})</script>`;
  return new Response(page, { headers: BOX_HEADERS });
}

Object.assign(self, { boxResponse });
