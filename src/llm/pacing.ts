import { setTimeout as sleep } from "node:timers/promises";
import PQueue from "p-queue";

const LONGEST_BACK_OFF = 60_000;
/** With the default first delay, these come to four minutes or more. */
const MOST_PAUSES_IN_A_ROW = 10;
const JITTER_SHARE = 0.25;
const MOST_JITTER = 1000;

/**
 * Decides when each of a client's requests may go. A rate limit holds for the whole account, so when one request meets
 * it, all of them pause. Each pause halves the requests allowed at once, and each answer gives one back.
 */
export class RequestPacer {
  readonly #queue: PQueue;
  readonly #mostAtOnce: number;
  readonly #firstDelay: number;
  readonly #signal: AbortSignal;
  #quietUntil = 0;
  #pauses = 0;
  #pausesInARow = 0;

  constructor(mostAtOnce: number, firstDelay: number, signal: AbortSignal) {
    this.#queue = new PQueue({ concurrency: mostAtOnce });
    this.#mostAtOnce = mostAtOnce;
    this.#firstDelay = firstDelay;
    this.#signal = signal;
  }

  /** Whether the server has gone on refusing for so long that more waiting is unlikely to help. */
  get isStuck(): boolean {
    return this.#pausesInARow > MOST_PAUSES_IN_A_ROW;
  }

  /** Calls `send` in its turn. It calls `pause` if the server asks for one, with the seconds if the server names them. */
  inTurn<Result>(send: (pause: (seconds?: number) => void) => Promise<Result>): Promise<Result> {
    return this.#queue.add(async () => {
      while (this.#quietUntil > Date.now()) await this.#wait(this.#quietUntil - Date.now());
      this.#signal.throwIfAborted();
      const pausesBefore = this.#pauses;
      return send((seconds) => this.#pause(seconds, this.#pauses === pausesBefore));
    });
  }

  countAnswer(): void {
    this.#pausesInARow = 0;
    this.#queue.concurrency = Math.min(this.#mostAtOnce, this.#queue.concurrency + 1);
  }

  /** Holds back one call that has failed `times` in a row. */
  backOff(times: number): Promise<void> {
    return this.#wait(this.#delayAfter(times));
  }

  /** Requests that were in flight together are refused together, and only the first of them starts a new pause. */
  #pause(seconds: number | undefined, isNew: boolean): void {
    if (isNew) {
      this.#pauses++;
      this.#pausesInARow++;
      this.#queue.concurrency = Math.ceil(this.#queue.concurrency / 2);
    }
    // The server's figure is trusted until it has proved too short.
    const isTrusted = seconds !== undefined && this.#pausesInARow <= 1;
    const wait = Math.max(1000 * (seconds ?? 0), isTrusted ? 0 : this.#delayAfter(this.#pausesInARow));
    this.#quietUntil = Math.max(this.#quietUntil, Date.now() + wait);
  }

  #delayAfter(failures: number): number {
    return Math.min(LONGEST_BACK_OFF, this.#firstDelay * 2 ** (failures - 1));
  }

  /** The jitter keeps requests that waited together from returning together. */
  async #wait(milliseconds: number): Promise<void> {
    const jitter = Math.random() * Math.min(MOST_JITTER, JITTER_SHARE * milliseconds);
    await sleep(milliseconds + jitter, undefined, { signal: this.#signal }).catch(() => undefined);
    this.#signal.throwIfAborted();
  }
}
