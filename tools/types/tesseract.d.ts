// The part of tesseract.js-core that static/host/ocr/engine.js uses. The package comes without types.
export interface TessBaseAPI {
  Init(directory: null, languages: string, engine: number): number;
  SetPageSegMode(mode: number): void;
  SetImage(pixels: number, width: number, height: number, bytesPerPixel: number, bytesPerLine: number): void;
  Recognize(monitor: null): number;
  GetJSONText(): string;
  Clear(): void;
}

export default function createTesseract(options: object): Promise<{
  TessBaseAPI: new () => TessBaseAPI;
  FS: { writeFile(path: string, data: Uint8Array): void; unlink(path: string): void };
  _malloc(size: number): number;
  _free(address: number): void;
}>;
