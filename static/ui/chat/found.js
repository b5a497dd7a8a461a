// Brings a place in a conversation into view, when a search, the history of changes or another version leads to it.
import { Observable } from "../../observable.js";
import { useObservable } from "../hooks.js";
import { Icon } from "../icons.js";
import { html, useLayoutEffect, useRef } from "../preact.js";

/** @import { Client } from "../../alcove.js" */
/** @import { Entry } from "../../protocol.js" */
/** @typedef {{conversation: string, seq?: number, label: string}} Spot */

const sought = Object.assign(new Observable(), { spot: /** @type {Spot | null} */ (null) });

/**
 * Opens a conversation, and marks one of its entries.
 * @param {Client} client
 * @param {Spot} spot
 */
export async function showSpot(client, spot) {
  if (spot.conversation !== client.state.conversation)
    await client.call("conversation.open", { id: spot.conversation });
  sought.spot = spot;
  sought.notify();
}

/**
 * Waits for the chat to have gone to its end, as it does whenever a conversation is opened.
 * @param {HTMLElement | null} element
 */
export function bringIntoView(element) {
  const bring = () => {
    element?.scrollIntoView({ block: "center" });
    element?.focus({ preventScroll: true });
  };
  requestAnimationFrame(() => requestAnimationFrame(bring));
}

/**
 * Stands above an entry, and shows while that is the one that was sought.
 * @param {{entry: Entry}} props
 */
export function Found({ entry }) {
  const { spot } = useObservable(sought);
  const line = useRef(/** @type {HTMLElement | null} */ (null));
  const here = spot?.seq === entry.seq && spot.conversation === entry.conversation ? spot : null;
  useLayoutEffect(() => {
    if (!here) return;
    bringIntoView(line.current);
    return () => {
      if (sought.spot === here) sought.spot = null;
    };
  }, [here]);
  return here && html`<p ref=${line} class="line found" tabindex="-1"><${Icon} name="down" />${here.label}</p>`;
}
