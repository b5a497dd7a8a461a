// What a slash and a name do in the page, without a model.
import { download } from "../download.js";

/** @import { Client } from "../../alcove.js" */
/** @typedef {{client: Client, onSettings: (section: string) => void, onSaveSkill: () => void}} Chat */

/** @type {{name: string, description: string, run: (chat: Chat) => unknown}[]} */
export const commands = [
  { name: "new", description: "Start a new conversation", run: ({ client }) => client.call("conversation.new") },
  { name: "undo", description: "Take back this conversation’s last changes", run: ({ client }) => undo(client) },
  { name: "redo", description: "Make undone changes again", run: ({ client }) => redo(client) },
  { name: "save-skill", description: "Keep the last turn as a skill", run: (chat) => chat.onSaveSkill() },
  {
    name: "export",
    description: "Download this conversation as Markdown",
    run: ({ client }) => exportMarkdown(client),
  },
  { name: "model", description: "Choose the model", run: (chat) => chat.onSettings("model") },
  { name: "permissions", description: "Choose what Alcove may do", run: (chat) => chat.onSettings("permissions") },
];

/** @param {string} name */
export const isCommandName = (name) => commands.some((command) => command.name === name.toLowerCase());

/**
 * The open conversation's turns that changed files, newest first. The journal also has the user's own saves.
 * @param {Client} client
 */
async function ownTurns(client) {
  const [entries, history] = await Promise.all([client.call("conversation.entries", {}), client.call("undo.history")]);
  const own = new Set(entries?.map(({ turn }) => turn));
  return (history ?? []).filter(({ turn, changes }) => own.has(turn) && changes?.length);
}

/** @param {Client} client */
async function undo(client) {
  const latest = (await ownTurns(client)).find(({ undone }) => !undone);
  if (!latest) throw new Error("This conversation has no change to undo.");
  failIfNothing(await client.undo({ turn: latest.turn }));
}

/** @param {Client} client */
async function redo(client) {
  const turns = await ownTurns(client);
  const standing = turns.findIndex(({ undone }) => !undone);
  const next = (standing < 0 ? turns : turns.slice(0, standing)).at(-1);
  if (!next) throw new Error("This conversation has no change to redo.");
  failIfNothing(await client.redo({ turn: next.turn }));
}

/** @param {import("../../protocol.js").Replayed} replayed The conversation itself tells of files that were put back. */
function failIfNothing({ restored, text }) {
  if (!restored?.length) throw new Error(text);
}

/** @param {Client} client */
async function exportMarkdown(client) {
  if (!(await client.call("conversation.entries", {}))?.length) throw new Error("This conversation is still empty.");
  const { name, text } = await client.call("conversation.export", {
    id: client.state.conversation,
    format: "markdown",
  });
  download(new File([text], name, { type: "text/markdown" }));
}
