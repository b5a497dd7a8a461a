// Makes the in-tab model look like a llama.cpp server, so the core has one client for both.
import { errorResponse, messageOf, serverError } from "./errors.js";
import { GpuFailure } from "./gpu-faults.js";

/**
 * @typedef {import("./engine.js").Engine} Engine
 * @typedef {import("./port.js").PortRequest} PortRequest
 */

/** @type {Record<string, (engine: Engine, request: PortRequest) => Response | Promise<Response>>} */
const routes = {
  "GET tab:/props": ({ info }) =>
    Response.json({
      default_generation_settings: { n_ctx: info.context },
      chat_template: info.template,
      // Calls travel as text under a grammar, and llama.cpp cannot combine a grammar with `tools`.
      chat_template_caps: { supports_tools: false, supports_tool_calls: false },
    }),
  "GET tab:/v1/models": ({ name }) => Response.json({ object: "list", data: [{ id: name, object: "model" }] }),
  "POST tab:/v1/chat/completions": (engine, request) => engine.chat(request),
};

/**
 * @param {PortRequest} request
 * @param {(signal: AbortSignal) => Promise<Engine>} whenReady waits for a model that is on its way
 */
export async function answer(request, whenReady) {
  const name = `${request.method} ${request.url}`;
  if (!Object.hasOwn(routes, name)) {
    return errorResponse(serverError(404, "not_found_error", `The in-tab model has no route ${name}.`));
  }
  const attempt = async () => routes[name](await whenReady(request.signal), request);
  try {
    // A reply that has begun breaks off instead, and the core asks again.
    return await attempt().catch((error) => (error instanceof GpuFailure ? attempt() : Promise.reject(error)));
  } catch (error) {
    return errorResponse(serverError(409, "unavailable_error", messageOf(error)));
  }
}
