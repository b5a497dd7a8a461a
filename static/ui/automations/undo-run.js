// Takes back what a watch's script did with one file, or does it again.
import { Failure } from "../controls.js";
import { useAction, useLoaded } from "../hooks.js";
import { html, useState } from "../preact.js";

/** @param {{client: import("../../alcove.js").Client, turn: string}} props */
export function UndoRun({ client, turn }) {
  const { run, pending, error } = useAction();
  const [left, setLeft] = useState("");
  const [standings, setStandings] = useState(/** @type {string[] | null} */ (null));
  // A turn that the journal has dropped has no standing.
  const look = () =>
    client.call("changes.list", { turn }).then(
      ({ standings }) => standings,
      () => null,
    );
  useLoaded(async () => setStandings(await look()), [turn]);
  if (!standings) return null;

  const stands = standings.includes("applied");
  async function replay() {
    const outcome = await client.call(stands ? "undo" : "redo", { turn });
    setLeft(outcome.left?.length ? outcome.text : "");
    setStandings(await look());
  }
  return html`<p class="row wrap">
      ${!stands && html`<span class="badge">Undone</span>`}
      <button class="automation-link" onClick=${() => pending || run(replay)}>${stands ? "Undo this run" : "Redo this run"}</button>
    </p>
    <${Failure} error=${error ?? (left ? { message: left } : null)} />`;
}
