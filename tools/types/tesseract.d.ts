// tesseract.js-core comes without types. It is an Emscripten module, which static/host/ocr/engine.js wraps.
export default function createTesseract(options: object): Promise<any>;
