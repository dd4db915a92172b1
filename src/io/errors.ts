/** A fault that the user can mend: bad input, a bad option, an endpoint that is down. The CLI prints it and exits 2. */
export class PsifiError extends Error {
  override name = "PsifiError";
}

export function requireWholeNumber(flag: string, value: number | undefined, least: number, most: number): void {
  if (value === undefined || (Number.isInteger(value) && value >= least && value <= most)) return;
  throw new PsifiError(`${flag} must be a whole number from ${least} to ${most}; it is ${value}.`);
}

/** An unset variable in a CI script gives an empty value, which must not pass for an option that was left out. */
export function requireFileName(flag: string, value: unknown): void {
  if (typeof value === "string" ? value.trim() === "" : Array.isArray(value) && value.length === 0) {
    throw new PsifiError(`${flag} is empty. It must name a file or folder: is a variable unset?`);
  }
  const isList = typeof value === "object" && value !== null && !("conversations" in value || "kind" in value);
  if (isList) for (const each of Object.values(value)) requireFileName(flag, each);
}

/** Puts a file system's refusal in words, and leaves any other error as it is. */
export function fileFault(action: "read" | "write" | "use", path: string, error: unknown): unknown {
  if (!(error instanceof Error && "syscall" in error)) return error;
  const cause = error.message.replace(/^\w+: /, "").split(",")[0];
  const isFolder = "code" in error && error.code === "EISDIR";
  return new PsifiError(`Cannot ${action} ${path}: ${isFolder ? "it is a folder" : cause}.`, { cause: error });
}
