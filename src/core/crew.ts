/**
 * Threads that step one world together. They meet through shared memory, without messages, because a generation
 * takes only microseconds. This starts and ends them; all that they do between is WebAssembly (dense/meeting.ts).
 */

export interface Crew {
  /** Whether all threads have started, after waiting for that at most `milliseconds`. */
  isReady(milliseconds: number): boolean;
  dismiss(): void;
}

/** Words at the start of the memory, a cache line apart where different threads write them. */
export const CONTROL = { gate: 0, arrived: 16, started: 32, words: 48 };
/** The gate's value once the crew is no longer wanted. */
const DISMISSED = -1;

export interface Job {
  /** It imports `memory`, and exports `serve(thread)`, which returns when the crew is dismissed. */
  readonly module: WebAssembly.Module;
  readonly memory: WebAssembly.Memory;
  /** With the calling thread. */
  readonly threads: number;
}

interface Assignment extends Job {
  readonly thread: number;
  readonly started: number;
}

/** A thread's whole program. It is sent as text, so it uses nothing but its argument. */
function work({ module, memory, thread, started }: Assignment): void {
  const serve = new WebAssembly.Instance(module, { env: { memory } }).exports.serve as (thread: number) => number;
  const control = new Int32Array(memory.buffer);
  Atomics.add(control, started, 1);
  Atomics.notify(control, started);
  serve(thread);
}

function dismiss(control: Int32Array): void {
  Atomics.store(control, CONTROL.gate, DISMISSED);
  Atomics.notify(control, CONTROL.gate);
}

const forgotten = new FinalizationRegistry(dismiss);

/** Starts a thread that calls `program`, which is the text of a function, with `assignment`. It may throw, or fail silently. */
export type Spawn = (program: string, assignment: Assignment) => void;

export function startCrew(spawn: Spawn, { module, memory, threads }: Job): Crew {
  const control = new Int32Array(memory.buffer, 0, CONTROL.words);
  // A thread that cannot start leaves the crew unready, and the world runs without it.
  try {
    for (let thread = 1; thread < threads; thread++)
      spawn(String(work), { module, memory, threads, thread, started: CONTROL.started });
  } catch {
    dismiss(control);
    return { isReady: () => false, dismiss: () => {} };
  }
  const crew: Crew = {
    isReady(milliseconds) {
      for (;;) {
        const started = Atomics.load(control, CONTROL.started);
        if (started === threads - 1) return true;
        if (Atomics.wait(control, CONTROL.started, started, milliseconds) === "timed-out") return false;
      }
    },
    dismiss: () => dismiss(control),
  };
  forgotten.register(crew, control);
  return crew;
}
