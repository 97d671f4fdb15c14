// Starts the workbench. The lesson is already on the page.

import { Bench } from "./bench.js";
import { Engine } from "./engine.js";
import { identify } from "./gate.js";
import { followTheAddress, showProgress } from "./navigation.js";
import { findAll, settings } from "./page.js";
import { SavedWork } from "./saved-work.js";
import { offerTransfers } from "./transfer.js";

/**
 * @typedef {object} Session What the parts of the page share.
 * @property {Engine} engine
 * @property {SavedWork} saved
 * @property {() => Record<string, string>} files The code of every exercise, as one may import another.
 * @property {() => void} onProgress
 */

const engine = new Engine();
const preferences = new SavedWork(settings.name);
followTheAddress(preferences);
const { student, sheet } = settings.setId
  ? await identify(engine, preferences)
  : { student: "", sheet: "" };

/** @type {Bench[]} */
const benches = [];
/** @type {Session} */
const session = {
  engine,
  saved: new SavedWork(settings.name, sheet),
  files: () =>
    Object.fromEntries(benches.flatMap(({ name, code }) => (code ? [[name, code.text]] : []))),
  onProgress: () => showProgress(benches),
};
benches.push(...findAll("[data-exercise]").map((element) => new Bench(element, session)));
showProgress(benches);
offerTransfers(benches, session, student);
