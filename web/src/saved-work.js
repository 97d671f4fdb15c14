// Keeps work in the browser. Each file and answer has a key of its own, so two tabs lose nothing.

import { find } from "./page.js";

export class SavedWork {
  #prefix;
  /** @type {Map<string, string | null>} What the browser refused to keep. */
  #unsaved = new Map();

  /** @param {string[]} owner */
  constructor(...owner) {
    this.#prefix = `impurity-lab ${JSON.stringify(owner)} `;
    window.addEventListener("beforeunload", (event) => {
      if ([...this.#unsaved.keys()].some((key) => /^(code|answer) /.test(key)))
        event.preventDefault();
    });
  }

  /** @param {string} key */
  get(key) {
    if (this.#unsaved.has(key)) return this.#unsaved.get(key) ?? null;
    try {
      return localStorage.getItem(this.#prefix + key);
    } catch {
      find("#site-unsaved").hidden = false;
      return null;
    }
  }

  /**
   * @param {string} key
   * @param {string | null} value
   */
  set(key, value) {
    try {
      if (value === null) localStorage.removeItem(this.#prefix + key);
      else localStorage.setItem(this.#prefix + key, value);
      if (this.#unsaved.delete(key)) find("#site-unsaved").hidden = !this.#unsaved.size;
    } catch {
      this.#unsaved.set(key, value);
      find("#site-unsaved").hidden = false;
    }
  }

  /**
   * Calls back when another tab changes a key, and when Back returns to this one.
   * @param {string} key
   * @param {() => void} changed
   */
  watch(key, changed) {
    window.addEventListener("storage", (event) => event.key === this.#prefix + key && changed());
    window.addEventListener("pageshow", (event) => event.persisted && changed());
  }
}
