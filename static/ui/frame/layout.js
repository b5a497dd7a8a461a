// How wide the panes are, and what the browser remembers of that.

import { readLocal, writeLocal } from "../../host/local-storage.js";
import { useListener } from "../hooks.js";
import { useState } from "../preact.js";

/**
 * @typedef {object} Layout
 * @property {boolean} sideOpen
 * @property {number} [side] The width that the user chose, as a share of the window's.
 * @property {number} [chat]
 */

/** @typedef {{now: number, min: number, max: number}} Width */

const KEY = "alcove.layout";
const VERSION = 1;
const MIN = { side: 184, editor: 280, chat: 320 };

/** In a window narrower than this, one pane shows at a time. */
export const NARROW = 800;

/** @returns {[Layout, (change: Partial<Layout>) => void]} */
export function useLayout() {
  const [layout, setLayout] = useState(recall);
  /** @param {Partial<Layout>} change */
  const update = (change) => setLayout((before) => remember({ ...before, ...change }));
  return [layout, update];
}

/** @returns {Layout} */
function recall() {
  const { version, sideOpen, side, chat } = readLocal(KEY);
  if (version !== VERSION) return { sideOpen: true };
  return { sideOpen: sideOpen !== false, side: Number(side) || undefined, chat: Number(chat) || undefined };
}

/** @param {Layout} layout */
function remember(layout) {
  writeLocal(KEY, { version: VERSION, ...layout });
  return layout;
}

export function useWindowWidth() {
  const [width, setWidth] = useState(innerWidth);
  useListener(window, "resize", () => setWidth(innerWidth));
  return width;
}

/**
 * The widths of the outer panes: as near to those chosen as leaves every pane its minimum.
 * @param {Layout} layout
 * @param {number} total
 * @param {boolean} editing whether the editor is between them
 */
export function fit(layout, total, editing) {
  const room = total - (editing ? MIN.editor : 0);
  const side = within(layout.side ? layout.side * total : clamp(total * 0.19, 200, 300), MIN.side, room - MIN.chat);
  const chat = within(
    layout.chat ? layout.chat * total : clamp(total * 0.3, 340, 560),
    MIN.chat,
    room - (layout.sideOpen ? side.now : 0),
  );
  return { side, chat };
}

/** @type {(wanted: number, min: number, max: number) => Width} */
const within = (wanted, min, max) => ({ now: clamp(wanted, min, max), min, max });

/** @type {(value: number, min: number, max: number) => number} */
export const clamp = (value, min, max) => Math.round(Math.max(min, Math.min(value, max)));
