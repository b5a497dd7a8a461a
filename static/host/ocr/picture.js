// Decodes and scales pictures. The browser applies a photo's EXIF orientation as it decodes.
import { imageDimensionsFromData } from "../../vendor/ocr/image-dimensions/index.js";

/** The same limit as in internal/document/picture. Decoding takes four bytes for each. */
const mostPixels = 110e6;
/** As documentapi.LargestPNG. */
const largestPNG = 1 << 20;

/** A fault of the file, which trying again will not mend. */
export class BadPicture extends Error {}

/**
 * @param {number} width
 * @param {number} height
 */
export function blank(width, height) {
  const canvas = new OffscreenCanvas(Math.max(Math.round(width), 1), Math.max(Math.round(height), 1));
  const context = /** @type {OffscreenCanvasRenderingContext2D} */ (
    canvas.getContext("2d", { alpha: false, willReadFrequently: true })
  );
  context.fillStyle = "white";
  context.fillRect(0, 0, canvas.width, canvas.height);
  context.imageSmoothingQuality = "high";
  return context;
}

/**
 * Draws a picture file on white. One that would fill the memory is refused from its header.
 * @param {Uint8Array<ArrayBuffer>} file
 * @param {(width: number, height: number) => number} scaleFor
 */
export async function draw(file, scaleFor) {
  const damaged = new BadPicture("this picture is damaged. Open it in another program and save it again");
  const size = imageDimensionsFromData(file);
  if (!size) throw damaged;
  if (size.width * size.height > mostPixels) {
    throw new BadPicture(
      `this picture has ${size.width} by ${size.height} pixels, more than the limit of ${mostPixels / 1e6} million. Scale it down`,
    );
  }
  const image = await createImageBitmap(new Blob([file])).catch(() => Promise.reject(damaged));
  const scale = scaleFor(image.width, image.height);
  const context = blank(image.width * scale, image.height * scale);
  context.drawImage(image, 0, 0, context.canvas.width, context.canvas.height);
  image.close();
  return context;
}

/**
 * Gives a PNG, or a JPEG where that would be large, without the file's metadata.
 * @param {Uint8Array<ArrayBuffer>} file
 * @param {number} side the most pixels on the longer side
 */
export async function shrink(file, side) {
  const { canvas } = await draw(file, (width, height) => Math.min(1, side / Math.max(width, height)));
  let blob = await canvas.convertToBlob({ type: "image/png" });
  if (blob.size > largestPNG) blob = await canvas.convertToBlob({ type: "image/jpeg", quality: 0.85 });
  return new Uint8Array(await blob.arrayBuffer());
}
