// A picture as one byte a pixel: evenly lit, dark on light, and turned as needed.

/** @typedef {{pixels: Uint8ClampedArray, width: number, height: number}} Grey */

/** The light is measured in so many cells along the longer side. What is dark for more than twice `reach` is shadow. */
const cells = 128;
const reach = 5;
/** Below this there is too little light to tell paper from anything else. */
const dimmest = 64;

/** @type {(width: number, height: number) => Grey} */
const white = (width, height) => ({ pixels: new Uint8ClampedArray(width * height).fill(255), width, height });

/** @param {OffscreenCanvasRenderingContext2D} picture */
export function greyOf(picture) {
  const { data, width, height } = picture.getImageData(0, 0, picture.canvas.width, picture.canvas.height);
  const grey = white(width, height);
  for (let from = 0, to = 0; from < data.length; from += 4) {
    grey.pixels[to++] = (77 * data[from] + 150 * data[from + 1] + 29 * data[from + 2]) >> 8;
  }
  return grey;
}

/**
 * Makes the paper white everywhere, in place. The engine has one threshold for a page, and loses what is in a shadow.
 * @param {Grey} grey
 */
export function evenOut({ pixels, width, height }) {
  const cell = Math.ceil(Math.max(width, height) / cells);
  const [across, down] = [Math.ceil(width / cell), Math.ceil(height / cell)];
  const [lightest, darkest, sums] = [0, 255, 0].map((start) => new Float32Array(across * down).fill(start));
  for (let y = 0, at = 0; y < height; y++) {
    const row = Math.floor(y / cell) * across;
    for (let x = 0; x < width; x++) {
      const value = pixels[at++];
      const i = row + Math.floor(x / cell);
      if (value > lightest[i]) lightest[i] = value;
      if (value < darkest[i]) darkest[i] = value;
      sums[i] += value;
    }
  }
  // Where there is writing, there is more paper than ink.
  const towardsLight = (/** @type {number} */ sum, /** @type {number} */ i) =>
    lightest[i] - darkest[i] > dimmest ? Math.sign(sum / cell / cell - (lightest[i] + darkest[i]) / 2) : 0;
  const negative = sums.reduce((votes, sum, i) => votes + towardsLight(sum, i), 0) < 0;
  const measured = negative ? darkest.map((value) => 255 - value) : lightest;
  const paper = spread(spread(measured, across, Math.max), across, Math.min);

  const line = new Float32Array(across + 1);
  for (let y = 0, at = 0; y < height; y++) {
    const place = Math.min(Math.max(y / cell - 0.5, 0), down - 1);
    const [above, below, share] = [Math.floor(place) * across, Math.ceil(place) * across, place % 1];
    for (let i = 0; i < across; i++) line[i] = paper[above + i] * (1 - share) + paper[below + i] * share;
    line[across] = line[across - 1];
    for (let x = 0; x < width; x++, at++) {
      const along = Math.max(x / cell - 0.5, 0);
      const left = Math.floor(along);
      const light = line[left] + (line[left + 1] - line[left]) * (along - left);
      pixels[at] = ((negative ? 255 - pixels[at] : pixels[at]) * 255) / Math.max(light, dimmest);
    }
  }
}

/** @type {(grid: Float32Array, across: number, pick: (a: number, b: number) => number) => Float32Array} */
function spread(grid, across, pick) {
  return grid.map((value, i) => {
    const [x, y] = [i % across, Math.floor(i / across)];
    for (let row = Math.max(y - reach, 0); row <= y + reach && row * across < grid.length; row++) {
      for (let column = Math.max(x - reach, 0); column <= x + reach && column < across; column++) {
        value = pick(value, grid[row * across + column]);
      }
    }
    return value;
  });
}

/**
 * Gives a copy that is turned clockwise, with room for its corners.
 * @param {Grey} grey
 * @param {number} radians
 */
export function turned({ pixels, width, height }, radians) {
  const [sin, cos] = [Math.sin(radians), Math.cos(radians)];
  const span = (/** @type {number} */ a, /** @type {number} */ b) => Math.round(Math.abs(a * cos) + Math.abs(b * sin));
  const copy = white(span(width, height), span(height, width));
  for (let y = 0, at = 0; y < copy.height; y++) {
    const [dx, dy] = [-(copy.width - 1) / 2, y - (copy.height - 1) / 2];
    let fromX = (width - 1) / 2 + dx * cos + dy * sin;
    let fromY = (height - 1) / 2 - dx * sin + dy * cos;
    for (let x = 0; x < copy.width; x++, at++, fromX += cos, fromY -= sin) {
      if (fromX < 0 || fromY < 0 || fromX >= width - 1 || fromY >= height - 1) continue;
      const left = Math.floor(fromX);
      const top = Math.floor(fromY);
      const i = top * width + left;
      const upper = pixels[i] + (pixels[i + 1] - pixels[i]) * (fromX - left);
      const lower = pixels[i + width] + (pixels[i + width + 1] - pixels[i + width]) * (fromX - left);
      copy.pixels[at] = upper + (lower - upper) * (fromY - top);
    }
  }
  return copy;
}
