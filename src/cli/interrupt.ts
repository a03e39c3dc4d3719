import { constants } from "node:os";

/** npm passes on a Ctrl-C that has already reached us, so one press can arrive twice. */
const ECHO_MILLISECONDS = 500;

/**
 * Aborts at Ctrl-C or a request to end, so that a command can stop cleanly. A second Ctrl-C ends the process.
 * Signals are only noticed while the event loop turns.
 */
export function interruption(): AbortSignal {
  const controller = new AbortController();
  let first = Infinity;
  for (const signal of ["SIGINT", "SIGTERM", "SIGHUP"] as const) {
    process.on(signal, () => {
      process.exitCode = 128 + constants.signals[signal];
      if (performance.now() - first > ECHO_MILLISECONDS) process.exit();
      first = Math.min(first, performance.now());
      controller.abort();
    });
  }
  return controller.signal;
}
