// Run once, on no student's code. It saves what would otherwise be redone by every worker.

import { mount, startPython } from "./python.js";

const [folder, modules] = Deno.args;

// Compiled libraries cannot be in a snapshot, but the standard modules that they import can.
const trial = await startPython(folder, {});
mount(trial, `${folder}/library`, "/library");
const standard = trial.runPython(`
import compileall, sys
before = set(sys.modules)
sys.dont_write_bytecode = False
sys.path.append("/library")
compileall.compile_dir("/library", quiet=2, rx=__import__("re").compile("/tests/"))
for name in "${modules}".split():
    __import__(name)
" ".join(n for n in sys.modules if n not in before and n.split(".")[0] in sys.stdlib_module_names)
`);

const python = await startPython(folder, { _makeSnapshot: true });
python.runPython("import sys; sys.path.append('/library')");
python.runPython(`for name in "${standard}".split(): __import__(name)`);
python.runPython("sys.path_importer_cache.pop('/library', None)"); // it is not there yet
Deno.writeFileSync(`${folder}/snapshot`, /** @type {any} */ (python).makeMemorySnapshot());
