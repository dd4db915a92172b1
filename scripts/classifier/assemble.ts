// Assembles the labeler's WebAssembly from its source. A test checks that the shipped file is up to date.
// Usage: tsx scripts/classifier/assemble.ts
import { readFileSync, writeFileSync } from "node:fs";
import loadWabt from "wabt";
import { shippedPath } from "../../src/io/installation.ts";

const source = readFileSync(shippedPath("src/instruments/labelers/builtin/kernels.wat"), "utf8");
const module = (await loadWabt()).parseWat("kernels.wat", source);
module.validate();
writeFileSync(shippedPath("corpora/classifier/kernels.wasm"), module.toBinary({}).buffer);
