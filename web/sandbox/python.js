// Starts Pyodide from a runtime folder, as `runner/wasm_runtime.py` lays it out.

/** @import { PyodideAPI } from "pyodide" */

/**
 * @param {string} folder
 * @param {{ _makeSnapshot?: boolean, _loadSnapshot?: Uint8Array }} snapshot
 * @returns {Promise<PyodideAPI>}
 */
export async function startPython(folder, snapshot) {
  /** @type {typeof import("pyodide")} */
  const { loadPyodide } = await import(new URL("pyodide.mjs", import.meta.url).href);
  const ignore = () => {};
  return loadPyodide({
    ...snapshot,
    indexURL: `${folder}/`,
    env: { PYTHONHASHSEED: "0" },
    stdin: () => null,
    stdout: ignore,
    stderr: ignore,
  });
}

/**
 * @param {PyodideAPI} python
 * @param {string} folder
 * @param {string} inside
 */
export function mount(python, folder, inside) {
  python.FS.mkdir(inside);
  python.FS.mount(python.FS.filesystems.NODEFS, { root: folder }, inside);
}
