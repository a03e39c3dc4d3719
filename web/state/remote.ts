import { CellwrightError } from "../../src/core/errors.ts";
import type { Api } from "../worker/main.ts";
import type { Failure, Message, Report } from "../worker/protocol.ts";

/** What a script gets beyond its own time limit, so that the error that names a line comes first where it can. */
const GRACE_MILLISECONDS = 500;

type Answer<Name extends keyof Api> = Promise<Awaited<ReturnType<Api[Name]>>>;

/** The answer to calls on a worker that was ended on purpose. Nobody needs to be told. */
export class Cancelled extends Error {}

export function toError({ reason, place }: Failure): Error {
  return place ? new CellwrightError(reason, place) : new Error(reason);
}

/** The page's end of the line to a worker. The other end is worker/port.ts. */
export class Remote {
  onReport: (report: Report) => void = () => {};
  /** The worker crashed, or had to be ended. */
  onLost: (error: Error) => void = () => {};
  /** Why the worker is gone, if it is. */
  ended: Error | undefined;
  readonly #worker = new Worker(new URL("../worker/main.ts", import.meta.url), { type: "module" });
  readonly #waiting = new Map<number, { resolve(value: never): void; reject(error: Error): void }>();
  #calls = 0;
  #guard: ReturnType<typeof setTimeout> | undefined;
  #pulse: ReturnType<typeof setInterval> | undefined;
  #silentSeconds = 0;

  constructor() {
    this.#worker.onmessage = ({ data }: MessageEvent<Message>) => this.#receive(data);
    this.#worker.onerror = (event) => {
      event.preventDefault();
      this.lose(new Error(`the worker crashed (${event.message ?? "it could not be loaded"})`));
    };
  }

  call<Name extends keyof Api>(name: Name, ...args: Parameters<Api[Name]>): Answer<Name> {
    return new Promise((resolve, reject) => {
      if (this.ended) throw this.ended;
      this.#waiting.set(++this.#calls, { resolve, reject });
      this.#worker.postMessage({ id: this.#calls, name, args });
    });
  }

  /** Gives the worker up once it has been silent for so long. Seconds in which the page itself slept do not count. */
  watch(seconds: number): void {
    this.#pulse = setInterval(() => {
      if (++this.#silentSeconds > seconds) this.lose(new Error(`the worker did not answer for ${seconds} seconds`));
      else this.call("ping").catch(() => {});
    }, 1000);
  }

  end(reason: Error = new Cancelled()): void {
    this.ended ??= reason;
    this.#worker.terminate();
    clearTimeout(this.#guard);
    clearInterval(this.#pulse);
    for (const { reject } of this.#waiting.values()) reject(reason);
    this.#waiting.clear();
  }

  lose(error: Error): void {
    if (this.ended) return;
    this.end(error);
    this.onLost(error);
  }

  #receive(message: Message): void {
    if (this.ended) return;
    this.#silentSeconds = 0;
    if (message.kind === "answer") {
      const waiting = this.#waiting.get(message.id);
      this.#waiting.delete(message.id);
      if (message.failure) waiting?.reject(toError(message.failure));
      else waiting?.resolve(message.value as never);
    } else if (message.kind === "guard") {
      clearTimeout(this.#guard);
      if (message.milliseconds === undefined) return;
      const stop = (): void => this.lose(new CellwrightError("the script ran for too long, and was stopped"));
      this.#guard = setTimeout(stop, message.milliseconds + GRACE_MILLISECONDS);
    } else this.onReport(message);
  }
}

/** A worker that is started when it is first needed, and again whenever it has gone. */
export function standby(onReport?: Remote["onReport"]): () => Remote {
  let remote: Remote | undefined;
  return () => {
    if (!remote || remote.ended) remote = new Remote();
    if (onReport) remote.onReport = onReport;
    return remote;
  };
}
