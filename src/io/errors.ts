/** A fault that the user can mend: bad input, a bad option, an endpoint that is down. The CLI prints it and exits 2. */
export class PsifiError extends Error {
  override name = "PsifiError";
}
