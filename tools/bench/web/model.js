// Runs requests on one build of wllama, through the product's own engine.

/**
 * @param {FileSystemFileHandle} handle
 * @param {string} build
 * @param {object[]} requests
 * @returns what the last one gave
 */
export async function complete(handle, build, requests) {
  const { startEngine } = await import("/host/model/engine.js");
  const { signal } = new AbortController();
  const model = { name: handle.name, file: await handle.getFile(), webgpu: false, build };
  const engine = await startEngine(model, signal, console.error);
  let chunks = [];
  for (const request of requests) {
    const body = new TextEncoder().encode(JSON.stringify(request));
    const response = await engine.chat({ url: "tab:/v1/chat/completions", method: "POST", body, signal });
    const events = await response.text();
    if (!response.ok) throw new Error(events);
    chunks = [...events.matchAll(/^data: (\{.*)$/gm)].map(([, json]) => JSON.parse(json));
  }
  engine.close();
  return {
    text: chunks.map((chunk) => chunk.choices[0]?.delta.content ?? "").join(""),
    timings: chunks.findLast((chunk) => chunk.timings).timings,
    threads: engine.info.threads,
  };
}
