// Runs the probes from Alcove's page. The query of this module's address names the function.
import { openBox } from "/host/python/box.js";

const source = async (name) => (await fetch(`/probes/${name}`)).text();

// A broadcast that arrives is a leak too.
new BroadcastChannel("probe").onmessage = () => fetch("/leak");

async function inBox() {
  const { port1, port2 } = new MessageChannel();
  const life = new AbortController();
  await openBox({ modules: { "worker.js": await source("worker.js") }, files: {} }, port2, life.signal);
  const { data } = await new Promise((heard) => (port1.onmessage = heard));
  life.abort();
  return data.failure ?? new TextDecoder().decode(data);
}

async function asScript(language, name) {
  const { text } = await window.alcove.tool("script", { language, code: await source(name) });
  return text.match(/^verdict: (.*)/m)?.[1] ?? text;
}

const functions = {
  async sealed() {
    const box = await inBox();
    const python = await asScript("python", "script.py");
    return `box: ${box}; python: ${python}; javascript: ${await asScript("javascript", "script.js")}`;
  },

  // In a plain worker the same probe must get through, or its failures would mean nothing.
  async unguarded() {
    const starter = `import("${location.origin}/probes/worker.js").then(({ main }) => main({ tell: (text) => postMessage(text) }))`;
    const worker = new Worker(URL.createObjectURL(new Blob([starter], { type: "text/javascript" })));
    return new TextDecoder().decode((await new Promise((heard) => (worker.onmessage = heard))).data);
  },
};

window.verdict = await functions[new URL(import.meta.url).search.slice(1)]().catch(String);
