// Subscriptions are layout effects: a plain effect waits for a paint and would miss events sent before it.
import { useLayoutEffect, useState } from "./preact.js";

/** @import { Client } from "../alcove.js" */
/** @import { Observable } from "../observable.js" */

/** Returns a function that draws the component again. */
export function useRedraw() {
  const [, setVersion] = useState(0);
  return () => setVersion((version) => version + 1);
}

/** @param {Client | null} client */
export function useCoreState(client) {
  const redraw = useRedraw();
  useLayoutEffect(() => client?.on("status", redraw), [client]);
  return client?.state;
}

/**
 * Gives the observable back, and draws the component again whenever it changes.
 * @template {Observable<any>} T
 * @param {T} observable
 */
export function useObservable(observable) {
  const redraw = useRedraw();
  useLayoutEffect(() => observable.subscribe(redraw), [observable]);
  return observable;
}

/** @param {Client["models"]} models */
export const useModelState = (models) => useObservable(models).state;

/**
 * The core's crash, until a new core reports its state.
 * @param {Client | null} client
 */
export function useCrash(client) {
  const [crash, setCrash] = useState(/** @type {{message: string} | null} */ (null));
  useLayoutEffect(() => client?.on("crash", setCrash), [client]);
  useLayoutEffect(() => client?.on("status", () => setCrash(null)), [client]);
  return crash;
}

/** Runs what the user asked for, and keeps its progress and its failure for the view to show. */
export function useAction() {
  const [pending, setPending] = useState(false);
  const [error, setError] = useState(/** @type {Error | null} */ (null));
  /** @param {() => unknown} work */
  async function run(work) {
    setError(null);
    setPending(true);
    try {
      await work();
    } catch (failure) {
      setError(/** @type {Error} */ (failure));
    }
    setPending(false);
  }
  return { run, pending, error, dismiss: () => setError(null) };
}

/**
 * Loads a value, and again whenever one of `inputs` changes. An overtaken answer is dropped.
 * @template T
 * @param {() => Promise<T>} load
 * @param {unknown[]} inputs
 * @returns {{value?: T, error?: Error}}
 */
export function useLoaded(load, inputs) {
  const [outcome, setOutcome] = useState({});
  useLayoutEffect(() => {
    let current = true;
    load().then(
      (value) => current && setOutcome({ value }),
      (error) => current && setOutcome({ error }),
    );
    return () => {
      current = false;
    };
  }, inputs);
  return outcome;
}
