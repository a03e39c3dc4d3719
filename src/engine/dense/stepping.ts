/**
 * The loops around a dense world's kernels. The calling thread writes its orders for a run of generations to memory,
 * and every thread then follows them without leaving WebAssembly: it sweeps its share of the strips and meets the
 * others, and the last to arrive completes the halo.
 */

import {
  type Code,
  drop,
  forRange,
  type Instruction,
  i32,
  type ModuleBuilder,
  type Operand,
  result,
  select,
  times,
  when,
  whileDo,
} from "../../kernel/wasm.ts";
import type { Design } from "./design.ts";
import { isDismissed, meet } from "./meeting.ts";
import { ACTIVITY_SCRATCH, type MemoryMap, ORDER_WORDS } from "./memory-map.ts";

/**
 * Adds `follow(thread)`, which carries out the orders. For a crew it also adds `gather()`, at which all threads wait
 * for orders, and `serve(thread)`, which is a helper's whole life.
 */
export function defineStepping(module: ModuleBuilder, design: Design, map: MemoryMap): void {
  const link = (name: string, tracked: boolean): Instruction[] =>
    design.kernels.map((kernel, i) => kernel.link(module, `${name}${i}`, map.memory, map.tables[i], tracked));
  const untracked = link("untracked", false);
  const tracked = map.activity && !design.callsFunction ? link("tracked", true) : untracked;
  const [sides, restOfHalo] = [map.halo.defineSides(module), map.halo.defineRest(module)];
  const sweep = defineSweep(module, design, map, { untracked, tracked, sides });
  const follow = defineFollow(module, design, map, { sweep, restOfHalo });
  if (design.threads === 1) return;
  const gather = module.define("gather", (locals) => [meet(locals, design.threads, []), i32.eqz(isDismissed)]);
  module.define("serve", (_locals, thread) => [whileDo(gather(), drop(follow(thread))), result(0)]);
}

/** One generation of a thread's share of the strips, when `crew` threads share them. */
function defineSweep(
  module: ModuleBuilder,
  { layout }: Design,
  map: MemoryMap,
  { untracked, tracked, sides }: { untracked: Instruction[]; tracked: Instruction[]; sides: Instruction },
): Instruction {
  const { width, pitch, rows, stripRows, strips } = layout;
  return module.define("sweep", (locals, from, to, phase, key, skipping, thread, crew) => {
    const [i, first, end, strip, top, offset, depth, own, parity, scratch, count, flags] = times(12, () =>
      locals.i32(),
    );
    const step = (calls: readonly Instruction[], x: Operand, columns: Operand): Code => {
      const [source, target] = [from, to].map((grid) => i32.add(grid, i32.add(offset, x)));
      const [even, odd] = calls.map((call) =>
        flags.set(call(source, target, depth, columns, key, x, top, i32.add(own, map.kernelScratch))),
      );
      return [odd ? when(phase, odd, even) : even, flags];
    };
    const fillSides = drop(sides(i32.add(to, offset), depth));
    const whole = [drop(step(untracked, 0, width)), fillSides];
    const awake = map.activity?.visit(
      locals,
      { strip, parity, scratch, count },
      (x, columns) => step(tracked, x, columns),
      fillSides,
    );
    return [
      own.set(i32.add(map.firstThread, i32.mul(thread, map.threadBytes))),
      scratch.set(i32.add(own, ACTIVITY_SCRATCH)),
      parity.set(i32.lt(from, to)),
      first.set(i32.div(i32.mul(thread, strips), crew)),
      end.set(i32.div(i32.mul(i32.add(thread, 1), strips), crew)),
      forRange(i, first, end, 1, [
        // Going back and forth starts each generation with the rows that are still in the cache.
        strip.set(select(parity, i, i32.sub(i32.add(first, end), i32.add(i, 1)))),
        top.set(i32.mul(strip, stripRows)),
        offset.set(i32.mul(top, pitch)),
        depth.set(select(i32.lt(top, rows - stripRows), stripRows, i32.sub(rows, top))),
        awake ? when(skipping, awake, whole) : whole,
      ]),
      i32.store(own, 0, count),
      result(0),
    ];
  });
}

function defineFollow(
  module: ModuleBuilder,
  { kernels, threads }: Design,
  { orders, keys, grids }: MemoryMap,
  { sweep, restOfHalo }: Record<"sweep" | "restOfHalo", Instruction>,
): Instruction {
  return module.define("follow", (locals, thread) => {
    const fields = times(ORDER_WORDS, () => locals.i32());
    const [from, phase, generations, skipping, crew] = fields;
    const [to, done] = times(2, () => locals.i32());
    const finish = drop(restOfHalo(to));
    return [
      fields.map((field, i) => field.set(i32.load(orders, 4 * i))),
      forRange(done, 0, generations, 1, [
        to.set(i32.xor(from, grids[0] ^ grids[1])),
        drop(sweep(from, to, phase, i32.load(i32.shl(done, 2), keys), skipping, thread, crew)),
        threads > 1 ? when(i32.lt(1, crew), meet(locals, threads, finish), finish) : finish,
        from.set(to),
        phase.set(i32.xor(phase, kernels.length - 1)),
      ]),
      result(0),
    ];
  });
}
