/** The barrier at which a crew's threads meet. A thread spins briefly, since the others are nearly there, and then sleeps. */

import { CONTROL } from "../../core/crew.ts";
import { atomic, type Code, drop, i32, type Locals, times, when, whileDo } from "../../kernel/wasm.ts";

const SPINS = 2 ** 19;
const [GATE, ARRIVED] = [4 * CONTROL.gate, 4 * CONTROL.arrived];

export const isDismissed: Code = i32.lt(atomic.load(GATE), 0);

/** The last thread to arrive runs `alone`, and then opens the gate. */
export function meet(locals: Locals, threads: number, alone: Code): Code {
  const [gate, spins] = times(2, () => locals.i32());
  const wait = whileDo(i32.and(i32.eq(atomic.load(GATE), gate), i32.lt(-1, gate)), [
    when(i32.lt(spins, SPINS), spins.set(i32.add(spins, 1)), drop(atomic.wait(GATE, gate))),
  ]);
  const open = [
    atomic.store(ARRIVED, 0),
    alone,
    atomic.store(GATE, i32.and(i32.add(gate, 1), 0xffff)),
    drop(atomic.notify(GATE, threads)),
  ];
  return [gate.set(atomic.load(GATE)), spins.set(0), when(i32.eq(atomic.add(ARRIVED, 1), threads - 1), open, wait)];
}
