// One worker. Student code can reach everything here, so the boundary is Deno's permissions.

import { mount, startPython } from "./python.js";

const [folder, files, settings] = Deno.args;
const { stdin, stdout, exit } = Deno;

/** @param {number} length */
function read(length) {
  const data = new Uint8Array(length);
  for (let done = 0; done < length; ) done += stdin.readSync(data.subarray(done)) ?? exit(0);
  return data;
}

/** @param {any} bytes Python's. */
function write(bytes) {
  const data = bytes.toJs();
  for (let done = 0; done < data.length; ) done += stdout.writeSync(data.subarray(done));
}

const python = await startPython(folder, {
  _loadSnapshot: Deno.readFileSync(`${folder}/snapshot`),
});
mount(python, `${folder}/library`, "/library");
if (files) {
  mount(python, files, "/files");
  python.FS.chdir("/files");
}
try {
  python.pyimport("grader.runner.wasm_worker").serve(settings, read, write);
} catch (error) {
  exit(/** @type {{ status?: number }} */ (error).status ?? 1);
}
