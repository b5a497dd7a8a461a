// What static/host/python uses of Pyodide. Its own declarations need Node's, and leave out Emscripten's file system.
export function loadPyodide(options: object): Promise<unknown>;

export default function createRuntime(settings: object): Promise<unknown>;
