// A faulty graphics driver or a damaged file loads without complaint, and then writes nonsense.

/**
 * Has the model go on counting, which needs no chat template and no language. Reading the prompt and writing a token
 * use different kernels, so it takes two numbers to try both.
 * @param {import("./load.js").Runtime["wllama"]} wllama
 * @returns {Promise<string | null>} what went wrong
 */
export async function checkKnownAnswer(wllama) {
  const prompt = "1, 2, 3, 4, 5, 6,";
  const { choices } = await wllama.createCompletion({ prompt, max_tokens: 5, temperature: 0 });
  const text = choices[0]?.text ?? "";
  if (text.replace(/\D/g, "").startsWith("78")) return null;
  const shown = text.replace(/\p{C}/gu, "").trim();
  return `Asked to count on from 6, it wrote ${shown ? `“${shown}”` : "nothing readable"}.`;
}
