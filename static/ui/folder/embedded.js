import { Note } from "../controls.js";
import { html } from "../preact.js";
import { embeddedElsewhere } from "./access.js";

/** Inside another site's frame, points to the address where everything works. */
export function Embedded() {
  if (!embeddedElsewhere()) return null;
  return html`<${Note} tone="warning"><div class="row wrap">
    <p class="grow embedded-why">Alcove is embedded in another page. Here the browser opens no folders, and keeps what you store apart from the full-screen page at ${location.origin}${location.pathname}</p>
    <a class="button primary" href=${location.href} target="_blank" rel="noopener">Open Alcove in its own tab</a>
  </div><//>`;
}
