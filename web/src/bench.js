// One exercise: its code, its questions and its hints.

import { CodePanel } from "./code-panel.js";
import { find, findAll, onPress, settings } from "./page.js";
import { QuestionsPanel } from "./questions-panel.js";

/** @import { Session } from "./main.js" */
/** @import { State } from "./page.js" */

export class Bench {
  /**
   * @param {HTMLElement} element
   * @param {Session} session
   */
  constructor(element, session) {
    for (const each of findAll(".coding, .hints", element)) each.hidden = false;
    element.querySelector(".waiting")?.remove();
    this.name = element.id;
    this.code = Object.hasOwn(settings.stubs, this.name) ? new CodePanel(element, session) : null;
    this.questions = new QuestionsPanel(element, session);
    if (element.querySelector(".hints")) this.#offerHints(element, session);
  }

  /** @returns {State} */
  get state() {
    const states = [this.code?.state, this.questions.names.length && this.questions.state];
    const [only, other] = new Set(states.filter(Boolean));
    return other ? "in progress" : only || "done";
  }

  /**
   * @param {HTMLElement} element
   * @param {Session} session
   */
  #offerHints(element, { saved }) {
    const hints = findAll(".hints li", element);
    /** @type {HTMLButtonElement} */
    const button = find(".hints button", element);
    const earned = () => Number(saved.get(`hints ${this.name}`));
    const show = () => {
      for (const hint of hints.slice(0, earned())) hint.hidden = false;
    };
    onPress(button, () => {
      if (this.code?.markThePart()) return;
      button.textContent = earned() < hints.length ? "Give me a hint" : "No more hints for now";
      saved.set(`hints ${this.name}`, String(Math.min(earned() + 1, hints.length)));
      show();
    });
    show();
  }
}
