// A second implementation of the record, on WebCrypto alone. It reads JSON from standard input.
//   node webcrypto.mjs open PASSWORD   turns a record into its plaintext
//   node webcrypto.mjs seal PASSWORD   turns a plaintext into a record
import { text } from "node:stream/consumers";

const [action, password] = process.argv.slice(2);
const input = await text(process.stdin);
const decode = (base64) => Buffer.from(base64, "base64");
const encode = (bytes) => Buffer.from(bytes).toString("base64");
const random = (size) => encode(crypto.getRandomValues(new Uint8Array(size)));

const fresh = { cipher: "AES-256-GCM", kdf: "PBKDF2-SHA256", iterations: 310000, salt: random(16), nonce: random(12) };
const { v, data } = action === "open" ? JSON.parse(input) : { v: 1, data: fresh };

const typed = await crypto.subtle.importKey("raw", Buffer.from(password.normalize()), "PBKDF2", false, ["deriveKey"]);
const kdf = { name: "PBKDF2", hash: "SHA-256", salt: decode(data.salt), iterations: data.iterations };
const key = await crypto.subtle.deriveKey(kdf, typed, { name: "AES-GCM", length: 256 }, false, ["encrypt", "decrypt"]);
const additionalData = Buffer.from(["alcove-vault", v, data.cipher, data.kdf, data.iterations, data.salt].join("|"));
const gcm = { name: "AES-GCM", iv: decode(data.nonce), additionalData };

if (action === "open") {
  process.stdout.write(Buffer.from(await crypto.subtle.decrypt(gcm, key, decode(data.ciphertext))));
} else {
  data.ciphertext = encode(await crypto.subtle.encrypt(gcm, key, Buffer.from(input)));
  const summed = Buffer.concat([additionalData, gcm.iv, decode(data.ciphertext)]);
  data.checksum = encode(await crypto.subtle.digest("SHA-256", summed));
  process.stdout.write(JSON.stringify({ v, data }));
}
