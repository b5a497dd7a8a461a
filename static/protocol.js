// The types of docs/protocol.md. Empty fields may be left out of any message.

/**
 * @typedef {object} Settings
 * @property {"tab" | "openai" | "ollama" | "anthropic"} provider
 * @property {string} baseUrl
 * @property {string} model
 * @property {number} context Tokens; 0 asks the server.
 * @property {"read-only" | "ask" | "edits" | "all"} permissionMode
 * @property {"auto" | "on" | "off"} guidance
 * @property {boolean} [localOnly]
 */

/** @typedef {Partial<Settings> & {apiKey?: string}} SettingsChange */
/** @typedef {{id: string, name: string, virtual?: boolean}} Project */
/** @typedef {{path: string, label: string, location?: string, virtual?: boolean, lapsed?: boolean}} Mount */
/** @typedef {{label: string, done?: number, total?: number, secondsLeft?: number, retrying?: boolean}} Activity */
/** @typedef {{done?: number, total?: number}} Indexing */
/** @typedef {{kind: "none" | "tab" | "machine" | "host", host?: string, refused?: boolean}} Destination */
/** @typedef {{name: string, host?: string, updatedAt?: number}} Secret */
/** @typedef {{used?: number, window?: number}} ContextUse */
/** @typedef {{id: string, title: string, why?: string, always?: string, command?: string, note?: string, diffs?: Diff[]}} Approval */

/**
 * @typedef {object} State
 * @property {Settings} settings
 * @property {boolean} hasKey
 * @property {string} [keyName]
 * @property {Bridge} [bridge]
 * @property {string} [caller]
 * @property {{key: string, keptAs: string, text: string}[]} [damaged]
 * @property {Destination} destination
 * @property {{status: "none" | "locked" | "open", locksAt?: number, needed?: boolean}} vault
 * @property {Project | null} project
 * @property {Mount[]} [mounts]
 * @property {string} conversation
 * @property {boolean} busy
 * @property {string[] | null} [queued]
 * @property {ContextUse | null} [context]
 * @property {Activity | null} [activity]
 * @property {Approval | null} [approval]
 * @property {Indexing | null} [indexing]
 */

/**
 * @typedef {object} Diff
 * @property {string} path
 * @property {"added" | "changed" | "deleted"} status
 * @property {string} [unified]
 * @property {number} [added]
 * @property {number} [removed]
 * @property {string} [note]
 */

/** @typedef {Diff & {standing: "applied" | "undone" | "diverged"}} ChangedFile */
/** @typedef {{scope: string, target?: string, label: string}} Grant */
/** @typedef {"done" | "cancelled" | "error" | "interrupted" | "loop" | "steps" | "length"} Reason */
/** @typedef {"down" | "local-only" | "cors" | "local-network" | "key" | "address" | "model" | "server"} Cause */
/** @typedef {{id: string, name: string, args: any}} Call */
/** @typedef {{verb: string, icon: string, subject?: string, path?: string, line?: number, notifies?: boolean}} Display */
/** @typedef {{prompt?: number, cached?: number, output?: number}} Usage */

/**
 * @typedef {object} Entry
 * @property {string} conversation
 * @property {number} seq
 * @property {string} turn
 * @property {number} time
 * @property {"user" | "assistant" | "result" | "nudge" | "notice" | "compaction" | "end" | "undo" | "command"} kind
 * @property {string} [text]
 * @property {string} [context]
 * @property {string[]} [included]
 * @property {Attachment[]} [attachments]
 * @property {boolean} [steering]
 * @property {"claim" | "images" | "retry" | "damage"} [about]
 * @property {number} [through]
 * @property {string} [thinking]
 * @property {Call[]} [calls]
 * @property {Display[]} [displays]
 * @property {Usage} [usage]
 * @property {string} [callId]
 * @property {string} [name]
 * @property {boolean} [ok]
 * @property {Diff[]} [diffs]
 * @property {Figure} [figure]
 * @property {CommandRun} [run]
 * @property {Reason} [reason]
 * @property {Cause} [cause]
 * @property {Pick<Diff, "path" | "status">[]} [changes]
 */

/**
 * @typedef {object} Figure
 * @property {"chart" | "app"} kind
 * @property {"bar" | "line" | "pie" | "scatter"} [chart]
 * @property {string} [title]
 * @property {string} [path]
 * @property {string} [sql]
 * @property {string} [html]
 * @property {string[]} [columns]
 * @property {(string | number | null)[][]} [rows]
 * @property {number} [undated] The last rows, which stand apart from the time axis.
 * @property {string} [note]
 */

