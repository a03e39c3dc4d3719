/**
 * Threads that step one world together. They meet through shared memory, without messages, because a generation
 * takes only microseconds. A waiting thread spins briefly, since the others are nearly done, and only then sleeps.
 */

import type { Crew } from "./host.ts";

type WasmFunction = (...args: number[]) => unknown;

/** Words of the control block, a cache line apart where different threads write them. */
const SLOTS = { order: 0, argumentCount: 1, firstArgument: 2, done: 16, started: 32 };
const DISMISSED = -1;

interface Assignment {
  readonly module: WebAssembly.Module;
  readonly memory: WebAssembly.Memory;
  readonly name: string;
  readonly control: Int32Array;
  readonly slots: typeof SLOTS;
  readonly thread: number;
  readonly size: number;
}

function waitWhile(control: Int32Array, slot: number, value: number): void {
  for (let spins = 0; Atomics.load(control, slot) === value; spins++)
    if (spins > 20_000) Atomics.wait(control, slot, value);
}

/** A thread's whole program. It is sent as text, so it uses nothing but its arguments. */
function serve({ module, memory, name, control, slots, thread, size }: Assignment, wait: typeof waitWhile): void {
  const work = new WebAssembly.Instance(module, { env: { memory } }).exports[name] as WasmFunction;
  const report = (slot: number): void => {
    Atomics.add(control, slot, 1);
    Atomics.notify(control, slot);
  };
  const args: number[] = [];
  report(slots.started);
  for (let order = 0; ; ) {
    wait(control, slots.order, order);
    order = Atomics.load(control, slots.order);
    if (order < 0) return;
    args.length = 0;
    for (let i = 0; i < control[slots.argumentCount]; i++) args.push(control[slots.firstArgument + i]);
    work(...args, thread, size);
    report(slots.done);
  }
}

function give(control: Int32Array, order: number): void {
  Atomics.store(control, SLOTS.order, order);
  Atomics.notify(control, SLOTS.order);
}

const forgotten = new FinalizationRegistry<Int32Array>((control) => give(control, DISMISSED));

/** Starts a thread that calls `program`, which is the text of a function, with `assignment`. It may fail silently. */
export type Spawn = (program: string, assignment: Assignment) => void;

export function startCrew(
  spawn: Spawn,
  module: WebAssembly.Module,
  memory: WebAssembly.Memory,
  name: string,
  size: number,
): Crew {
  const control = new Int32Array(new SharedArrayBuffer(256));
  const work = new WebAssembly.Instance(module, { env: { memory } }).exports[name] as WasmFunction;
  const program = `(assignment) => (${serve})(assignment, ${waitWhile})`;
  // A thread that cannot start leaves the crew unready, and the world runs without it.
  for (let thread = 1; thread < size; thread++)
    spawn(program, { module, memory, name, control, slots: SLOTS, thread, size });
  const crew: Crew = {
    isReady(milliseconds) {
      for (;;) {
        const started = Atomics.load(control, SLOTS.started);
        if (started === size - 1) return true;
        if (Atomics.wait(control, SLOTS.started, started, milliseconds) === "timed-out") return false;
      }
    },
    run(args) {
      control[SLOTS.argumentCount] = args.length;
      for (let i = 0; i < args.length; i++) control[SLOTS.firstArgument + i] = args[i];
      control[SLOTS.done] = 0;
      give(control, (control[SLOTS.order] % 2) + 1);
      work(...args, 0, size);
      for (let done = 0; done < size - 1; done = Atomics.load(control, SLOTS.done))
        waitWhile(control, SLOTS.done, done);
    },
    dismiss: () => give(control, DISMISSED),
  };
  forgotten.register(crew, control);
  return crew;
}
