// Buffer, TextEncoder and TextDecoder.
import { host } from "./host.js";

/** What Windows-1252 has where Latin-1 has control characters. */
const windows1252 = "€\x81‚ƒ„…†‡ˆ‰Š‹Œ\x8dŽ\x8f\x90‘’“”•–—˜™š›œ\x9džŸ";

/** @param {Uint8Array | Uint16Array} units */
function fromUnits(units) {
  const pieces = [];
  for (let at = 0; at < units.length; at += 8192) pieces.push(String.fromCharCode(...units.subarray(at, at + 8192)));
  return pieces.join("");
}

/** @param {string} text */
const unitsOf = (text) => Uint16Array.from({ length: text.length }, (_, at) => text.charCodeAt(at));

/** @param {string} text */
const fromBase64 = (text) =>
  Uint8Array.fromBase64(
    text
      .replaceAll("-", "+")
      .replaceAll("_", "/")
      .replace(/[^\w+/]/g, ""),
  );

/** @type {Record<string, [(text: string) => Uint8Array<ArrayBuffer>, (bytes: Uint8Array) => string]>} */
const codecs = {
  utf8: [(text) => host.encode(text.toWellFormed()), host.decode],
  latin1: [(text) => new Uint8Array(unitsOf(text)), fromUnits],
  utf16le: [
    (text) => new Uint8Array(unitsOf(text).buffer),
    (bytes) => fromUnits(new Uint16Array(new Uint8Array(bytes).buffer, 0, bytes.length >> 1)),
  ],
  hex: [(text) => Uint8Array.fromHex(text), (bytes) => bytes.toHex()],
  base64: [fromBase64, (bytes) => bytes.toBase64()],
  base64url: [fromBase64, (bytes) => bytes.toBase64({ alphabet: "base64url", omitPadding: true })],
};
Object.assign(codecs, { ascii: codecs.latin1, binary: codecs.latin1, ucs2: codecs.utf16le });

/** @param {string | null} [encoding] */
function codec(encoding) {
  const found = codecs[(encoding ?? "utf8").toLowerCase().replace("-", "")];
  if (!found) throw new TypeError(`Unknown encoding: ${encoding}`);
  return found;
}

/** Node's methods differ in their types from those that they replace. */
const Bytes = /** @type {any} */ (Uint8Array);

export class Buffer extends Bytes {
  /** @type {(...args: any[]) => any} */
  static over(bytes) {
    return Reflect.construct(Buffer, [bytes.buffer, bytes.byteOffset, bytes.byteLength]);
  }

  /** @type {(...args: any[]) => any} */
  static from(value, encodingOrOffset, length) {
    if (typeof value === "string") return Buffer.over(codec(encodingOrOffset)[0](value));
    return Reflect.construct(Buffer, [value.type === "Buffer" ? value.data : value, encodingOrOffset, length]);
  }

  /** @type {(size: number, ...fill: any[]) => any} */
  static alloc(size, ...fill) {
    return Buffer.over(new Uint8Array(size)).fill(fill[0] ?? 0, fill[1]);
  }

  static allocUnsafe = Buffer.alloc;

  /** @param {unknown} value */
  static isBuffer = (value) => value instanceof Buffer;

  /** @type {(value: any, encoding?: string) => number} */
  static byteLength = (value, encoding) => value.byteLength ?? Buffer.from(value, encoding).length;

  /** @param {Uint8Array[]} list */
  static concat(list, size = list.reduce((sum, one) => sum + one.length, 0)) {
    const all = Buffer.alloc(size);
    let at = 0;
    for (const one of list) at += Buffer.over(one).copy(all, at);
    return all;
  }

  /** @type {(a: any, b: any) => number} */
  static compare(a, b) {
    let at = 0;
    while (at < a.length && a[at] === b[at]) at++;
    return Math.sign((a[at] ?? -1) - (b[at] ?? -1));
  }

  /** @type {(encoding?: string, start?: number, end?: number) => string} */
  toString(encoding, start, end) {
    return codec(encoding)[1](this.subarray(start, end));
  }

  toJSON() {
    return { type: "Buffer", data: [...this.values()] };
  }

  /** @type {(start?: number, end?: number) => Buffer} */
  slice(start, end) {
    return this.subarray(start, end);
  }

  /** @param {Uint8Array} other */
  compare(other) {
    return Buffer.compare(this, other);
  }

  /** @param {Uint8Array} other */
  equals(other) {
    return this.length === other.length && this.compare(other) === 0;
  }

