import { lazy } from "../lazy.js";
import { html, useState } from "../preact.js";

/** @import { Client } from "../../alcove.js" */
/** @import { State } from "../../protocol.js" */
/** @import { Section } from "../settings.js" */

const SettingsDialog = lazy(() => import("../settings.js").then((module) => module.SettingsDialog));

/**
 * Settings for a screen to draw, and the function that opens them at a section.
 * @param {Client | null} client
 * @param {State} [state]
 */
export function useSettingsDialog(client, state) {
  const [section, open] = useState(/** @type {Section | null} */ (null));
  const dialog =
    section && html`<${SettingsDialog} client=${client} state=${state} section=${section} onSection=${open} />`;
  return { dialog, open };
}
