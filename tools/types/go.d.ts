/** The Go runtime's half of a wasm module, which vendor/wasm_exec.js defines. */
declare class Go {
  argv: string[];
  importObject: WebAssembly.Imports;
  exit(code: number): void;
  run(instance: WebAssembly.Instance): Promise<void>;
}

/** Where the Go runtime writes standard output and standard error. */
declare var fs: { writeSync(fd: number, bytes: Uint8Array): number };
