// Finding things in the page, and what the export put there.

/**
 * @typedef {object} Settings
 * @property {string} name What the work belongs to. It outlasts a re-export.
 * @property {string} setId Empty for self-study.
 * @property {Record<string, string>} stubs By exercise.
 * @property {string} pyodide
 * @property {string} unzip
 * @property {string} msgspec
 * @property {string[]} packages Zips of the course's packages.
 * @property {string[]} modules Those that the packages bring.
 * @property {string[]} alwaysNeeded Those of them that the checks use.
 */

/** @typedef {"not started" | "in progress" | "done"} State */

/**
 * @template {Element} [Kind=HTMLElement]
 * @param {string} selector
 * @param {ParentNode} [inside]
 * @returns {Kind}
 */
export function find(selector, inside = document) {
  const found = inside.querySelector(selector);
  if (!found) throw new Error(`The page has no ${selector}`);
  return /** @type {Kind} */ (found);
}

/**
 * @template {Element} [Kind=HTMLElement]
 * @param {string} selector
 * @param {ParentNode} [inside]
 * @returns {Kind[]}
 */
export function findAll(selector, inside = document) {
  return /** @type {Kind[]} */ ([...inside.querySelectorAll(selector)]);
}

/**
 * Buttons are disabled until they have something to do.
 * @param {HTMLButtonElement} button
 * @param {() => void} action
 */
export function onPress(button, action) {
  button.addEventListener("click", action);
  button.disabled = false;
}

/** @param {unknown} error */
export function messageOf(error) {
  return error instanceof Error ? error.message : String(error);
}

/** @type {Settings} */
export const settings = JSON.parse(find("#site-settings").textContent);
