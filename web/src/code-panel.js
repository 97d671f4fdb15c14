// One exercise's code: its editor, its buttons and its feedback.

import { Editor } from "./editor.js";
import { find, messageOf, onPress, settings } from "./page.js";

/** @import { Mark } from "./editor.js" */
/** @import { Session } from "./main.js" */
/** @import { State } from "./page.js" */
/** @typedef {{ html: string, verdict: string, state: State, marks: Mark[], diagnoses: string[] }} Reply */

export class CodePanel {
  #name;
  #bench;
  #session;
  #editor;
  /** @type {Mark[]} Those whose part no hint has marked yet. */
  #marks = [];
  #turn = 0;

  /**
   * @param {HTMLElement} bench
   * @param {Session} session
   */
  constructor(bench, session) {
    this.#name = bench.id;
    this.#bench = bench;
    this.#session = session;
    this.#editor = new Editor(find(".editor", bench), {
      text: this.text,
      label: `Your code in ${bench.id}.py`,
      onType: () => this.#keep(this.#editor.text),
      onCheck: () => this.#check(false),
    });
    onPress(this.#button("check"), () => this.#check(false));
    onPress(this.#button("trace"), () => this.#check(true));
    onPress(this.#button("reset"), () => this.replace(settings.stubs[this.#name]));
    onPress(this.#button("undo"), () =>
      this.replace(session.saved.get(`earlier ${this.#name}`) ?? this.text),
    );
    session.saved.watch(`code ${this.#name}`, () => {
      this.#editor.text = this.text;
      this.#outdate();
    });
    this.#offerUndo();
    if (this.state !== "not started") {
      this.#say(
        this.state === "done" ? "Every check passed last time." : "Press Check when you are ready.",
        "soft",
      );
    }
  }

  get text() {
    return this.#session.saved.get(`code ${this.#name}`) ?? settings.stubs[this.#name];
  }

  /** @returns {State} */
  get state() {
    if (this.text === this.#session.saved.get(`passed ${this.#name}`)) return "done";
    return this.text === settings.stubs[this.#name] ? "not started" : "in progress";
  }

  /**
   * What was there is kept for Undo, even over a reload.
   * @param {string} text
   */
  replace(text) {
    if (text === this.text) return;
    if (this.state !== "not started") this.#session.saved.set(`earlier ${this.#name}`, this.text);
    this.#editor.text = text;
    this.#keep(this.#editor.text);
    this.#offerUndo();
    find(".details", this.#bench).replaceChildren();
    this.#say(
      this.#button("undo").hidden
        ? "Press Check when you are ready."
        : "Your code was replaced. Undo brings it back.",
      "soft",
    );
  }

  /** Returns whether there was a part of a line to mark. */
  markThePart() {
    if (!this.#marks.some((mark) => mark.part)) return false;
    this.#editor.mark(this.#marks, true);
    this.#marks = [];
    for (const part of this.#bench.querySelectorAll("details.part")) part.setAttribute("open", "");
    return true;
  }

  /** @param {string} text */
  #keep(text) {
    this.#session.saved.set(
      `code ${this.#name}`,
      text === settings.stubs[this.#name] ? null : text,
    );
    this.#outdate();
  }

  #outdate() {
    this.#marks = [];
    find(".feedback", this.#bench).classList.add("stale");
    this.#session.onProgress();
  }

  #offerUndo() {
    const earlier = this.#session.saved.get(`earlier ${this.#name}`);
    this.#button("undo").hidden = earlier === null || earlier === this.text;
  }

  /**
   * The verdict comes first, and the slower search for the faulty line after it.
   * @param {boolean} trace
   */
  async #check(trace) {
    const { engine, files } = this.#session;
    const request = { exercise: this.#name, files: files(), trace };
    const text = this.text;
    const turn = ++this.#turn;
    const feedback = find(".feedback", this.#bench);
    feedback.ariaBusy = "true";
    this.#say(engine.isReady ? "Checking…" : "Starting Python…", "soft");
    try {
      for (const search of [false, true]) {
        /** @type {Reply} */
        const reply = await engine.ask("code", { ...request, search });
        if (turn !== this.#turn) return;
        this.#show(reply, text);
        if (reply.state !== "in progress") break;
      }
    } catch (error) {
      find(".details", feedback).replaceChildren();
      this.#say(messageOf(error), "bad");
    }
    feedback.ariaBusy = "false";
  }

  /**
   * @param {Reply} reply
   * @param {string} text The code that it is about.
   */
  #show(reply, text) {
    const feedback = find(".feedback", this.#bench);
    const isCurrent = text === this.text;
    this.#say(reply.verdict, reply.state === "done" ? "good" : "");
    find(".details", feedback).innerHTML = reply.html;
    feedback.dataset.diagnoses = reply.diagnoses.join(" ");
    feedback.classList.toggle("stale", !isCurrent);
    this.#marks = isCurrent ? reply.marks : [];
    this.#editor.mark(this.#marks, false);
    this.#session.saved.set(`passed ${this.#name}`, reply.state === "done" ? text : null);
    this.#session.onProgress();
  }

  /**
   * @param {string} words
   * @param {string} tone
   */
  #say(words, tone) {
    const verdict = find(".feedback > .verdict", this.#bench);
    if (verdict.textContent !== words) verdict.textContent = words; // or it is read out twice
    verdict.className = `verdict ${tone}`;
  }

  /**
   * @param {string} action
   * @returns {HTMLButtonElement}
   */
  #button(action) {
    return find(`[data-action=${action}]`, this.#bench);
  }
}
