const settlesMs = 3000;

/** Resolves once the page has had time to start and is idle, for work that nobody is waiting for. */
export async function settled() {
  await new Promise((resolve) => setTimeout(resolve, settlesMs));
  if ("requestIdleCallback" in window) await new Promise((idle) => requestIdleCallback(idle, { timeout: settlesMs }));
}
