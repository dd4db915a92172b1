#!/usr/bin/env node
/** `program.ts`, bundled by the build: one compiled file starts much sooner than its hundreds of modules. */
import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { setFlagsFromString } from "node:v8";
import { runCompiled } from "../io/compiled.ts";

// By default a heap may grow fourfold between collections, which doubles a large run's memory, and the compiler inlines
// more than a small run earns back. V8 turns down code compiled under other flags, so these come before the bundle.
setFlagsFromString("--heap-growing-percent=30 --max-inlined-bytecode-size-cumulative=150");
// Fewer early collections, and less optimising of code that soon ends. Later versions of V8 lack the second flag.
if (process.version.startsWith("v20.")) setFlagsFromString("--semi-space-growth-factor=16 --interrupt-budget=200000");

const bundle = new URL("bundle.cjs", import.meta.url);
runCompiled("bundle", readFileSync(bundle, "utf8"), { require: createRequire(bundle), bundleUrl: bundle.href });
