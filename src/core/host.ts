/** Threads that help with one WebAssembly function. */
export interface Crew {
  /** Calls the function on every thread, this one too, with the thread's number and the crew's size appended. */
  run(args: readonly number[]): void;
  /** Whether all threads have started, after waiting for that at most `milliseconds`. */
  isReady(milliseconds: number): boolean;
  dismiss(): void;
}

/** What only some platforms can do. The defaults work anywhere; node/host.ts replaces them. */
export interface Host {
  cores: number;
  /** Starts `size - 1` threads on the export `name` of a module that imports the shared `memory`. */
  startCrew?: (module: WebAssembly.Module, memory: WebAssembly.Memory, name: string, size: number) => Crew;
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
