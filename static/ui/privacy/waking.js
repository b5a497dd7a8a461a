import { useLayoutEffect } from "../preact.js";

/** @import { Client } from "../../alcove.js" */

/**
 * Timers stand still while a tab is frozen or the computer sleeps, so the vault looks at the clock when the page wakes.
 * @param {Client | null} client
 */
export function useVaultCheck(client) {
  useLayoutEffect(() => {
    // Every use of the vault checks again, and a core that has crashed has its own screen.
    const check = () => document.hidden || client?.call("vault.check").catch(() => {});
    const listening = new AbortController();
    addEventListener("focus", check, { signal: listening.signal });
    for (const type of ["resume", "visibilitychange"]) {
      document.addEventListener(type, check, { signal: listening.signal });
    }
    return () => listening.abort();
  }, [client]);
}
