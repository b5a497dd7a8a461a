// Preact and htm, as the views use them.
import htm from "../vendor/htm.js";
import { h } from "../vendor/preact.js";

export { createContext, render } from "../vendor/preact.js";
export { useContext, useEffect, useId, useLayoutEffect, useMemo, useRef, useState } from "../vendor/preact-hooks.js";

export const html = htm.bind(h);

/** @typedef {import("../vendor/preact.js").ComponentChildren} Children */

/**
 * @template {EventTarget} Element
 * @typedef {Event & {currentTarget: Element}} EventOn
 */
