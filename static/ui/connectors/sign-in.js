// A connector's sign-in, which goes on in another tab and comes back through signed-in.html.

/** @import { Client } from "../../alcove.js" */

export const redirect = new URL("../../signed-in.html", import.meta.url).href;

/** @type {BroadcastChannel | undefined} The core knows of one sign-in at a time. */
let channel;

/**
 * Gives the address to open, and a promise of the end, which does not need Settings to stay open.
 * @param {Client} client
 * @param {string} name
 */
export async function beginSignIn(client, name) {
  const { address } = await client.call("connectors.signIn", { name, redirect });
  const stateOf = (/** @type {unknown} */ url) => URL.parse(String(url))?.searchParams.get("state");
  channel?.close();
  const own = new BroadcastChannel("alcove-signed-in");
  channel = own;
  /** @type {Promise<string>} */
  const returned = new Promise((resolve) => {
    own.onmessage = ({ data }) => stateOf(data) === stateOf(address) && resolve(data);
  });
  const ended = returned.then((back) => {
    own.close();
    return client.call("connectors.finishSignIn", { address: back });
  });
  return { address, ended };
}
