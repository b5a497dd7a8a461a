// The one way in which the page's state tells of a change. A view follows it with `useObservable` in ui/hooks.js.

/** @template [T=void] what a listener is told */
export class Observable {
  /** @type {Set<(value: T) => void>} */
  #listeners = new Set();

  /**
   * @param {(value: T) => void} listener
   * @returns {() => void} unsubscribes
   */
  subscribe(listener) {
    this.#listeners.add(listener);
    return () => void this.#listeners.delete(listener);
  }

  /** @param {T} value */
  notify(value) {
    for (const listener of this.#listeners) {
      try {
        listener(value);
      } catch (error) {
        // One broken view must not keep the others from hearing, nor fail the work that made the change.
        reportError(error);
      }
    }
  }

  get hasListeners() {
    return this.#listeners.size > 0;
  }

  /** @returns {Promise<T>} resolves at the next change */
  nextChange() {
    return new Promise((resolve) => {
      const unsubscribe = this.subscribe((value) => {
        unsubscribe();
        resolve(value);
      });
    });
  }
}
