import { expect, test } from "vitest";
import { fixed } from "../../src/render/numbers.ts";

test.each([
  [-0.004, 2, "0.00"],
  [-0.4, 0, "0"],
  [-0.006, 2, "-0.01"],
  [-10, 1, "-10.0"],
])("%d to %d decimals is %s", (value, decimals, text) => expect(fixed(value, decimals)).toBe(text));
