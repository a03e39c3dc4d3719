/** The WebAssembly that steps one finite world: kernels for its rule and size, and the memory that they work on. */

import { CONTROL, type Job } from "../../core/crew.ts";
import { CellwrightError } from "../../core/errors.ts";
import { host } from "../../core/host.ts";
import { byteKernel } from "../../kernel/bytes.ts";
import { sizeOf } from "../../kernel/network.ts";
import { planesKernel, rowsToUnroll } from "../../kernel/planes.ts";
import { circuitsOf } from "../../kernel/synthesize.ts";
import {
  type Code,
  drop,
  forRange,
  type Instruction,
  i32,
  MAX_MEMORY_BYTES,
  ModuleBuilder,
  type Operand,
  result,
  roundUp,
  select,
  times,
  when,
  whileDo,
} from "../../kernel/wasm.ts";
import { isRandom } from "../../rule/evaluate.ts";
import { reachOf } from "../../rule/neighborhood.ts";
import type { Setup } from "../engine.ts";
import { Activity, canTrackActivity } from "./activity.ts";
import { Halo } from "./halo.ts";
import { isPlain, type Layout, layOut, shortenOffsets } from "./layout.ts";
import { isDismissed, meet } from "./meeting.ts";
import { MemoryPlan } from "./plan.ts";

/** Looking a cell up costs as much as this many gates do for a whole vector. */
const GATES_A_LOOKUP = 4;
/** Telling where a vector changed costs about this many gates. */
const GATES_TO_TRACK = 9;
/** A larger world outgrows the cache, and the processor can fetch ahead in only so many rows at once. */
const [CACHED_CELLS, ROWS_FETCHED_AHEAD] = [2 ** 26, 8];

/** The most generations in one run. */
export const LONGEST_RUN = 256;

export interface Orders {
  readonly from: number;
  readonly phase: number;
  readonly generations: number;
  /** Whether only the blocks that are awake are stepped. */
  readonly skipping: boolean;
  /** Whether the crew helps. */
  readonly shared: boolean;
}

/** The words that tell all threads the orders. */
const ORDERS = 5;

export interface Program extends Job {
  readonly layout: Layout;
  /** The address of cell (0, 0) in each of the two grids. */
  readonly grids: readonly number[];
  /** Absent where nothing can be skipped. */
  readonly activity: Activity | undefined;
  /** Skipping pays if at most this share of the blocks change. */
  readonly calm: number;
  /** The key to the dice of each generation of the next run. */
  readonly keys: Int32Array;
  fillHalo(grid: number): void;
  /** When skipping, returns how many blocks the last generation changed. */
  run(orders: Orders): number;
}