  /** @param {any} target */
  copy(target, at = 0, start = 0, end = this.length) {
    const part = this.subarray(start, Math.min(end, start + target.length - at));
    target.set(part, at);
    return part.length;
  }

  /** @type {(text: string, ...rest: any[]) => number} */
  write(text, ...rest) {
    const encoding = typeof rest.at(-1) === "string" ? rest.pop() : undefined;
    return Buffer.from(text, encoding).copy(this, rest[0], 0, rest[1]);
  }

  /** @type {(value: any, ...rest: any[]) => Buffer} */
  fill(value, ...rest) {
    const pattern = bytesFor(value, rest);
    const part = this.subarray(rest[0], rest[1]);
    if (pattern.length < 2) super.fill(pattern[0] ?? 0, rest[0], rest[1]);
    else for (let at = 0; at < part.length; at += pattern.length) pattern.copy(part, at);
    return this;
  }

  /** @type {(value: any, ...rest: any[]) => number} */
  indexOf(value, ...rest) {
    const wanted = bytesFor(value, rest);
    if (wanted.length === 0) return Math.min(rest[0] ?? 0, this.length);
    let at = super.indexOf(wanted[0], rest[0]);
    while (at >= 0 && !wanted.equals(this.subarray(at, at + wanted.length))) at = super.indexOf(wanted[0], at + 1);
    return at;
  }

  /** @type {(value: any, ...rest: any[]) => number} */
  lastIndexOf(value, ...rest) {
    const wanted = bytesFor(value, rest);
    if (wanted.length === 0) return Math.min(rest[0] ?? this.length, this.length);
    let at = super.lastIndexOf(wanted[0], rest[0] ?? -1);
    while (at >= 0 && !wanted.equals(this.subarray(at, at + wanted.length)))
      at = at > 0 ? super.lastIndexOf(wanted[0], at - 1) : -1;
    return at;
  }

  /** @type {(value: any, ...rest: any[]) => boolean} */
  includes(value, ...rest) {
    return this.indexOf(value, ...rest) >= 0;
  }
}

/** @type {(value: any, rest: any[]) => any} Takes an encoding off the end of the other arguments. */
function bytesFor(value, rest) {
  const encoding = typeof rest.at(-1) === "string" ? rest.pop() : undefined;
  return typeof value === "string" ? Buffer.from(value, encoding) : Buffer.from(value.length >= 0 ? value : [value]);
}

const numbers = { Float: "Float32", Double: "Float64" };
for (const kind of ["Int8", "Int16", "Int32", "BigInt64"]) {
  const unsigned = kind.replace("Int", "Uint");
  Object.assign(numbers, { [kind]: kind, [kind.replace("Int", "UInt")]: unsigned, [unsigned]: unsigned });
}
for (const [name, kind] of Object.entries(numbers)) {
  for (const order of kind.endsWith("8") ? [""] : ["LE", "BE"]) {
    /** @type {(buffer: Buffer) => any} */
    const view = (buffer) => new DataView(buffer.buffer, buffer.byteOffset, buffer.length);
    Buffer.prototype[`read${name}${order}`] = function (at = 0) {
      return view(this)[`get${kind}`](at, order === "LE");
    };
    Buffer.prototype[`write${name}${order}`] = function (value = 0, at = 0) {
      view(this)[`set${kind}`](at, value, order === "LE");
      return at + Number(kind.replace(/\D+/, "")) / 8;
    };
  }
}

export class TextEncoder {
  encode(text = "") {
    return codecs.utf8[0](String(text));
  }
}

export class TextDecoder {
  /** @param {{fatal?: boolean, ignoreBOM?: boolean}} options */
  constructor(encoding = "utf-8", options = {}) {
    this.encoding = /^(windows-1252|cp1252|iso-8859-1|latin1)$/i.test(encoding) ? "windows-1252" : encoding;
    this.options = options;
    if (this.encoding !== "windows-1252") codec(encoding);
  }

  /** @param {any} bytes */
  decode(bytes = new Uint8Array()) {
    const buffer = ArrayBuffer.isView(bytes) ? Buffer.over(bytes) : Buffer.from(bytes);
    if (this.encoding === "windows-1252") {
      return fromUnits(buffer).replace(/[\x80-\x9f]/g, (sign) => windows1252[sign.charCodeAt(0) - 0x80]);
    }
    const text = buffer.toString(this.encoding);
    if (this.options.fatal && !buffer.equals(Buffer.from(text, this.encoding))) {
      throw new TypeError(`The encoded data was not valid for encoding ${this.encoding}`);
    }
    return this.options.ignoreBOM ? text : text.replace(/^\uFEFF/, "");
  }
}
