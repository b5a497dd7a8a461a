/// <reference path="../node_modules/monaco-editor/monaco.d.ts" />

/** Monaco's module loader, which vendor/monaco/vs/loader.js defines. */
declare var require: {
  (modules: string[], loaded: () => void, failed: (error: Error) => void): void;
  config(options: { paths: Record<string, string> }): void;
  reset(): void;
};

declare function define(module: string, dependencies: string[], make: () => object): void;
