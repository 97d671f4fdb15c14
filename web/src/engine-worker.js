// Starts Pyodide and the engine, and passes requests on. It decides nothing about marks.

/** @import { PyodideAPI } from "pyodide" */
/** @import { Settings } from "./page.js" */

const LIBRARY = "/library";
const COURSE = "/course";

// Some hosts do not know WebAssembly's media type, and a browser insists on it.
const fetchAsServed = self.fetch;
self.fetch = async (address, options) => {
  const response = await fetchAsServed(address, options);
  if (!response.ok) throw new Error(`${address} gave ${response.status}`);
  if (!String(address).endsWith(".wasm")) return response;
  return new Response(response.body, { headers: { "Content-Type": "application/wasm" } });
};

/** @type {{ python: PyodideAPI, workbench: any } | undefined} */
let running;
const installed = new Set();

/**
 * @param {URL} zip
 * @param {URL} unzipper
 */
async function unzipped(zip, unzipper) {
  /** @type {[typeof import("fflate"), Response]} */
  const [{ unzipSync }, response] = await Promise.all([import(unzipper.href), fetch(zip)]);
  return unzipSync(new Uint8Array(await response.arrayBuffer()));
}

/**
 * @param {PyodideAPI} python
 * @param {string} folder
 * @param {Record<string, Uint8Array>} files
 */
function write(python, folder, files) {
  for (const [name, data] of Object.entries(files)) {
    python.FS.mkdirTree(`${folder}/${name}`.replace(/\/[^/]*$/, ""));
    if (!name.endsWith("/")) python.FS.writeFile(`${folder}/${name}`, data);
  }
}

/**
 * @param {Settings} settings
 * @param {string} site
 */
async function start(settings, site) {
  const zips = [
    new URL(settings.msgspec, site),
    new URL("engine.zip", import.meta.url),
    new URL("course.zip", import.meta.url),
  ];
  const files = Promise.all(zips.map((zip) => unzipped(zip, new URL(settings.unzip, site))));
  const indexURL = new URL(`${settings.pyodide}/`, site).href;
  /** @type {[typeof import("pyodide"), any]} */
  const [{ loadPyodide }, runtime] = await Promise.all([
    import(`${indexURL}pyodide.js`),
    import(`${indexURL}pyodide.asm.js`),
  ]);
  const python = await loadPyodide({
    indexURL,
    createPyodideModule: runtime.default,
    env: { PYTHONHASHSEED: "0", PYTHONPATH: LIBRARY },
  });
  const [msgspec, engine, course] = await files;
  write(python, LIBRARY, { ...msgspec, ...engine });
  write(python, COURSE, course);
  python.runPython("import importlib; importlib.invalidate_caches()");
  await installPackages(python, "", settings, site); // the cases may hold arrays
  return { python, workbench: python.pyimport("grader.workbench.engine").Workbench(COURSE) };
}

/**
 * Packages are large, so they are fetched only once some code imports one.
 * @param {PyodideAPI} python
 * @param {string} code
 * @param {Settings} settings
 * @param {string} site
 */
async function installPackages(python, code, settings, site) {
  const isImported = (/** @type {string} */ name) =>
    new RegExp(`^[^#\\n]*\\b(import|from)\\b[^#\\n]*\\b${name}\\b`, "m").test(code);
  const wanted = [...settings.alwaysNeeded, ...settings.modules.filter(isImported)];
  for (const zip of wanted.length ? settings.packages : []) {
    if (installed.has(zip)) continue;
    write(python, LIBRARY, await unzipped(new URL(zip, site), new URL(settings.unzip, site)));
    python.runPython("importlib.invalidate_caches()");
    installed.add(zip);
  }
  for (const name of wanted) python.runPython(`import ${name}`);
}

self.onmessage = async ({ data: { action, details, student, settings, site } }) => {
  try {
    if (!running) {
      running = await start(settings, site);
      if (student) running.workbench.sheet(student); // the last worker knew whose page this is
    }
    const { python, workbench } = running;
    const { data, ...request } = details;
    if (action === "code") {
      await installPackages(python, Object.values(details.files).join("\n"), settings, site);
    }
    if (data) write(python, "/loaded", { [request.name]: data });
    postMessage({ isRunning: true });
    const reply = JSON.parse(workbench.handle(action, JSON.stringify(request)));
    postMessage({ reply, memory: /** @type {any} */ (python)._module.HEAP8.length });
  } catch (error) {
    postMessage({ crash: String(error) });
  }
};
