// Downloads the work as a zip that `grade` marks, and loads such a zip or a file again.

import { strToU8, zipSync } from "fflate";
import { find, messageOf, onPress, settings } from "./page.js";

/** @import { Bench } from "./bench.js" */
/** @import { Session } from "./main.js" */

const MOST_BYTES = 30 * 2 ** 20;

/**
 * @param {Bench[]} benches
 * @param {Session} session
 * @param {string} student
 */
export function offerTransfers(benches, session, student) {
  /** @type {HTMLInputElement} */
  const chooser = find("#site-file");
  onPress(find("#site-download"), () => download(benches, session, student));
  onPress(find("#site-load"), () => chooser.click());
  chooser.addEventListener("change", async () => {
    const [file] = chooser.files ?? [];
    if (!file) return;
    const message = find("#site-message");
    message.textContent = `Reading ${file.name}…`;
    message.textContent = await load(file, benches, session).catch(messageOf);
    chooser.value = "";
  });
}

/**
 * It needs no Python, so it works whatever has become of that.
 * @param {Bench[]} benches
 * @param {Session} session
 * @param {string} student
 */
function download(benches, session, student) {
  const answers = benches.map((bench) => bench.questions.yaml).join("");
  const files = {
    "answers.yaml": strToU8((settings.setId && `set: ${settings.setId}\n`) + answers),
  };
  const code = Object.entries(session.files()).map(([name, text]) => [`${name}.py`, strToU8(text)]);
  const zip = new Uint8Array(zipSync({ ...files, ...Object.fromEntries(code) }));
  const link = document.createElement("a");
  link.href = URL.createObjectURL(new Blob([zip], { type: "application/zip" }));
  link.download = `${student || "my-work"}.zip`;
  link.click();
}

/**
 * @param {File} file
 * @param {Bench[]} benches
 * @param {Session} session
 * @returns {Promise<string>} What to tell the student.
 */
async function load(file, benches, { engine, saved }) {
  if (file.size > MOST_BYTES) return `${file.name} is over 30 MB. Load just your code and answers.`;
  const data = new Uint8Array(await file.arrayBuffer());
  /** @type {{ files: Record<string, string>, answers: Record<string, string>, notes: string[] }} */
  const { files, answers, notes } = await engine.ask("load", { name: file.name, data });
  const differing = Object.keys(answers).filter(
    (name) => (saved.get(`answer ${name}`)?.trim() || answers[name]) !== answers[name],
  );
  const question = `${file.name} has other answers to ${differing.join(", ")}. Replace yours?`;
  const kept = differing.length && !confirm(question) ? differing : [];
  const taken = Object.keys(answers).filter((name) => !kept.includes(name));
  for (const name of taken) saved.set(`answer ${name}`, answers[name]);
  for (const bench of benches) {
    if (Object.hasOwn(files, bench.name)) bench.code?.replace(files[bench.name]);
    bench.questions.refresh();
  }
  const loaded = Object.keys(files).map((name) => `${name}.py`);
  if (taken.length) loaded.push(`${taken.length} answer${taken.length > 1 ? "s" : ""}`);
  return [`Loaded from ${file.name}: ${loaded.join(", ") || "nothing"}.`, ...notes].join(" ");
}
