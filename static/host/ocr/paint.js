// Paints a documentapi.Drawing with the browser's fonts, as internal/document/picture does with the system's.
import { blank } from "./picture.js";

/** @typedef {{Colour: string, Stroke: number, Paths: number[][]}} Shape */
/** @typedef {{Text: string, Colour: string, X: number, Y: number, Size: number, Anchor: number, Bold: boolean, RightToLeft: boolean}} Label */

const FAMILY = "Arial, Helvetica, sans-serif";
/** Characters that no font has, and so show what a missing one looks like. */
const UNASSIGNED = ["\u0378", "\u{50000}"];

/** @param {{Width: number, Height: number, Scale: number, Shapes: Shape[], Labels: Label[]}} drawing */
export async function paint({ Width, Height, Scale, Shapes, Labels }) {
  refuseMissing(Labels.map(({ Text }) => Text).join(""));
  // With transparency, text is smoothed in grey and not in a screen's colours.
  const canvas = new OffscreenCanvas(Math.trunc(Width * Scale), Math.trunc(Height * Scale));
  const pen = /** @type {OffscreenCanvasRenderingContext2D} */ (canvas.getContext("2d", { willReadFrequently: true }));
  pen.scale(Scale, Scale);
  Object.assign(pen, { fillStyle: "white", lineCap: "round", lineJoin: "round" });
  pen.fillRect(0, 0, Width, Height);
  for (const { Colour, Stroke, Paths } of Shapes) {
    Object.assign(pen, { fillStyle: Colour, strokeStyle: Colour, lineWidth: Stroke });
    pen.beginPath();
    for (const path of Paths) {
      pen.moveTo(path[0], path[1]);
      for (let at = 2; at < path.length; at += 2) pen.lineTo(path[at], path[at + 1]);
    }
    if (Stroke > 0) pen.stroke();
    else pen.fill();
  }
  for (const { Text, Colour, X, Y, Size, Anchor, Bold, RightToLeft } of Labels) {
    pen.font = `${Bold ? "bold " : ""}${Size}px ${FAMILY}`;
    pen.direction = RightToLeft ? "rtl" : "ltr";
    Object.assign(pen, { fillStyle: Colour, textAlign: ["left", "center", "right"][Anchor * 2] });
    pen.fillText(Text, X, Y);
  }
  return new Uint8Array(await (await canvas.convertToBlob({ type: "image/png" })).arrayBuffer());
}

/**
 * A browser draws a box for a character that no font has, and says nothing.
 * @param {string} text
 */
function refuseMissing(text) {
  const side = 32;
  const pen = blank(side, side);
  pen.font = `20px ${FAMILY}`;
  pen.fillStyle = "white";
  /** @param {string} character */
  function pixelsOf(character) {
    pen.clearRect(0, 0, side, side);
    pen.fillText(character, 4, 24);
    return pen.getImageData(0, 0, side, side).data.join();
  }
  const boxes = UNASSIGNED.map(pixelsOf);
  for (const character of new Set(text.match(/[^\0-\xff\p{Z}\p{M}\p{Cf}]/gu))) {
    if (!boxes.includes(pixelsOf(character))) continue;
    const code = character.codePointAt(0)?.toString(16).toUpperCase().padStart(4, "0");
    throw new Error(
      `no font on this device can draw ${character} (U+${code}). Install one that does, or save the chart as .svg`,
    );
  }
}
