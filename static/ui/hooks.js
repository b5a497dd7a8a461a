// Subscriptions are layout effects: a plain effect waits for a paint and would miss events sent before it.
import { useLayoutEffect, useRef, useState } from "./preact.js";

/** @import { Client } from "../alcove.js" */
/** @import { Observable } from "../observable.js" */

/** @returns {[number, () => void]} a count, such as of changes that call for a new load, and what adds one to it */
export function useCounter() {
  const [count, setCount] = useState(0);
  return [count, () => setCount((last) => last + 1)];
}

/** Returns a function that draws the component again. */
export const useRedraw = () => useCounter()[1];

/**
 * Listens for as long as the component is drawn, with the listener of its latest draw.
 * @type {(target: EventTarget, type: string, listener: (event: any) => unknown, options?: {capture: boolean}) => void}
 */
export function useListener(target, type, listener, options) {
  const latest = useRef(listener);
  latest.current = listener;
  useLayoutEffect(() => {
    const forward = (/** @type {Event} */ event) => latest.current(event);
    target.addEventListener(type, forward, options);
    return () => target.removeEventListener(type, forward, options);
  }, []);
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
