/**
 * The text of whatever was thrown; wllama throws strings as well as errors.
 * @param {unknown} error
 */
export function messageOf(error) {
  return error instanceof Error ? error.message : String(error);
}

/**
 * An error as llama.cpp's server words it.
 * @param {number} code an HTTP status
 * @param {string} type
 * @param {string} message
 */
export function serverError(code, type, message) {
  return { error: { code, type, message } };
}

/** @param {ReturnType<typeof serverError>} failure */
export function errorResponse(failure) {
  return Response.json(failure, { status: failure.error.code });
}
