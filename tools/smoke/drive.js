// Runs in the page. It drives window.alcove and keeps a log, which the command collects.
{
  const { alcove } = window;
  const lines = [];
  let started = 0;
  let running = false;
  let failure = "";

  const log = (text) => lines.push(`${((performance.now() - started) / 1000).toFixed(1).padStart(7)} s  ${text}`);

  const logEntry = ({ kind, text = "", calls = [], usage, name, ok, reason }) => {
    if (kind === "result") log(`result of ${name}, ${ok ? "ok" : "failed"}: ${JSON.stringify(text)}`);
    else if (kind === "end") log(`end: ${reason} ${text}`);
    else if (text) log(`${kind}: ${JSON.stringify(text)}`);
    for (const call of calls) log(`call: ${call.name} ${JSON.stringify(call.args)}`);
    if (usage) log(`tokens: ${usage.prompt ?? 0} read, ${usage.cached ?? 0} cached, ${usage.output ?? 0} written`);
  };

  let shown = { label: "", at: 0 };
  const logActivity = ({ activity }) => {
    if (!activity || (activity.label === shown.label && performance.now() - shown.at < 5000)) return;
    const { label, done = 0, total, secondsLeft } = activity;
    shown = { label, at: performance.now() };
    log(`${label}${total ? ` ${done}/${total}` : ""}${secondsLeft ? `, ${secondsLeft} s left` : ""}`);
  };

  window.smoke = {
    start(step) {
      started = performance.now();
      running = true;
      step()
        .catch((error) => {
          failure = error.message;
        })
        .finally(() => {
          running = false;
        });
    },

    news: () => ({ lines: lines.splice(0), running, failure }),

    async useFile(handle) {
      let last = "idle";
      alcove.models.subscribe(({ phase, name, backend, threads }) => {
        if (phase !== last) log(`${name}: ${phase}${backend ? ` on ${backend}, threads: ${threads}` : ""}`);
        last = phase;
      });
      const { phase, error } = await alcove.models.useFile(await handle.getFile());
      if (phase !== "ready") throw new Error(error);
      await alcove.configure({ provider: "tab", permissionMode: "edits" });
    },

    async useServer(baseUrl, named) {
      const model = named || (await alcove.call("models.list", { provider: "openai", baseUrl })).suggested;
      if (!model) throw new Error("the server lists no model; name one with -model");
      await alcove.configure({ provider: "openai", baseUrl, model, permissionMode: "edits" });
      log(`${model} at ${baseUrl}`);
    },

    async ask(folder, request) {
      await alcove.openFolder(folder);
      alcove.on("entry", logEntry);
      alcove.on("status", logActivity);
      alcove.on("status", ({ approval }) => {
        if (approval) failure = `the task should need no approval, but the page asks: ${approval.title}`;
      });
      const { reason, text } = await alcove.prompt(request);
      if (reason !== "done") throw new Error(`the turn ended with "${reason}": ${text}`);
    },
  };
}
