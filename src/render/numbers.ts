import { formatP } from "../io/wording.ts";
import type { Tokens } from "../llm/usage.ts";
import type { Estimate } from "../stats/bootstrap.ts";
/** How figures are written, the same in every page, table and terminal. */

/** `toFixed`, but what rounds to nothing has no minus sign. */
export function fixed(value: number, decimals: number): string {
  return value.toFixed(decimals).replace(/^-(?=[0.]+$)/, "");
}

/** "+1.5" or "-1.5", and "0.0" for what rounds to nothing. */
export function signed(value: number): string {
  const size = Math.abs(value).toFixed(1);
  return size === "0.0" ? size : `${value < 0 ? "-" : "+"}${size}`;
}

export function tokensText({ input, output }: Tokens): string {
  if (input === null || output === null) return "not counted";
  return `${input.toLocaleString("en-US")} in, ${output.toLocaleString("en-US")} out`;
}

export const plain = (value: number): string => fixed(value, 1);

export function estimateText({ value, low, high }: Estimate, format = plain): string {
  if (value === null) return "-";
  return low === null || high === null ? format(value) : `${format(value)} (${format(low)} to ${format(high)})`;
}

/** A p-value from a formula can be as good as 0, which "0.0000" would overstate. */
export function pText(p: number): string {
  return p < 0.001 ? "<0.001" : formatP(p);
}
