// Chat completions as server-sent events, one request at a time.
import { errorResponse, messageOf, serverError } from "./errors.js";

/** @typedef {import("./load.js").Runtime} Runtime */

const encoder = new TextEncoder();
// wllama reports most requests that llama.cpp refuses as a reply that it cannot decode.
const refusal = /Invalid typed array length|Invalid magic|failed to parse grammar/i;

/**
 * @param {Runtime} runtime
 * @param {(error: Error) => void} onCrash
 * @returns {(request: import("./port.js").PortRequest) => Promise<Response>}
 */
export function chatHandler(runtime, onCrash) {
  let queue = Promise.resolve();
  return ({ body, signal }) => {
    const reply = createReply();
    queue = queue.then(async () => {
      runtime.errors.length = 0;
      try {
        const request = await new Response(body).json();
        signal.throwIfAborted();
        await runtime.wllama.createChatCompletion({
          ...request,
          stream: true,
          abortSignal: signal,
          onData: reply.send,
        });
        reply.finish();
      } catch (error) {
        const failure = describe(error, runtime.errors);
        if (failure) reply.fail(failure);
        else onCrash(new Error(messageOf(error)));
      }
    });
    return reply.response;
  };
}

/**
 * Returns null for an error that the runtime does not survive.
 * @param {unknown} error
 * @param {string[]} logged
 */
function describe(error, logged) {
  const message = messageOf(error);
  if (!(error instanceof Error)) return null;
  if (error.name === "AbortError") return serverError(499, "cancelled", message);
  if (message.includes("exceeds the available context size")) {
    return serverError(400, "exceed_context_size_error", message);
  }
  if (error instanceof SyntaxError || refusal.test(message)) {
    return serverError(400, "invalid_request_error", logged.join("\n") || message);
  }
  return error.name === "RuntimeError" ? null : serverError(500, "server_error", message);
}

// The response is held back until the first event, so that an early failure gets a status of its own.
function createReply() {
  /** @type {PromiseWithResolvers<Response>} */
  const { promise: response, resolve } = Promise.withResolvers();
  /** @type {ReadableStreamDefaultController<Uint8Array>} */
  let events;
  const stream = new ReadableStream({
    start(controller) {
      events = controller;
    },
  });
  const streaming = new Response(stream, { headers: { "content-type": "text/event-stream" } });
  /** @param {string} data */
  const write = (data) => events.enqueue(encoder.encode(`data: ${data}\n\n`));
  return {
    response,
    /** @param {unknown} chunk */
    send(chunk) {
      resolve(streaming);
      write(JSON.stringify(chunk));
    },
    finish() {
      resolve(streaming);
      write("[DONE]");
      events.close();
    },
    /** @param {ReturnType<typeof serverError>} failure */
    fail(failure) {
      resolve(errorResponse(failure));
      write(JSON.stringify(failure));
      events.close();
    },
  };
}
