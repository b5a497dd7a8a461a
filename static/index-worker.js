// The worker of the index module, which reads the project's folders itself.
import { Folder } from "./host/files.js";
import { indexDatabase } from "./host/index-store.js";
import { serveGo } from "./host/module-server.js";
import { workspaceAt } from "./host/project-workspace.js";
import { readerModule } from "./host/readers.js";
import { openScratch } from "./host/scratch.js";
import { openStore } from "./host/store.js";

/** @type {Map<string, Folder>} */
const folders = new Map();
const scratch = openScratch();

serveGo({
  shims: {
    scratch,
    sharedModule: readerModule,
    /** @param {string} location */
    openStore: (location) => openStore(indexDatabase(location)),
    /** @param {string} location */
    folder: (location) => folders.get(location) ?? workspaceAt(location),
  },
  onFolder: (location, handle) => folders.set(location, new Folder(handle)),
  onEnd: () => scratch.remove(),
  reserve: 2 ** 28,
  ifOutOfMemory: "open a smaller folder, or ignore its largest parts",
});
