import { useListener } from "../hooks.js";

const onApple = /Mac|iPhone|iPad/.test(navigator.platform);

/**
 * A shortcut as this system writes it.
 * @param {string} keys what is pressed with Ctrl or Cmd, such as "P" or "Shift+F"
 */
export function shortcutName(keys) {
  return onApple ? `⌘${keys.replace("Shift+", "⇧")}` : `Ctrl+${keys}`;
}

/**
 * Listens while capturing, so that the keys work inside the editor too. Behind a dialog they do nothing.
 * @param {Record<string, () => void>} actions by their keys, as for `shortcutName`
 */
export function useShortcuts(actions) {
  /** @param {KeyboardEvent} event */
  const act = (event) => {
    // On a Mac, Ctrl+P moves the caret.
    if (!(event.metaKey || (event.ctrlKey && !onApple)) || event.altKey) return;
    // A layout without Latin letters goes by the key's place.
    const letter = /^[ -~]$/.test(event.key) ? event.key.toUpperCase() : event.code.replace("Key", "");
    const action = actions[event.shiftKey ? `Shift+${letter}` : letter];
    if (!action) return;
    event.preventDefault();
    event.stopPropagation();
    if (!document.querySelector("dialog:modal")) action();
  };
  useListener(window, "keydown", act, { capture: true });
}
