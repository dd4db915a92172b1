#!/usr/bin/env node
/** `program.ts`, bundled by the build: one compiled file starts much sooner than its hundreds of modules. */
import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { runCompiled } from "../io/compiled.ts";

const bundle = new URL("bundle.cjs", import.meta.url);
runCompiled("bundle", readFileSync(bundle, "utf8"), { require: createRequire(bundle), bundleUrl: bundle.href });