export function compileProgram({ rule, topology, threads: wanted, updates }: Setup): Program {
  const { width, height } = topology;
  const neighbors = shortenOffsets(rule.neighbors, topology);
  // A thin world leaves most of each vector unused, but tossing coins cell by cell would be slower still.
  const cellsInVector = isRandom(rule) ? 128 : (width / Math.ceil(width / 16)) * (height / Math.ceil(height / 8));
  const circuits = circuitsOf(rule, { updates, gates: GATES_A_LOOKUP * Math.max(8, cellsInVector) });
  const { y: reach } = reachOf(neighbors);
  const mostRows = width * height > CACHED_CELLS ? ROWS_FETCHED_AHEAD * Math.max(1, reach) : Infinity;
  const layout = circuits
    ? layOut(topology, neighbors, 8, circuits[0].planes, Math.min(mostRows, ...circuits.map(rowsToUnroll)))
    : layOut(topology, neighbors, 1, 1, Math.max(16, 4 * reach));
  const { pitch, stripRows, strips, rows } = layout;
  const shape = { pitch, rows: stripRows, columns: width };
  const kernels = rule.phases.map((law, i) =>
    circuits ? planesKernel(circuits[i], neighbors, shape, rows) : byteKernel(rule.states, neighbors, law, shape),
  );

  const canShare = host.startCrew && rule.phases.every((law) => law.kind !== "function");
  const threads = canShare
    ? Math.min(strips, wanted ?? Math.min(host.cores, Math.ceil((width * height) / (circuits ? 2 ** 19 : 2 ** 14))))
    : 1;
  const plan = new MemoryPlan();
  plan.reserve(4 * CONTROL.words);
  const [orders, keys] = [plan.reserve(4 * ORDERS), plan.reserve(4 * LONGEST_RUN)];
  const tables = kernels.map((kernel) => plan.reserve(kernel.tableBytes));
  const halo = new Halo(layout, topology, plan);
  const activity =
    isPlain(topology) && !isRandom(rule) && canTrackActivity(layout) ? new Activity(layout, plan) : undefined;
  // A thread's own memory holds its count of changed blocks, then the activity's scratch, then the kernels'.
  const kernelScratch = 64 + roundUp(activity?.scratchBytes ?? 0, 64);
  const threadBytes = kernelScratch + roundUp(Math.max(...kernels.map((kernel) => kernel.scratchBytes)), 64);
  const firstThread = plan.reserve(threads * threadBytes);
  const grids = times(2, () => plan.reserve(layout.bytes + 64) + layout.origin);
  if (plan.bytes > MAX_MEMORY_BYTES) {
    throw new CellwrightError(
      `a world of ${width} × ${height} cells needs ${Math.ceil(plan.bytes / 2 ** 30)} GB under this rule; the limit is 2 GB`,
    );
  }

  const memory = plan.allocate(threads > 1);
  const module = new ModuleBuilder();
  const link = (name: string, tracked: boolean): Instruction[] =>
    kernels.map((kernel, i) => kernel.link(module, `${name}${i}`, memory, tables[i], tracked));
  const untracked = link("untracked", false);
  const tracked = activity && rule.phases[0].kind !== "function" ? link("tracked", true) : untracked;
  const [sides, restOfHalo] = [halo.defineSides(module), halo.defineRest(module)];

  /** Steps a thread's share of the strips. */
  const sweep = module.define("sweep", (locals, from, to, phase, key, skipping, thread, crew) => {
    const [i, first, end, strip, top, offset, depth, own, parity, scratch, count, flags] = times(12, () =>
      locals.i32(),
    );
    const step = (calls: readonly Instruction[], x: Operand, columns: Operand): Code => {
      const [source, target] = [from, to].map((grid) => i32.add(grid, i32.add(offset, x)));
      const [even, odd] = calls.map((call) =>
        flags.set(call(source, target, depth, columns, key, x, top, i32.add(own, kernelScratch))),
      );
      return [odd ? when(phase, odd, even) : even, flags];
    };
    const fillSides = drop(sides(i32.add(to, offset), depth));
    const whole = [drop(step(untracked, 0, width)), fillSides];
    const awake = activity?.visit(
      locals,
      { strip, parity, scratch, count },
      (x, columns) => step(tracked, x, columns),
      fillSides,
    );
    return [
      own.set(i32.add(firstThread, i32.mul(thread, threadBytes))),
      scratch.set(i32.add(own, 64)),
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

  const follow = module.define("follow", (locals, thread) => {
    const fields = times(ORDERS, () => locals.i32());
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
  if (threads > 1) {
    const gather = module.define("gather", (locals) => [meet(locals, threads, []), i32.eqz(isDismissed)]);
    module.define("serve", (_locals, thread) => [whileDo(gather(), drop(follow(thread))), result(0)]);
  }

  const gates = (circuits ? sizeOf(circuits[0].core) : 0) + Math.max(8, neighbors.length);
  const compiled = module.compile(memory, circuits ? updates : Infinity);
  const [{ exports }, words] = [compiled, new Int32Array(memory.buffer)];
  return {
    module: compiled.module,
    layout,
    memory,
    grids,
    threads,
    activity,
    calm: gates / (gates + GATES_TO_TRACK),
    keys: words.subarray(keys / 4, keys / 4 + LONGEST_RUN),
    fillHalo(grid) {
      exports.sides(grid, rows);
      exports.halo(grid);
    },
    run({ from, phase, generations, skipping, shared }) {
      const crew = shared ? threads : 1;
      words.set([from, phase, generations, Number(skipping), crew], orders / 4);
      if (shared) exports.gather();
      exports.follow(0);
      return times(crew, (thread) => words[(firstThread + thread * threadBytes) / 4]).reduce((a, b) => a + b);
    },
  };
}
