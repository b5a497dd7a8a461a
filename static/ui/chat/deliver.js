// Sends a message, and finds out whether it reached the conversation.
import { outbox } from "./outbox.js";

/** @import { Client } from "../../alcove.js" */

/**
 * Resolves at the end of the turn. A message that waited in vain for the turn's next step was not stored.
 * @param {Client} client
 * @param {string} text
 * @param {string[]} [attachments]
 * @param {() => void} [onStored]
 * @param {import("./open-file.js").FromEditor} [editor]
 * @returns {Promise<boolean>} whether the message was stored
 */
export async function deliver(client, text, attachments, onStored, editor) {
  // The words cannot identify it, since a secret among them is stored masked.
  const id = crypto.randomUUID();
  const { conversation, busy } = client.state;
  outbox.add({ id, text, attachments: attachments ?? [], conversation, steers: busy });
  let stored = false;
  const stopListening = client.on("entry", ({ messageId }) => {
    if (messageId !== id) return;
    stored = true;
    outbox.remove(id);
    onStored?.();
  });
  try {
    await client.prompt(text, attachments, editor?.open, editor?.unsaved, id);
  } catch (failure) {
    // Once the message is stored, the conversation itself tells how the turn ended.
    if (!stored) throw failure;
  } finally {
    outbox.remove(id);
    stopListening();
  }
  return stored;
}

/**
 * Runs the user's own command. It fails only if the conversation does not tell what became of it.
 * @param {Client} client
 * @param {string} command
 * @param {boolean} network
 * @param {() => void} onStored
 */
export async function deliverCommand(client, command, network, onStored) {
  let stored = false;
  const stopListening = client.on("entry", ({ kind }) => {
    stored ||= kind === "command";
    if (stored) onStored();
  });
  const { text } = await client.call("command.run", { command, network }).catch(({ message }) => ({ text: message }));
  stopListening();
  if (!stored) throw new Error(text);
}
