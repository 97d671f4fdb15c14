// The page's side of the Python engine, which runs in a Web Worker so that nothing freezes the page.

import { settings } from "./page.js";

// Python stops a loop by itself. This is for what it cannot stop, such as one enormous sum.
const SECONDS_OF_SILENCE = 12;
// WebAssembly never gives memory back.
const MOST_MEMORY = 600 * 2 ** 20;
const STOPPED =
  "Your code was stopped, as it ran too long or took too much memory. Your work is safe.";
const NOT_LOADED = "Python could not be loaded. Check your connection, and try again or reload.";

export class Engine {
  /** @type {Worker | null} */
  #worker = null;
  /** @type {Promise<unknown>} */
  #last = Promise.resolve();
  isReady = false;
  student = "";

  constructor() {
    this.ask("start", {}).catch(() => {}); // the next request tries again, and reports it
  }

  /**
   * Requests are answered one at a time, in order.
   * @param {string} action A method of the engine's `Workbench`.
   * @param {object} details
   * @returns {Promise<any>}
   */
  ask(action, details) {
    const answer = this.#last.then(() => this.#exchange(action, details));
    this.#last = answer.catch(() => {});
    return answer;
  }

  /**
   * @param {string} action
   * @param {object} details
   */
  #exchange(action, details) {
    this.#worker ??= new Worker(new URL("engine-worker.js", import.meta.url), { type: "module" });
    const worker = this.#worker;
    return new Promise((resolve, reject) => {
      let timer = 0;
      const fail = () => {
        clearTimeout(timer);
        this.#end();
        reject(new Error(timer ? STOPPED : NOT_LOADED));
      };
      worker.onerror = fail;
      worker.onmessage = ({ data }) => {
        if (data.crash) {
          console.warn(data.crash);
          fail();
        } else if (data.isRunning) {
          this.isReady = true;
          timer = setTimeout(fail, SECONDS_OF_SILENCE * 1000);
        } else {
          clearTimeout(timer);
          if (data.memory > MOST_MEMORY) this.#end();
          if (data.reply.error) reject(new Error(data.reply.error));
          else resolve(data.reply);
        }
      };
      worker.postMessage({
        action,
        details,
        student: this.student,
        settings,
        site: document.baseURI,
      });
    });
  }

  #end() {
    this.#worker?.terminate();
    this.#worker = null;
    this.isReady = false;
  }
}