/** @typedef {{name?: string, hidden?: boolean, rows?: number, columns?: number}} SheetInfo */
/** @typedef {{path: string, sent: "whole" | "part" | "image" | "none", note?: string}} Attachment */
/** @typedef {{directories?: string[], files?: string[], links?: string[]}} Listing */
/** @typedef {{path: string, kind: "file" | "directory" | "link" | "missing", size?: number, modified?: number}} FileInfo */

/**
 * @typedef {object} OpenedFile
 * @property {string} path
 * @property {"text" | "document" | "workbook" | "image" | "binary" | "large"} kind
 * @property {number} [size]
 * @property {number} [modified]
 * @property {string} [version]
 * @property {string} [text]
 * @property {string} [encoding]
 * @property {"LF" | "CRLF" | "CR" | "mixed"} [endings]
 * @property {string} [type]
 * @property {string} [note]
 */

/** @typedef {{path: string, code: string}} GitChange */

/**
 * @typedef {object} GitStatus
 * @property {boolean} repository
 * @property {string} [problem]
 * @property {string} [branch]
 * @property {boolean} [detached]
 * @property {boolean} [unborn]
 * @property {string} [operation]
 * @property {{id: string, subject?: string, author?: string, time?: number}} [commit]
 * @property {GitChange[] | null} [changes]
 * @property {number} [total]
 * @property {string} [note]
 */

/**
 * @typedef {object} Automation
 * @property {string} id
 * @property {"watch" | "schedule"} kind
 * @property {string} label
 * @property {string} [source]
 * @property {string} [destination]
 * @property {string} [pattern]
 * @property {string} [when]
 * @property {string} [reminder]
 * @property {string} [prompt]
 * @property {"active" | "paused" | "blocked" | "done"} state
 * @property {string} [why]
 * @property {number} [next]
 * @property {AutomationRun[] | null} [history]
 */

/**
 * @typedef {object} LedgerRequest
 * @property {string} id
 * @property {number} time
 * @property {string} host
 * @property {"prompt" | "setup" | "download" | "bridge"} purpose
 * @property {number} [sent]
 * @property {number} [received]
 * @property {"open" | "done" | "failed" | "stopped" | "refused"} outcome
 * @property {string} [project]
 * @property {string[]} [files]
 * @property {number} [moreFiles]
 */

/**
 * @typedef {object} Bridge
 * @property {"connected" | "waiting" | "mismatch" | "reconnecting" | "refused"} status
 * @property {string} address
 * @property {string} [why]
 * @property {string} [directory]
 * @property {string} [system]
 * @property {{on?: boolean, kind?: string, why?: string}} [sandbox]
 */

/**
 * @typedef {object} CommandRun
 * @property {string} command
 * @property {string} [output]
 * @property {number} [status]
 * @property {"time" | "output" | "stop" | "lost" | "interrupted"} [killed]
 * @property {number} [millis]
 */

/**
 * @typedef {object} Extension
 * @property {"hooks" | "mcp" | "wasi"} kind
 * @property {string} path
 * @property {string} [name]
 * @property {string} [hash]
 * @property {boolean} [trusted]
 * @property {string} [summary]
 * @property {string} [text]
 * @property {string} [problem]
 */

/** @typedef {{time: number, ok?: boolean, late?: boolean, text?: string, conversation?: string}} AutomationRun */
/** @typedef {{id: string, text: string, due?: number, late?: boolean, ok?: boolean, conversation?: string}} Reminder */
/** @typedef {{path: string, before?: string, after?: string, note?: string}} Comparison */
/** @typedef {{stored?: {path: string, as: string}[], refused?: {path: string, why: string}[], turn: string}} Imported */
/** @typedef {{line: number, text: string, start: number, end: number, column: number}} Hit */
/** @typedef {{files?: {path: string, hits: Hit[]}[], total?: number, fileCount?: number, more?: boolean, note?: string}} Found */
/** @typedef {{paths?: string[]}} FilesChanged */
/** @typedef {{text?: string, thinking?: string, reset?: boolean}} Delta */
/** @typedef {{message: string}} Crash */
/** @typedef {{status: State, delta: Delta, entry: Entry, files: FilesChanged, crash: Crash, automations: {}, ledger: {}, output: {text: string}, reminder: Reminder}} Events */
/** @typedef {{reason: Reason, text: string}} TurnResult */
/** @typedef {{ok: boolean, text: string, figure?: Figure}} ToolResult */
/** @typedef {{id: string, title: string, updatedAt: number}} ConversationSummary */
/** @typedef {{id: string, text: string}} ProjectNote */
/** @typedef {{id: string, name: string, openedAt: number, access: "granted" | "lapsed"}} RecentFolder */
/** @typedef {Error & {code: number, data?: {cause?: Cause | "changed" | "password" | "locked" | "damaged" | "code" | "origin" | "token"}}} CallError */

export {};
