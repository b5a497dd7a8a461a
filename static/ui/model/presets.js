// The servers that the form knows by name. Models are never listed here: the server names its own.

/** @import { Settings } from "../../protocol.js" */

/**
 * @typedef {object} Preset
 * @property {string} name
 * @property {Settings["provider"]} provider
 * @property {string} baseUrl
 * @property {string} [otherUrl] Where other versions of the server listen.
 * @property {string} setUp One line, with commands between backticks.
 * @property {string} [recipient] Who gets the files, for a hosted server. All of those need a key.
 */

/** @type {Preset} */
const other = {
  name: "Other",
  provider: "openai",
  baseUrl: "",
  setUp: `Any OpenAI-compatible server that accepts requests from \`${location.origin}\` (CORS).`,
};

/** @type {Preset[]} */
export const presets = [
  {
    name: "llama.cpp",
    provider: "openai",
    baseUrl: "http://localhost:8080/v1",
    otherUrl: "http://localhost:9931/v1",
    setUp:
      "Start it with `llama-server -m MODEL.gguf -c 8192`, where `-c` is the context size. Its port is 8080, and due to move to 9931. CORS is on by default.",
  },
  {
    name: "Ollama",
    provider: "ollama",
    baseUrl: "http://localhost:11434",
    setUp: `If it refuses this page (CORS), restart it with \`OLLAMA_ORIGINS=${location.origin}\`. Alcove sets the context size.`,
  },
  {
    name: "LM Studio",
    provider: "openai",
    baseUrl: "http://localhost:1234/v1",
    setUp: "Start it with `lms server start --cors`, and load the model with a context length of 8192 or more.",
  },
  {
    name: "vLLM",
    provider: "openai",
    baseUrl: "http://localhost:8000/v1",
    setUp: "Start it with `--enable-auto-tool-choice` and your model’s `--tool-call-parser`. CORS is on by default.",
  },
  {
    name: "OpenRouter",
    provider: "openai",
    baseUrl: "https://openrouter.ai/api/v1",
    setUp: "Create a key at openrouter.ai, and choose a model that supports tools.",
    recipient: "OpenRouter, and on to the company that runs the model",
  },
  {
    name: "OpenAI",
    provider: "openai",
    baseUrl: "https://api.openai.com/v1",
    setUp: "Create a key at platform.openai.com. To use the model’s whole context, enter its size in Settings.",
    recipient: "OpenAI",
  },
  {
    name: "Gemini",
    provider: "openai",
    baseUrl: "https://generativelanguage.googleapis.com/v1beta/openai",
    setUp: "Create a key in Google AI Studio. To use the model’s whole context, enter its size in Settings.",
    recipient: "Google",
  },
  {
    name: "Anthropic",
    provider: "anthropic",
    baseUrl: "https://api.anthropic.com/v1",
    setUp: "Create a key in Anthropic’s console. The server reports the context size.",
    recipient: "Anthropic",
  },
  other,
];

/** @param {string} address */
export const hostOf = (address) => URL.parse(address.includes("://") ? address : `http://${address}`)?.host;

/**
 * An address typed without its scheme takes the one that its key was saved for, so that no key goes out over a guess.
 * @param {string} address
 * @param {string} origin The key's.
 */
export const withSchemeOf = (address, origin) =>
  address.includes("://") ? address : `${origin.split("://")[0]}://${address}`;

/**
 * The known server at an address, whichever preset the address was typed under.
 * @param {string} address
 */
export const presetAt = (address) =>
  presets.find(({ baseUrl, otherUrl = baseUrl }) => [baseUrl, otherUrl].map(hostOf).includes(hostOf(address))) ?? other;

/**
 * The address to try when nothing answers at one of a server's two usual ones.
 * @param {string} address
 */
export function alternativeTo(address) {
  const { baseUrl, otherUrl } = presetAt(address);
  return otherUrl && (hostOf(address) === hostOf(otherUrl) ? baseUrl : otherUrl);
}

/** @param {Settings} settings */
export function presetOf({ provider, baseUrl = "" }) {
  const atAddress = presetAt(baseUrl);
  if (provider === "tab" || provider === atAddress.provider) return atAddress;
  return (provider !== other.provider && presets.find((preset) => preset.provider === provider)) || other;
}
