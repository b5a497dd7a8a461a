import { Observable } from "../../observable.js";

/** @type {Observable<string>} Told of a path, the tree opens the directories above it and selects it. */
export const reveals = new Observable();
