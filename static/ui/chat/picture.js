// The picture that a result gave the model.
import { Failure } from "../controls.js";
import { useLoaded } from "../hooks.js";
import { html } from "../preact.js";

/** @import { Client } from "../../alcove.js" */

/** @param {{client: Client, picture: {id: string, type: string}, label: string}} props */
export function ResultPicture({ client, picture: { id, type }, label }) {
  const { value, error } = useLoaded(() => client.call("conversation.image", { id }), [client, id]);
  return html`<div>
    <p class="hint">Picture sent to the model</p>
    ${value && html`<img class="result-picture" src="data:${type};base64,${value.base64}" alt=${label} />`}
    <${Failure} error=${error} />
  </div>`;
}
