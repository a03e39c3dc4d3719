/** What lies where in the one memory that a dense world's threads share. */

import { CONTROL } from "../../core/crew.ts";
import { CellwrightError } from "../../core/errors.ts";
import type { Topology } from "../../core/topology.ts";
import { MemoryPlan } from "../../kernel/memory-plan.ts";
import { MAX_MEMORY_BYTES, roundUp, times } from "../../kernel/wasm.ts";
import { Activity } from "./activity.ts";
import type { Design } from "./design.ts";
import { Halo } from "./halo.ts";

/** The most generations in one run. */
export const LONGEST_RUN = 256;
/** The orders for a run: the grid to start from, the phase, the generations, whether to skip, and how many threads. */
export const ORDER_WORDS = 5;
/** A thread's own memory starts with its count of changed blocks. This many bytes on is the activity's scratch. */
export const ACTIVITY_SCRATCH = 64;

export interface MemoryMap {
  readonly memory: WebAssembly.Memory;
  readonly orders: number;
  /** The key to the dice of each generation of a run. */
  readonly keys: number;
  /** For each kernel. */
  readonly tables: readonly number[];
  readonly halo: Halo;
  /** Absent where nothing can be skipped. */
  readonly activity: Activity | undefined;
  /** Where the threads' own memories start, the size of each, and where in one the kernels' scratch is. */
  readonly firstThread: number;
  readonly threadBytes: number;
  readonly kernelScratch: number;
  /** The address of cell (0, 0) in each of the two grids. */
  readonly grids: readonly number[];
}

export function mapMemory({ layout, kernels, threads, skips }: Design, topology: Topology): MemoryMap {
  const { width, height } = topology;
  const plan = new MemoryPlan();
  plan.reserve(4 * CONTROL.words);
  const [orders, keys] = [plan.reserve(4 * ORDER_WORDS), plan.reserve(4 * LONGEST_RUN)];
  const tables = kernels.map((kernel) => plan.reserve(kernel.tableBytes));
  const halo = new Halo(layout, topology, plan);
  const activity = skips ? new Activity(layout, plan) : undefined;
  const kernelScratch = ACTIVITY_SCRATCH + roundUp(activity?.scratchBytes ?? 0, 64);
  const threadBytes = kernelScratch + roundUp(Math.max(...kernels.map((kernel) => kernel.scratchBytes)), 64);
  const firstThread = plan.reserve(threads * threadBytes);
  const grids = times(2, () => plan.reserve(layout.bytes + 64) + layout.origin);
  if (plan.bytes > MAX_MEMORY_BYTES) {
    throw new CellwrightError(
      `a world of ${width} × ${height} cells needs ${Math.ceil(plan.bytes / 2 ** 30)} GB under this rule; the limit is 2 GB`,
    );
  }
  const memory = plan.allocate(threads > 1);
  return { memory, orders, keys, tables, halo, activity, firstThread, threadBytes, kernelScratch, grids };
}
