// The list of commands and skills that opens when a message starts with a slash.
import { formatCount } from "../format.js";
import { useLoaded } from "../hooks.js";
import { Icon } from "../icons.js";
import { lazy } from "../lazy.js";
import { html, useId, useLayoutEffect, useState } from "../preact.js";
import { commands, isCommandName } from "./slash-commands.js";

/** @import { Client } from "../../alcove.js" */
/** @import { Draft } from "./draft.js" */
/** @typedef {{name: string, description: string, hint?: string, problem?: string}} Choice */

const SaveSkill = lazy(() => import("./save-skill.js").then((m) => m.SaveSkill));

const BEING_TYPED = /^\/([^\s/]*)$/;

/**
 * @param {Client} client
 * @param {Draft} draft
 * @param {(work: () => unknown) => unknown} run shows a failure
 * @param {(section: string) => void} onSettings
 */
export function useSlash(client, draft, run, onSettings) {
  const id = useId();
  const [position, setPosition] = useState(0);
  const [dismissed, setDismissed] = useState(false);
  const [saving, setSaving] = useState(false);
  const query = BEING_TYPED.exec(draft.text)?.[1].toLowerCase();
  const typing = query !== undefined;
  // Skills are read each time the list opens, so that one which was just edited shows as it is.
  const { value: found, error } = useLoaded(async () => (typing ? client.call("skills.list") : null), [typing]);
  const loading = !found && !error;
  const skills = found?.skills?.filter(({ name, byUser }) => byUser && !isCommandName(name)) ?? [];
  const open = typing && !dismissed;
  const matches = open ? ranked([...skills, ...commands], query) : [];
  const active = Math.min(position, matches.length - 1);
  useLayoutEffect(() => setPosition(0), [query, loading]);
  useLayoutEffect(() => setDismissed(false), [typing]);
  useLayoutEffect(() => document.getElementById(`${id}-${active}`)?.scrollIntoView({ block: "nearest" }), [active]);

  /**
   * Carries out a message that is a command, and says whether it was one.
   * @param {string} text
   */
  function takeMessage(text) {
    const [first, ...rest] = text.trim().toLowerCase().split(/\s+/);
    const command = commands.find(({ name }) => first === `/${name}`);
    if (!command) return false;
    run(() => {
      // Passing over the rest could undo more than was meant.
      if (rest.length > 0) throw new Error(`Send ${first} by itself. To ask the model, leave out the slash.`);
      draft.set({ text: "" });
      return command.run({ client, onSettings, onSaveSkill: () => setSaving(true) });
    });
    return true;
  }

  /** @param {Choice} choice */
  const complete = ({ name }) => draft.set({ text: `/${name} ` });
  /** @param {Choice} choice */
  const choose = (choice) => takeMessage(`/${choice.name}`) || complete(choice);

  /**
   * Says whether the key was the list's.
   * @param {KeyboardEvent} event
   */
  function takeKey({ key, shiftKey }) {
    if (!open || shiftKey) return false;
    const choice = matches[active];
    // Enter must not pick a command only because the skills are slow to come.
    if (key === "Enter" && loading && !isCommandName(query) && position === 0) return true;
    if (key === "Escape") setDismissed(true);
    else if (!choice || (key === "Enter" && choice.name.toLowerCase() === query)) return false;
    else if (key === "Enter") choose(choice);
    else if (key === "Tab") complete(choice);
    else if (key === "ArrowDown") setPosition((active + 1) % matches.length);
    else if (key === "ArrowUp") setPosition((active + matches.length - 1) % matches.length);
    else return false;
    return true;
  }

  const options = matches.map((choice, index) => {
    const { name, hint, description, problem } = choice;
    return html`<li key=${name} id="${id}-${index}" class="row" role="option" aria-selected=${index === active}
      title=${problem ?? description} onPointerMove=${() => setPosition(index)} onClick=${() => choose(choice)}>
      <${Icon} name=${problem ? "alert" : isCommandName(name) ? "tool" : "bookmark"} />
      <span class="slash-name truncate">/${name}${hint && html` <span class="hint">${hint}</span>`}</span>
      <span class="hint grow truncate">${problem ? `Cannot be used: ${problem}` : description}</span>
    </li>`;
  });
  const listed = matches.length > 0;
  const remark =
    error?.message ?? found?.note ?? (!listed && (loading ? "Reading the skills…" : "No command or skill matches"));
  const view = html`${
    open &&
    html`<div class="completion slash" onMouseDown=${(/** @type {Event} */ event) => event.preventDefault()}>
      ${listed && html`<ul id=${id} class="list" role="listbox" aria-label="Commands and skills" tabindex="0">${options}</ul>`}
      ${remark && html`<p class="hint">${remark}</p>`}
    </div>`
  }<span class="visually-hidden" aria-live="polite">${open && (remark || formatCount(matches.length, "suggestion"))}</span>`;
  const dialog = saving && html`<${SaveSkill} client=${client} onClose=${() => setSaving(false)} />`;
  const attributes = listed ? { "aria-controls": id, "aria-activedescendant": `${id}-${active}` } : {};
  return { list: view, dialog, attributes, takeKey, takeMessage };
}

/**
 * A command is found only by the start of its name, since Enter runs it. A skill is found by any of its words.
 * @param {Choice[]} choices
 * @param {string} query
 */
function ranked(choices, query) {
  /** @param {Choice} choice */
  function rank({ name, description }) {
    const own = name.toLowerCase();
    const among = !isCommandName(own) && `${own} ${description.toLowerCase()}`.includes(query);
    return [own === query, own.startsWith(query), among].indexOf(true);
  }
  return choices.filter((choice) => rank(choice) >= 0).sort((a, b) => rank(a) - rank(b));
}
