// Model servers refuse images past about 5 MB, and shrink or refuse those past about 2,000 pixels.
const MOST_BYTES = 3_700_000; // Base64 adds a third.
const LONGEST_SIDE = 2000;

/**
 * A smaller copy of an image that is too large to send. Null if it fits, or is no image the browser can read.
 * @param {File} file
 */
export async function scaledCopy(file) {
  const image = await createImageBitmap(file).catch(() => null);
  if (!image) return null;
  try {
    const scale = Math.min(1, LONGEST_SIDE / Math.max(image.width, image.height));
    if (scale === 1 && file.size <= MOST_BYTES) return null;
    const canvas = new OffscreenCanvas(Math.ceil(image.width * scale), Math.ceil(image.height * scale));
    const context = /** @type {OffscreenCanvasRenderingContext2D} */ (canvas.getContext("2d"));
    // JPEG has no transparency, and would show it as black.
    context.fillStyle = "white";
    context.fillRect(0, 0, canvas.width, canvas.height);
    context.imageSmoothingQuality = "high";
    context.drawImage(image, 0, 0, canvas.width, canvas.height);
    const blob = await canvas.convertToBlob({ type: "image/jpeg", quality: 0.88 });
    return new File([blob], `${file.name.replace(/\.\w+$/, "")}.scaled.jpg`, { type: blob.type });
  } finally {
    image.close();
  }
}
