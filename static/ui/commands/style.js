// The views of commands and extensions bring their styles along, so that a first visit does without them.
await new Promise((settled) => {
  const href = new URL("../../css/commands.css", import.meta.url).href;
  document.head.append(
    Object.assign(document.createElement("link"), { rel: "stylesheet", href, onload: settled, onerror: settled }),
  );
});

export {};
