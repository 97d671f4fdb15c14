// For a problem set: asks who the student is, and puts their own questions in the page.

import { find, messageOf, onPress } from "./page.js";

/** @import { Engine } from "./engine.js" */
/** @import { SavedWork } from "./saved-work.js" */

/**
 * @param {Engine} engine
 * @param {SavedWork} saved
 * @returns {Promise<{ student: string, sheet: string }>}
 */
export function identify(engine, saved) {
  /** @type {HTMLFormElement} */
  const gate = find("#site-gate");
  /** @type {HTMLInputElement} */
  const field = find("#site-student");
  const message = find("#site-gate-message");
  onPress(find("#site-owner button"), () => {
    saved.set("student", null);
    location.reload();
  });
  return new Promise((resolve) => {
    gate.onsubmit = async () => {
      const student = field.value.trim();
      message.textContent = "Finding your questions…";
      try {
        /** @type {{ sheet: string, forms: Record<string, string> }} */
        const { sheet, forms } = await engine.ask("sheet", { student });
        if (gate.hidden) return;
        for (const [name, html] of Object.entries(forms))
          find(`#${name} .questions`).innerHTML = html;
        engine.student = student;
        saved.set("student", student);
        gate.hidden = true;
        find("#site-owner b").textContent = student;
        find("#site-owner").hidden = false;
        resolve({ student, sheet });
      } catch (error) {
        message.textContent = messageOf(error);
      }
    };
    const isBeingTyped = field.value && !gate.dataset.isSent;
    field.value ||= saved.get("student") ?? "";
    if (field.value && !isBeingTyped) gate.requestSubmit();
  });
}
