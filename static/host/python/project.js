// A script's questions to the core, which checks every one. They are those of internal/script/scriptapi, and
// `request`, `output` and `end`, which relay.js takes.
import { decode, encode } from "../module-message.js";

/** @typedef {{code?: string, error?: string, dir?: boolean, size: number, modified: number, names?: string[], data?: Uint8Array}} Answer */

/** So much output may be on its way before the script waits for the core. */
const [MOST_UNANSWERED, LARGEST_UNANSWERED] = [200, 4096];

export class Project {
  #line;
  #unanswered = 0;

  /** @param {import("./box.js").Line} line */
  constructor(line) {
    this.#line = line;
  }

  /**
   * Waits until there is a script to run.
   * @returns {{code?: string, path?: string, args?: string[], memoryMB: number}}
   */
  request() {
    return decode(this.#line.ask(encode({ op: "request" })));
  }

  /**
   * @param {string} op
   * @param {object} [details]
   * @returns {Answer}
   */
  ask(op, details) {
    this.#unanswered = 0;
    const answer = this.#line.ask(encode({ op, ...details }));
    return answer.length > 0 ? decode(answer) : { code: "EINVAL", size: 0, modified: 0 };
  }

  /** @param {Uint8Array} data It leaves at once, so that it survives an endless loop. */
  print(data) {
    if (++this.#unanswered > MOST_UNANSWERED || data.length > LARGEST_UNANSWERED) this.ask("print", { data });
    else if (data.length > 0) this.#line.tell(encode({ op: "output", data }));
  }

  /** @param {number} status */
  end(status) {
    this.#line.tell(encode({ op: "end", status }));
  }
}
