// The worker of the pdf module, which is Go beside PDFium.
import { compile } from "./go.js";
import { serveGo } from "./module-server.js";
import { startPdfium } from "./pdf-engine.js";

const pdfium = compile(new URL("../vendor/pdf/pdfium.wasm.gz", import.meta.url));
pdfium.catch((error) => {
  const tooOld = error instanceof WebAssembly.CompileError;
  const ended = tooOld ? "needs a newer browser" : "could not be loaded; check the connection";
  self.postMessage({ ended, unavailable: true });
});

serveGo({
  shims: { startPdfium: async () => startPdfium(await pdfium) },
  reserve: 32 << 20,
});
