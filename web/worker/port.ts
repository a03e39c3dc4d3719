/** A worker's end of the line to the page. The other end is state/remote.ts. */

import { CellwrightError } from "../../src/core/errors.ts";
import type { Call, Failure, Message } from "./protocol.ts";

export function post(message: Message, transfer: Transferable[] = []): void {
  self.postMessage(message, { transfer });
}

export function warn(message: string): void {
  post({ kind: "warning", message });
}

export function toFailure(error: unknown): Failure {
  if (error instanceof CellwrightError) return { reason: error.reason, place: error.place };
  return { reason: error instanceof Error ? error.message : String(error) };
}

/** Answers the page's calls one at a time, in order, with the methods of whatever `find` returns. */
export function serve(find: (name: string) => object | undefined): void {
  let queue = Promise.resolve();
  self.onmessage = ({ data: { id, name, args } }: MessageEvent<Call>) => {
    queue = queue.then(async () => {
      try {
        const service = find(name) as Record<string, (...args: readonly unknown[]) => unknown>;
        post({ kind: "answer", id, value: await service[name](...args) });
      } catch (error) {
        post({ kind: "answer", id, failure: toFailure(error) });
      }
    });
  };
}
