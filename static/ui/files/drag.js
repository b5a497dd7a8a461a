// Dragging rows of the tree onto a folder.
import { useLayoutEffect, useRef, useState } from "../preact.js";
import { canMove, describePaths, movable } from "./moves.js";
import { directoryAt } from "./outline.js";
import { rowIndexOf } from "./tree.js";

/** @import { EventOn } from "../preact.js" */
/** @import { Commands } from "./commands.js" */

/** It differs in each browser tab, since a path means nothing in another project. */
const OWN_ROWS = `application/x-alcove-${crypto.randomUUID()}`;
/** A closed folder opens when the drag has rested on it this long. */
const OPEN_AFTER_MS = 800;

/**
 * `into` is the directory that a drop would move the rows into, and `label` says so.
 * The handlers capture, which leaves the bubbling events to the files that come from outside.
 * @param {Commands} commands
 */
export function useRowDrag({ outline, moves }) {
  const dragged = useRef(/** @type {string[]} */ ([]));
  const [into, setInto] = useState(/** @type {string | null} */ (null));
  useLayoutEffect(() => {
    if (!into) return;
    const timer = setTimeout(() => outline.setOpen(into, true), OPEN_AFTER_MS);
    return () => clearTimeout(timer);
  }, [into]);

  /** @param {DragEvent} event */
  function start(event) {
    if (rowIndexOf(event) < 0 || outline.naming || !event.dataTransfer) return;
    outline.selection.point(rowIndexOf(event));
    dragged.current = movable(outline.selection.items);
    event.dataTransfer.setData(OWN_ROWS, "rows");
    event.dataTransfer.effectAllowed = "move";
  }
  /** @param {DragEvent} event */
  function follow(event) {
    if (!event.dataTransfer?.types.includes(OWN_ROWS)) return;
    const item = outline.rows[rowIndexOf(event)]?.item;
    const directory = directoryAt(item);
    const accepted = canMove(dragged.current, directory) && !item?.mount?.lapsed;
    setInto(accepted && event.type !== "drop" ? directory : null);
    if (!accepted) return;
    event.preventDefault();
    if (event.type === "drop") moves.into(dragged.current, directory);
  }
  /** @param {DragEvent & EventOn<HTMLElement>} event */
  const leave = ({ currentTarget, relatedTarget }) =>
    currentTarget.contains(/** @type {Node | null} */ (relatedTarget)) || setInto(null);
  return {
    into,
    label: into !== null && `Drop to move ${describePaths(dragged.current)} into ${moves.nameOf(into)}`,
    handlers: {
      onDragStart: start,
      onDragEnterCapture: follow,
      onDragOverCapture: follow,
      onDropCapture: follow,
      onDragLeaveCapture: leave,
      onDragEnd: () => setInto(null),
    },
  };
}
