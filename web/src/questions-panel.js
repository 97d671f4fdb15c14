// One exercise's questions: saved as they are typed, and marked when one is left or chosen.

import { find, findAll, messageOf } from "./page.js";

/** @import { Session } from "./main.js" */
/** @import { State } from "./page.js" */

// Long enough that a number is not marked half typed.
const PAUSE_MILLISECONDS = 1200;

export class QuestionsPanel {
  #name;
  #form;
  #session;
  #timer = 0;
  /** @type {string[]} Each as `exercise.question`. */
  names;

  /**
   * @param {HTMLElement} bench
   * @param {Session} session
   */
  constructor(bench, session) {
    this.#name = bench.id;
    this.#form = find(".questions", bench);
    this.#session = session;
    this.names = [...new Set(this.#fields().map((field) => field.name))];
    // Whatever was typed before the page was ready.
    for (const field of this.#fields()) {
      if (field.type === "radio" ? field.checked : field.value) this.#keep(field);
    }
    this.#form.addEventListener("input", ({ target }) => {
      this.#keep(/** @type {HTMLInputElement} */ (target));
      clearTimeout(this.#timer);
      this.#timer = setTimeout(() => this.#mark(), PAUSE_MILLISECONDS);
    });
    this.#form.addEventListener("change", () => this.#mark());
    for (const name of this.names) session.saved.watch(`answer ${name}`, () => this.refresh());
    this.refresh();
  }

  /** As this exercise's part of `answers.yaml`. A JSON string is a YAML one too. */
  get yaml() {
    const lines = this.names.map((name) => {
      const answer = this.#answer(name);
      return `  ${name.split(".")[1]}: ${answer && JSON.stringify(answer)}\n`;
    });
    return lines.length ? `${this.#name}:\n${lines.join("")}` : "";
  }

  /** @returns {State} */
  get state() {
    if (this.#session.saved.get(`accepted ${this.#name}`) === this.yaml) return "done";
    return this.names.some((name) => this.#answer(name)) ? "in progress" : "not started";
  }

  refresh() {
    for (const field of this.#fields()) {
      const answer = this.#session.saved.get(`answer ${field.name}`) ?? "";
      if (field.type === "radio") field.checked = field.value === answer;
      else if (field.value !== answer) field.value = answer;
    }
    if (this.state !== "not started") this.#mark();
  }

  /** @param {string} name */
  #answer(name) {
    return this.#session.saved.get(`answer ${name}`)?.trim() ?? "";
  }

  /** @returns {HTMLInputElement[]} */
  #fields() {
    return findAll("[name]", this.#form);
  }

  /** @param {HTMLInputElement} field */
  #keep(field) {
    this.#session.saved.set(`answer ${field.name}`, field.value || null);
    find(".verdict", field.closest(".question") ?? this.#form).replaceChildren();
    this.#session.onProgress();
  }

  async #mark() {
    clearTimeout(this.#timer);
    const text = this.yaml;
    try {
      /** @type {{ verdicts: { question: string, needsWork: boolean, html: string }[] }} */
      const { verdicts } = await this.#session.engine.ask("answers", {
        exercise: this.#name,
        text,
      });
      if (text !== this.yaml) return;
      for (const { question, html } of verdicts) {
        const verdict = find(`[data-question="${question}"] .verdict`, this.#form);
        if (verdict.innerHTML !== html) verdict.innerHTML = html;
      }
      const isAccepted = !verdicts.some((each) => each.needsWork);
      this.#session.saved.set(`accepted ${this.#name}`, isAccepted ? text : null);
      this.#session.onProgress();
    } catch (error) {
      find("#site-message").textContent = messageOf(error);
    }
  }
}
