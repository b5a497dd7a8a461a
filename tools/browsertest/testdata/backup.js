// The page's half of backup_test.go.
window.backupTest = {
  api: () => import("/host/backup/index.js"),
  storage: () => import("/host/backup/storage.js"),
  store: async () => (await import("/host/store.js")).openStore("alcove"),

  /** The records that come back byte for byte. */
  carried: /^(conversations|notes|vault|workspace|draft)/,

  async dump(only = /./) {
    const { workspaceFiles, projectsWithDrafts, draftsOf } = await backupTest.storage();
    const store = await backupTest.store();
    const keys = (await store.keys("")).split(" ");
    const sum = async (bytes) => new Uint8Array(await crypto.subtle.digest("SHA-256", bytes)).toHex();
    const all = (await store.values("")).map((value, index) => [keys[index], new TextDecoder().decode(value)]);
    for (const [path, file] of await workspaceFiles.inventory()) {
      all.push([
        `workspace/${path}`,
        file ? `${file.lastModified} ${await sum(await workspaceFiles.read(path))}` : "/",
      ]);
    }
    for (const { path, text, version } of (await Promise.all((await projectsWithDrafts()).map(draftsOf))).flat()) {
      all.push([`draft/${path}`, version + text]);
    }
    return Object.fromEntries(all.filter(([key]) => only.test(key)));
  },

  async fill(password) {
    const canvas = new OffscreenCanvas(2, 2);
    canvas.getContext("2d").fillRect(0, 0, 1, 1);
    const files = {
      "a.txt": "theirs\r\n",
      "deep/ünï 😀.bin": Uint8Array.from({ length: 2_500_000 }, (_, index) => index % 251),
      "deep/.empty": "",
      "dot.png": await canvas.convertToBlob(),
    };
    await alcove.call("files.import", {
      files: Object.entries(files).map(([path, data]) => ({ path: `workspace:/${path}`, data: new Blob([data]) })),
      directories: ["workspace:/nothing"],
    });
    await alcove.call("notes.save", { text: "Prices are in euros." });
    await alcove.call("automations.save", { kind: "schedule", when: "every day at 9", prompt: "Tidy the list" });
    await alcove.call("vault.create", { password });
    await alcove.call("vault.add", { name: "mail token", value: "s3cret-value" });
    const { Draft } = await import("/ui/editor/drafts.js");
    await new Draft(alcove.state.project.id).write({ path: "new.md", text: "half a \ud83d", version: "" });
  },

  async diverge() {
    const { workspaceFiles } = await backupTest.storage();
    for (const path of ["deep/ünï 😀.bin", "deep/.empty", "deep"]) await workspaceFiles.remove(path);
    await workspaceFiles.write("deep", new TextEncoder().encode("a file now"));
    await workspaceFiles.write("a.txt", new TextEncoder().encode("mine"));
    await alcove.call("vault.erase");
    await alcove.call("vault.create", { password: "another password" });
  },

  /** Takes the open conversation back to where an earlier copy of this browser would have it. */
  async dropLastTurn() {
    const store = await backupTest.store();
    const entries = await alcove.call("conversation.entries");
    const prefix = `conversations/${alcove.state.project.id}/entries/${alcove.state.conversation}/`;
    const last = entries.filter(({ turn }) => turn === entries.at(-1).turn);
    for (const { seq } of last) await store.delete(prefix + `${seq}`.padStart(8, 0));
    await alcove.restart();
  },

  async exportToFile() {
    const handle = await (await navigator.storage.getDirectory()).getFileHandle("later.alcove", { create: true });
    return (await backupTest.api()).exportTo(alcove, handle);
  },

  async import(file) {
    const report = await (await backupTest.api()).importAll(alcove, file);
    await alcove.restart();
    return report;
  },

  /** Imports a conversation whose fields have the right types, but are missing or make no sense. */
  async importNonsense() {
    const { Writer, bytesOf } = await import("/host/backup/format.js");
    const encode = (data) => bytesOf(JSON.stringify({ v: 1, data }));
    const lists = { attachments: [{}, { image: {} }], diffs: [{}], changes: [{}], seen: [{}], fill: {}, usage: {} };
    const kinds = ["user", "assistant", "result", "nudge", "notice", "undo", "compaction", "end", "constructor"];
    const figures = ["", "table", "chart", "app"].flatMap((kind) => [
      { kind: "assistant", calls: [{ id: "a", name: "chart" }] },
      { kind: "result", callId: "a", ok: true, figure: { kind } },
    ]);
    const entries = [
      ...kinds.map((kind) => ({ kind })),
      ...kinds.map((kind) => ({ kind, ...lists, calls: [{}], through: 999, reason: "x", cause: "x", about: "x" })),
      ...figures,
      { kind: "user", turn: "open", text: "Still readable" },
    ];
    const chunks = [];
    const writer = new Writer((chunk) => chunks.push(chunk));
    const add = (key, data) => writer.add({ kind: "record", key: `conversations/workspace/${key}` }, encode(data));
    await add("summaries/odd", { id: "odd", updatedAt: 8.64e15 });
    for (const [index, entry] of entries.entries()) {
      await add(`entries/odd/${index}`, { conversation: "odd", seq: index + 1, ...entry });
    }
    await writer.finish();
    await backupTest.import(new Blob(chunks));
  },

  /** Names the kinds of the records and files of a backup that are not stored byte for byte. */
  async differences(handle) {
    const { readItems, sameBytes } = await import("/host/backup/format.js");
    const [store, { workspaceFiles }] = [await backupTest.store(), await backupTest.storage()];
    const kinds = [];
    for await (const { head, body } of readItems(await handle.getFile())) {
      if (head.kind === "file" && !sameBytes(await workspaceFiles.read(head.path), body)) kinds.push("file");
      if (head.kind === "record" && !sameBytes(await store.get(head.key), body)) kinds.push(head.key.split("/")[0]);
    }
    return kinds;
  },

  titles: async () => ((await alcove.call("conversation.list")) ?? []).map(({ title }) => title),
  secret: async () => (await alcove.call("vault.reveal", { name: "mail token" })).value,
  read: async (path) => (await alcove.call("files.read", { path: `workspace:/${path}` })).data.text(),

  /** Imports bad files, and gives what was said of each. */
  async refusals(handle) {
    const { Writer, bytesOf, readItems } = await import("/host/backup/format.js");
    const good = await handle.getFile();
    const items = await Array.fromAsync(readItems(good));
    // The bad item comes last, with true checksums, so that all before it would have been written.
    async function ending(head, data, v = 1, json = JSON.stringify(data)) {
      const chunks = [];
      const writer = new Writer((chunk) => chunks.push(chunk));
      for (const item of items) if (!head.key || item.head.key !== head.key) await writer.add(item.head, item.body);
      await writer.add(head, bytesOf(`{"v":${v},"data":${json}}`));
      await writer.finish();
      return new Blob(chunks);
    }
    const record = (key, data, v) => ending({ kind: "record", key }, data, v);
    const summary = items.find(({ head }) => head.key?.includes("/summaries/")).head.key;
    const log = summary.replace("summaries", "entries");
    const seq = items.filter(({ head }) => head.key?.startsWith(log)).length + 1;
    const start = `"conversation":"${summary.split("/").at(-1)}","seq":${seq},"kind":"user"`;
    const entry = (fields) => ending({ kind: "record", key: `${log}/${seq}` }, null, 1, `{${start},${fields}}`);
    const flipped = await good.bytes();
    flipped[flipped.length >> 1] ^= 1;
    const files = {
      empty: new Blob(),
      foreign: new Blob(["PK\x03\x04"]),
      newer: new Blob(["Alcove backup 2\n", good.slice(16)]),
      "newer record": record("settings", {}, 2),
      cut: good.slice(0, -1),
      "cut between frames": good.slice(0, items.at(-1).end),
      flipped: new Blob([flipped]),
      longer: new Blob([good, "x"]),
      grant: record("grants/workspace/write-0", { scope: "write" }),
      journal: record("journal/workspace/intent", {}),
      mount: record("mounts/workspace", []),
      unpaused: record("automations/items/workspace/a", { id: "a", kind: "watch", rule: {}, Paused: false }),
      outside: ending({ kind: "file", path: "../up" }),
      orphan: ending({ kind: "file", path: "a.txt/below" }),
      entry: entry('"text":5'),
      sight: entry('"seen":[{"first":"1"}]'),
      call: entry('"calls":[{"problem":1}]'),
      columns: entry('"figure":{"columns":[1]}'),
      turn: entry('"turn":"../A"'),
      fraction: entry('"time":1.0'),
      twice: entry('"text":5,"text":""'),
      deep: entry(`"opaque":${"[".repeat(10_001)}${"]".repeat(10_001)}`),
      mode: record("settings", { permissionMode: "root" }),
    };
    const { importAll } = await backupTest.api();
    const said = {};
    for (const [name, file] of Object.entries(files)) {
      said[name] = await importAll(alcove, await file).then(
        () => "accepted",
        (error) => error.message,
      );
    }
    return said;
  },
};
