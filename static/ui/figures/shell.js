// The sandbox's own page, which the service worker makes up. No host serves it, so it never comes without its headers.
//
// The untrusted page is in a second frame, inside the shell. A frame's navigation answers to its parent's policy:
// Alcove's has to allow its own host, while the shell's allows nothing.
// `relay` and `prepare` run in those two frames from their source text, so they can use nothing else in this file.

const POLICY = [
  "sandbox allow-scripts",
  "default-src 'none'",
  "script-src 'unsafe-inline' 'unsafe-eval'",
  "style-src 'unsafe-inline'",
  "img-src data: blob:",
  "media-src data: blob:",
  "font-src data:",
  "form-action 'none'",
  "base-uri 'none'",
];

const HEADERS = {
  "Content-Type": "text/html; charset=utf-8",
  "Content-Security-Policy": POLICY.join("; "),
  // It covers what no policy does: WebRTC and early connections.
  "Connection-Allowlist": "()",
  "X-DNS-Prefetch-Control": "off",
  "Referrer-Policy": "no-referrer",
  // An isolated page may embed only a frame that says these.
  "Cross-Origin-Embedder-Policy": "require-corp",
  "Cross-Origin-Resource-Policy": "cross-origin",
};

/**
 * Runs in the shell: hands the content inwards, and the first few problems and lines of the console outwards.
 * @param {string} preparer the text of `prepare`
 */
function relay(preparer) {
  const [MOST_PROBLEMS, LONGEST_PROBLEM] = [5, 300];
  const frame = document.createElement("iframe");
  const [MOST_LINES, LONGEST_LINE] = [50, 1000];
  const problems = new Set();
  /** @type {string[]} */
  const logged = [];
  let loaded = false;
  const tell = () => parent.postMessage({ problems: [...problems], logged, loaded }, "*");
  addEventListener("message", ({ source, data }) => {
    if (source === parent && data === "ping") parent.postMessage("ready", "*");
    else if (source === parent) show(data);
    else if (source !== frame.contentWindow) return;
    else if (typeof data?.problem === "string") note(data.problem);
    else if (typeof data?.line === "string") log(data.line);
  });
  addEventListener("securitypolicyviolation", () => {
    problems.clear();
    note("The page tried to go to another address, and was stopped.");
  });
  parent.postMessage("ready", "*");

  /** @param {import("./sandbox.js").Content} content */
  function show({ title, html, ...given }) {
    // It adds no line, so that an error's line number is the page's own.
    const literal = (/** @type {unknown} */ value) => JSON.stringify(value).replaceAll("<", "\\u003c");
    const prelude = `eval(${literal(`(${preparer})`)})(JSON.parse(${literal(JSON.stringify(given))}))`;
    Object.assign(frame, { sandbox: "allow-scripts", title, srcdoc: `\u003cscript>${prelude}\u003c/script>${html}` });
    frame.addEventListener("load", markLoaded, { once: true });
    document.body.append(frame);
  }

  /** @param {string} problem */
  function note(problem) {
    if (problems.size === MOST_PROBLEMS) return;
    problems.add(problem.slice(0, LONGEST_PROBLEM));
    tell();
  }

  /** @param {string} line */
  function log(line) {
    if (logged.length > MOST_LINES) return;
    const kept = line.length > LONGEST_LINE ? `${line.slice(0, LONGEST_LINE)}…` : line;
    logged.push(logged.length < MOST_LINES ? kept : "[Further lines are left out.]");
    tell();
  }

  function markLoaded() {
    loaded = true;
    tell();
  }
}

/**
 * Runs in the inner frame, before the page. It is a convenience: the headers are the guard.
 * @param {Omit<import("./sandbox.js").Content, "title" | "html">} given
 */
function prepare({ rows, columns, library }) {
  const shell = parent;
  const report = (/** @type {string} */ problem) => shell.postMessage({ problem }, "*");

  Object.assign(window, { rows, columns });
  if (library) document.head.append(Object.assign(document.createElement("script"), { text: library }));
  addEventListener("error", ({ message, lineno }) => report(lineno ? `${message} (line ${lineno})` : message));
  addEventListener("unhandledrejection", ({ reason }) => report(`Uncaught ${reason}`));
  addEventListener("securitypolicyviolation", ({ blockedURI }) => {
    if (!(library && /chart/i.test(blockedURI))) report(`Not loaded, as there is no network here: ${blockedURI}`);
  });
  addEventListener("click", clicked);

  let linesLeft = 100;
  for (const level of /** @type {const} */ (["log", "info", "debug", "table", "warn", "error"])) {
    const print = console[level];
    const lead = level === "warn" || level === "error" ? `${level}: ` : "";
    console[level] = (/** @type {any[]} */ ...values) => {
      print(...values);
      if (linesLeft-- > 0) shell.postMessage({ line: lead + values.map(spell).join(" ") }, "*");
    };
  }

  /** @param {unknown} value */
  function spell(value) {
    try {
      const isData = typeof value === "object" && !(value instanceof Error || value instanceof Node);
      return isData ? JSON.stringify(value) : String(value);
    } catch {
      return "[an object that holds itself, or that cannot be spelled]";
    }
  }

  /**
   * Here a link within the page would count as leaving it, and a form's own script would never hear of its button.
   * @param {MouseEvent} event
   */
  function clicked(event) {
    if (event.defaultPrevented || !(event.target instanceof Element)) return;
    const address = event.target.closest("a[href]")?.getAttribute("href");
    const submitter = /** @type {HTMLButtonElement | null} */ (event.target.closest("button, input"));
    if (typeof address === "string" && !address.startsWith("javascript:")) {
      event.preventDefault();
      if (address.startsWith("#")) location.hash = address;
      else report(`Links lead nowhere from here: ${address}`);
    } else if (submitter?.type === "submit" && submitter.form) {
      event.preventDefault();
      if (!submitter.form.noValidate && !submitter.form.reportValidity()) return;
      submitter.form.dispatchEvent(new SubmitEvent("submit", { submitter, bubbles: true, cancelable: true }));
    }
  }
}

function sandboxResponse() {
  const preparer = JSON.stringify(String(prepare)).replaceAll("<", "\\u003c");
  const page = `<!doctype html><html lang="en"><title>Sandbox</title>
    <style>iframe { position: fixed; inset: 0; width: 100%; height: 100%; border: 0 }</style>
    <body><script>(${relay})(${preparer})</script>`;
  return new Response(page, { headers: HEADERS });
}

Object.assign(self, { sandboxResponse });
