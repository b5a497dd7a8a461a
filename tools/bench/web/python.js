// Times a first script, through Alcove's tool or on Pyodide as npm has it.
const code = "print(6 * 7)";

const bareWorker = `import { loadPyodide } from "${location.origin}/packages/pyodide/pyodide.mjs";
  (await loadPyodide({ stdout: (text) => postMessage(text) })).runPython("${code}");`;

/** @type {Record<string, () => Promise<string>>} */
const sides = {
  alcove: async () => (await Object(window).alcove.tool("script", { language: "python", code })).text,
  bare: () =>
    new Promise((resolve, reject) => {
      const address = URL.createObjectURL(new Blob([bareWorker], { type: "text/javascript" }));
      const worker = new Worker(address, { type: "module" });
      worker.onmessage = ({ data }) => resolve(data);
      worker.onerror = reject;
    }),
};

/** @param {string} side */
export async function time(side) {
  const start = performance.now();
  const text = await sides[side]();
  return { text, ms: performance.now() - start };
}
