// Chooses the screen: the start screen until a project is open, then the workbench.
import { AddressNotice } from "./address.js";
import { Toasts, useReminderTitle } from "./automations/toasts.js";
import { Crash } from "./crash.js";
import { useCoreState, useCrash } from "./hooks.js";
import { UpdateOffer } from "./offline/update.js";
import { html, useLayoutEffect } from "./preact.js";
import { Start } from "./start.js";
import { Workbench } from "./workbench.js";

/** @import { Client } from "../alcove.js" */

/** @param {{starting: Promise<Client>, client: Client | null, address?: import("./address.js").Address}} props */
export function App({ starting, client, address }) {
  const state = useCoreState(client);
  const crash = useCrash(client);
  const project = state?.project;

  const place = project ? `${state.approval ? "Approval needed · " : ""}${project.name} · Alcove` : "Alcove";
  const title = useReminderTitle() + place;
  useLayoutEffect(() => {
    document.title = title;
  }, [title]);

  const screen = project
    ? html`<${Workbench} key=${project.id} client=${client} state=${state} project=${project} />`
    : html`<${Start} starting=${starting} client=${client} state=${state} />`;
  return html`${screen}
    ${address && html`<${AddressNotice} address=${address} />`}
    <${Toasts} client=${client} openProject=${project?.id} />
    <${UpdateOffer} client=${client} state=${state} />
    ${
      crash &&
      html`<${Crash} title="Alcove stopped unexpectedly" detail=${crash.message}
        advice="Your conversation is saved. Restart to pick it up in the same folder."
        action="Restart" recover=${() => client?.restart()} />`
    }`;
}
