// Keeps a turn as a skill, once the user has read what would be written.
import { Dialog, Failure, Field } from "../controls.js";
import { useAction, useLoaded } from "../hooks.js";
import { html, useLayoutEffect, useRef, useState } from "../preact.js";
import { isCommandName } from "./slash-commands.js";

/** @import { Client } from "../../alcove.js" */
/** @import { ProposedSkill } from "../../protocol.js" */
/** @import { EventOn } from "../preact.js" */

/** @param {{client: Client, turn?: string, onClose: () => void}} props Without a turn it takes the latest. */
export function SaveSkill({ client, turn, onClose }) {
  const { value: draft, error } = useLoaded(() => client.call("skills.draft", { turn }), [turn]);
  const [saved, setSaved] = useState(/** @type {{name: string, path: string} | null} */ (null));
  return html`<${Dialog} title="Save as a skill" onClose=${onClose}>
    <div class="dialog-body stack">
      <${Failure} error=${error} />
      ${saved ? html`<${Saved} ...${saved} />` : draft && html`<${SkillForm} client=${client} draft=${draft} onSaved=${setSaved} />`}
    </div>
  <//>`;
}

/** @param {{client: Client, draft: ProposedSkill, onSaved: (saved: {name: string, path: string}) => void}} props */
function SkillForm({ client, draft, onSaved }) {
  const { run, pending, error } = useAction();
  const first = useRef(/** @type {HTMLInputElement | null} */ (null));
  useLayoutEffect(() => {
    first.current?.focus();
    first.current?.select();
  }, []);

  /** @param {EventOn<HTMLFormElement>} event */
  function save(event) {
    event.preventDefault();
    if (pending) return;
    const form = new FormData(event.currentTarget);
    const [typed, description, instructions] = ["name", "description", "instructions"].map((key) => `${form.get(key)}`);
    const name = typed.trim().replace(/^\//, "").replace(/\s+/g, "-").toLowerCase();
    run(async () => {
      if (isCommandName(name)) throw new Error(`/${name} is one of Alcove’s commands. Choose another name.`);
      const { path } = await client.call("skills.save", { name, description, instructions, turn: draft.turn });
      onSaved({ name, path });
    });
  }

  return html`<form class="stack" onSubmit=${save}>
    <${Field} label="Name" hint="You start the skill by typing a slash and this.">
      <input ref=${first} class="input" name="name" aria-label="Name" required autocomplete="off" spellcheck=${false} defaultValue=${draft.name} />
    <//>
    <${Field} label="When to use it" hint="A model picks the skill by these words.">
      <input class="input" name="description" aria-label="When to use it" required autocomplete="off" defaultValue=${draft.description} />
    <//>
    <${Field} label="Instructions" hint="$ARGUMENTS stands for what you type after the name.">
      <textarea class="input skill-instructions" name="instructions" aria-label="Instructions" required rows="9" defaultValue=${draft.instructions} />
    <//>
    ${draft.scripts && html`<p class="hint">Saved with it: ${draft.scripts.join(", ")}</p>`}
    <${Failure} error=${error} />
    <div class="row"><button class="button primary">Save skill</button></div>
  </form>`;
}

/** @param {{name: string, path: string}} props */
function Saved({ name, path }) {
  const done = useRef(/** @type {HTMLButtonElement | null} */ (null));
  useLayoutEffect(() => done.current?.focus(), []);
  // Closing, unlike removing, gives the focus back.
  return html`<p class="skill-saved" role="status">Type <code>/${name}</code> to use it. To change it, edit <code>${path}</code>.</p>
    <div class="row"><button ref=${done} class="button primary" onClick=${() => done.current?.closest("dialog")?.close()}>Done</button></div>`;
}
