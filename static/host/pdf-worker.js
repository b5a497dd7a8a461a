// The worker of the pdf module. Its call is documentapi.PDFText.
import { serveJavaScript } from "./module-server.js";
import { pdfText } from "./pdf-text.js";

serveJavaScript({
  // pdf.js takes only an array that fills its buffer.
  text: async (file, progress) => ({
    Lines: new TextEncoder().encode(await pdfText(new Uint8Array(file || 0), progress)),
  }),
});
