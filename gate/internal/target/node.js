// Runs a Go program under Node: node --eval THIS wasm_exec.js program.wasm
// Go's own loader passes on the whole environment, and fails when that is large.
const [, support, program] = process.argv;
globalThis.fs = require("fs");
require(support);
const go = new Go();
go.exit = process.exit;
WebAssembly.instantiate(globalThis.fs.readFileSync(program), go.importObject).then(({ instance }) => go.run(instance));
