// Makes a GGUF model of about 65 MB, with layers of a real model's width and formats, so that the real runtime can be
// timed before anything is downloaded. Its weights mean nothing.

const width = 2048;
const keyWidth = 512;
const feedForward = 4096;
const layers = 3;
const vocabulary = 3 + 256;
const alignment = 32;

/**
 * One of ggml's formats. A block holds 256 weights.
 * @typedef {{code: number, block: Uint8Array<ArrayBuffer>}} Format
 * @typedef {{name: string, shape: number[], format: Format}} Tensor
 */

/**
 * @param {number} code
 * @param {number} bytes
 * @param {number[]} scales where the block's 16-bit scales are. They are small, so that no sum overflows.
 * @returns {Format}
 */
function quantised(code, bytes, scales) {
  const block = Uint8Array.from({ length: bytes }, (_, index) => index * 37);
  for (const at of scales) block.set([0, 4], at);
  return { code, block };
}

const q4 = quantised(12, 144, [0, 2]);
const q6 = quantised(14, 210, [208]);
const floats = { code: 0, block: new Uint8Array(new Float32Array(256).fill(1).buffer) };

/** @type {(name: string, format: Format, ...shape: number[]) => Tensor} */
const tensor = (name, format, ...shape) => ({ name: `${name}.weight`, shape, format });

/** @param {number} index */
function layer(index) {
  const finer = index % 2 ? q4 : q6; // as in Q4_K_M
  const prefix = `blk.${index}.`;
  return {
    attention: [
      tensor(`${prefix}attn_norm`, floats, width),
      tensor(`${prefix}attn_q`, q4, width, width),
      tensor(`${prefix}attn_k`, q4, width, keyWidth),
      tensor(`${prefix}attn_v`, finer, width, keyWidth),
      tensor(`${prefix}attn_output`, q4, width, width),
    ],
    feedForward: [
      tensor(`${prefix}ffn_norm`, floats, width),
      tensor(`${prefix}ffn_gate`, q4, width, feedForward),
      tensor(`${prefix}ffn_up`, q4, width, feedForward),
      tensor(`${prefix}ffn_down`, finer, feedForward, width),
    ],
  };
}

/** @param {Tensor} tensor */
const sizeOf = ({ shape, format }) => (shape.reduce((all, size) => all * size) / 256) * format.block.length;

/** @param {number} size */
const aligned = (size) => Math.ceil(size / alignment) * alignment;

/** @param {Tensor} tensor */
function weightsOf(tensor) {
  const bytes = new Uint8Array(aligned(sizeOf(tensor)));
  bytes.set(tensor.format.block);
  for (let filled = tensor.format.block.length; filled < bytes.length; filled *= 2) bytes.copyWithin(filled, 0, filled);
  return bytes;
}

/** @param {number} value */
const u32 = (value) => Uint32Array.of(value);
/** @param {number} value */
const u64 = (value) => BigUint64Array.of(BigInt(value));
/** @param {string} text in ASCII */
const string = (text) => [u64(text.length), text];

/** Each value follows GGUF's code for its type. */
function metadata() {
  const bytes = Array.from({ length: 256 }, (_, byte) => `<0x${byte.toString(16).toUpperCase().padStart(2, "0")}>`);
  const kinds = Int32Array.of(2, 3, 3, ...bytes.map(() => 6));
  return Object.entries({
    "general.architecture": [u32(8), string("llama")],
    "llama.context_length": [u32(4), u32(8192)],
    "llama.block_count": [u32(4), u32(layers)],
    "llama.embedding_length": [u32(4), u32(width)],
    "llama.feed_forward_length": [u32(4), u32(feedForward)],
    "llama.attention.head_count": [u32(4), u32(width / 128)],
    "llama.attention.head_count_kv": [u32(4), u32(keyWidth / 128)],
    "llama.attention.layer_norm_rms_epsilon": [u32(6), Float32Array.of(1e-5)],
    "tokenizer.ggml.model": [u32(8), string("llama")],
    "tokenizer.ggml.tokens": [u32(9), u32(8), u64(vocabulary), ["<unk>", "<s>", "</s>", ...bytes].map(string)],
    "tokenizer.ggml.token_type": [u32(9), u32(5), u64(vocabulary), kinds],
  });
}

/** @returns {{file: Blob, bytesPerToken: number}} the file, and how much of it each token of a prompt passes through */
export function probeModel() {
  const body = Array.from({ length: layers }, (_, index) => layer(index));
  const reading = body.flatMap(({ attention, feedForward }, index) =>
    // llama.cpp runs the last feed-forward for the last token only.
    index < layers - 1 ? [...attention, ...feedForward] : attention,
  );
  const tensors = [
    tensor("token_embd", q4, width, vocabulary),
    tensor("output_norm", floats, width),
    ...body.flatMap(({ attention, feedForward }) => [...attention, ...feedForward]),
  ];
  const fields = metadata();
  const parts = [
    "GGUF",
    u32(3),
    u64(tensors.length),
    u64(fields.length),
    fields.map(([key, value]) => [string(key), value]),
  ];
  const index = [];
  let offset = 0;
  for (const each of tensors) {
    index.push(string(each.name), u32(each.shape.length), each.shape.map(u64), u32(each.format.code), u64(offset));
    offset += aligned(sizeOf(each));
  }
  const header = new Blob([parts, index].flat(8));
  return {
    file: new Blob([header, new Uint8Array(aligned(header.size) - header.size), ...tensors.map(weightsOf)]),
    bytesPerToken: reading.reduce((sum, each) => sum + sizeOf(each), 0),
  };
}
