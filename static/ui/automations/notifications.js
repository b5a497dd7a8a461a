// The system's notifications. A browser asks the user about them only after a click.
import { Observable } from "../../observable.js";
import { useObservable } from "../hooks.js";
import { Icon } from "../icons.js";
import { html } from "../preact.js";

const permissionChanges = new Observable();
// The user may be back from the browser's settings.
addEventListener("focus", () => permissionChanges.notify());

/**
 * @param {string} title
 * @param {string} body
 * @param {string} tag a notification replaces an earlier one with its tag
 */
export function notify(title, body, tag) {
  if (globalThis.Notification?.permission !== "granted") return;
  const options = { body, tag, icon: "icon.svg", renotify: true, requireInteraction: true };
  try {
    new Notification(title, options).onclick = () => window.focus();
  } catch {
    // Chrome on Android grants the permission and then refuses pages. The toast shows all the same.
  }
}

async function ask() {
  await Notification.requestPermission();
  permissionChanges.notify();
}

/** Offers notifications until they are allowed, and says so if they cannot be had. */
export function NotificationOffer() {
  useObservable(permissionChanges);
  const permission = globalThis.Notification?.permission;
  if (permission === "granted") return null;
  if (permission === "default") {
    return html`<p class="notification-offer row wrap hint">
      <button type="button" class="button small" onClick=${ask}><${Icon} name="bell" />Allow notifications</button>
      They reach you in other windows too.
    </p>`;
  }
  return html`<p class="notification-offer hint" role="status">
    ${
      permission
        ? "Notifications are blocked, so reminders show only in this tab. Allow them in the browser’s settings for this site."
        : "This browser has no notifications, so reminders show only in this tab."
    }
  </p>`;
}
