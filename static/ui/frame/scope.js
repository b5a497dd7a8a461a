/** @import { Client } from "../../alcove.js" */

/**
 * The client as one project's views use it. A view's late call for files, message or attached folder is refused
 * once the project has closed: it would open the workspace again, or reach the next project.
 * @param {Client} client
 * @param {string} projectId
 * @returns {Client}
 */
export function scopedTo(client, projectId) {
  /** @type {Promise<unknown> | null} */
  let closing = null;

  async function stillOpen() {
    if (closing) await closing;
    if (client.state.project?.id !== projectId) throw new Error("The project has been closed. Open it again.");
  }

  /** @type {Client["prompt"]} */
  const prompt = (...message) => stillOpen().then(() => client.prompt(...message));
  /** @type {Client["folders"]} */
  const folders = {
    ...client.folders,
    attach: (handle) => stillOpen().then(() => client.folders.attach(handle)),
    detach: (path) => stillOpen().then(() => client.folders.detach(path)),
  };

  /** @type {Client["call"]} */
  async function call(method, ...params) {
    if (/^(files|git|automations|extensions)\./.test(method)) await stillOpen();
    const answer = client.call(method, ...params);
    if (method === "project.close") closing = Promise.allSettled([answer]);
    return answer;
  }

  return new Proxy(client, {
    get(_, name) {
      if (name === "call") return call;
      if (name === "prompt") return prompt;
      if (name === "folders") return folders;
      const member = Reflect.get(client, name);
      return typeof member === "function" ? member.bind(client) : member;
    },
  });
}
