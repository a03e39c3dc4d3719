import type { Crew, Job } from "./crew.ts";

/** What only some platforms can do. The defaults work anywhere; node/host.ts replaces them. */
export interface Host {
  cores: number;
  startCrew?: (job: Job) => Crew;
  /** Runs `work`, which compiles WebAssembly, so that the code is at full speed from its first call. */
  optimized: <T>(work: () => T) => T;
  /** Runs `work`, and calls `onTimeout` instead of returning if it had to be stopped from outside. */
  watchdog: <T>(milliseconds: number, work: () => T, onTimeout: () => never) => T;
}

export const host: Host = {
  cores: 1,
  optimized: (work) => work(),
  watchdog: (_milliseconds, work) => work(),
};
