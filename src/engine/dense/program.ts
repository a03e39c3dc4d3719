/** The WebAssembly that steps one finite world: kernels for its rule and size, and the memory that they work on. */

import { CellwrightError } from "../../core/errors.ts";
import { host } from "../../core/host.ts";
import { byteKernel } from "../../kernel/bytes.ts";
import { planesKernel, rowsToUnroll } from "../../kernel/planes.ts";
import { circuitsOf } from "../../kernel/synthesize.ts";
import {
  allocateMemory,
  type Compiled,
  drop,
  forRange,
  type Instruction,
  i32,
  MAX_MEMORY_BYTES,
  ModuleBuilder,
  result,
  roundUp,
  select,
  times,
  when,
} from "../../kernel/wasm.ts";
import { reachOf } from "../../rule/neighborhood.ts";
import type { Setup } from "../engine.ts";
import { defineHalo } from "./halo.ts";
import { type Layout, layOut, shortenOffsets } from "./layout.ts";

/** Looking a cell up costs as much as this many gates do for a whole vector. */
const GATES_A_LOOKUP = 4;

/**
 * Exports `sweep(from, to, phase, key, thread, threads)`, which steps a thread's share of the world and fills its
 * sides, and `block(from, to, phase, key, strip, x, columns, thread)`, which steps a part of a strip and tells if it changed.
 */
export interface Program extends Compiled {
  readonly layout: Layout;
  readonly memory: WebAssembly.Memory;
  /** The address of cell (0, 0) in each of the two grids. */
  readonly grids: readonly [number, number];
  /** How many threads it has room for. */
  readonly threads: number;
}

export function compileProgram({ rule, topology, threads: wanted, updates }: Setup): Program {
  const { width, height } = topology;
  const neighbors = shortenOffsets(rule.neighbors, topology);
  // A thin world leaves most of each vector unused.
  const cellsInVector = (width / Math.ceil(width / 16)) * (height / Math.ceil(height / 8));
  const circuits = circuitsOf(rule, { updates, gates: GATES_A_LOOKUP * Math.max(8, cellsInVector) });
  const layout = circuits
    ? layOut(topology, neighbors, 8, circuits[0].planes, Math.min(...circuits.map(rowsToUnroll)))
    : layOut(topology, neighbors, 1, 1, Math.max(16, 4 * reachOf(neighbors).y));
  const { pitch, stripRows, strips, rows } = layout;
  const shape = { pitch, rows: stripRows, columns: width };
  const kernels = rule.phases.map((law, i) =>
    circuits ? planesKernel(circuits[i], neighbors, shape, rows) : byteKernel(rule.states, neighbors, law, shape),
  );

  const canShare = host.startCrew && rule.phases.every((law) => law.kind !== "function");
  const threads = canShare
    ? Math.min(strips, wanted ?? Math.min(host.cores, Math.ceil((width * height) / (circuits ? 2 ** 19 : 2 ** 14))))
    : 1;
  const tableBytes = roundUp(Math.max(...kernels.map((kernel) => kernel.tableBytes)), 64);
  const scratchBytes = roundUp(Math.max(...kernels.map((kernel) => kernel.scratchBytes)), 64);
  const scratch = kernels.length * tableBytes;
  const firstGrid = scratch + threads * scratchBytes;
  const bytes = firstGrid + 2 * layout.bytes + 64;
  if (bytes > MAX_MEMORY_BYTES) {
    throw new CellwrightError(
      `a world of ${width} × ${height} cells needs ${Math.ceil(bytes / 2 ** 30)} GB under this rule; the limit is 2 GB`,
    );
  }

  const memory = allocateMemory(bytes, threads > 1);
  const module = new ModuleBuilder();
  const link = (name: string, tracked: boolean): Instruction[] =>
    kernels.map((kernel, i) => kernel.link(module, `${name}${i}`, memory, i * tableBytes, tracked));
  const tracked = link("tracked", true);
  const untracked = rule.phases[0].kind === "function" ? tracked : link("untracked", false);
  const sides = defineHalo(module, layout, topology);

  const stepStrip = (name: string, calls: typeof tracked): Instruction =>
    module.define(name, (locals, from, to, phase, key, strip, x, columns, thread) => {
      const [top, offset, count, changed] = times(4, () => locals.i32());
      const ownScratch = i32.add(scratch, i32.mul(thread, scratchBytes));
      const [even, odd] = calls.map((call) =>
        changed.set(call(i32.add(from, offset), i32.add(to, offset), count, columns, key, x, top, ownScratch)),
      );
      const atEdge = i32.or(i32.lt(x, layout.margin), i32.lt(width - layout.margin, i32.add(x, columns)));
      return [
        top.set(i32.mul(strip, stripRows)),
        offset.set(i32.add(i32.mul(top, pitch), x)),
        count.set(select(i32.lt(top, rows - stripRows), stripRows, i32.sub(rows, top))),
        odd ? when(phase, odd, even) : even,
        when(atEdge, drop(sides(i32.add(to, i32.sub(offset, x)), count))),
        changed,
      ];
    });
  stepStrip("block", tracked);
  const wholeStrip = stepStrip("strip", untracked);
  module.define("sweep", (locals, from, to, phase, key, thread, crew) => {
    const [i, first, end] = times(3, () => locals.i32());
    // Going back and forth starts each generation with the rows that are still in the cache.
    const strip = select(i32.lt(from, to), i, i32.sub(i32.add(first, end), i32.add(i, 1)));
    return [
      first.set(i32.div(i32.mul(thread, strips), crew)),
      end.set(i32.div(i32.mul(i32.add(thread, 1), strips), crew)),
      forRange(i, first, end, 1, drop(wholeStrip(from, to, phase, key, strip, 0, width, thread))),
      result(0),
    ];
  });
  const grids = [firstGrid + layout.origin, firstGrid + layout.bytes + layout.origin] as const;
  return { ...module.compile(memory, circuits ? updates : Infinity), layout, memory, grids, threads };
}
