/** The WebAssembly that steps one finite world, as dense.ts calls it. */

import type { Job } from "../../core/crew.ts";
import { ModuleBuilder, times } from "../../kernel/wasm.ts";
import type { Setup } from "../engine.ts";
import { type Design, designFor } from "./design.ts";
import { LONGEST_RUN, type MemoryMap, mapMemory } from "./memory-map.ts";
import { defineStepping } from "./stepping.ts";

interface Orders {
  /** The grid that holds the present generation. */
  readonly from: number;
  readonly phase: number;
  readonly generations: number;
  /** Whether only the blocks that are awake are stepped. */
  readonly skipping: boolean;
  /** Whether the crew helps. */
  readonly shared: boolean;
}

export interface Program extends Job, Design, Pick<MemoryMap, "grids" | "activity"> {
  /** The key to the dice of each generation of the next run. */
  readonly keys: Int32Array;
  fillHalo(grid: number): void;
  /** When skipping, returns how many blocks the last generation changed. */
  run(orders: Orders): number;
}

export function compileProgram(setup: Setup): Program {
  const design = designFor(setup);
  const map = mapMemory(design, setup.topology);
  const { memory, grids, activity, keys, orders, firstThread, threadBytes } = map;
  const builder = new ModuleBuilder();
  defineStepping(builder, design, map);
  const { module, exports } = builder.compile(memory, design.usesCircuits ? setup.updates : Infinity);
  const words = new Int32Array(memory.buffer);
  return {
    ...design,
    module,
    memory,
    grids,
    activity,
    keys: words.subarray(keys / 4, keys / 4 + LONGEST_RUN),
    fillHalo(grid) {
      exports.sides(grid, design.layout.rows);
      exports.halo(grid);
    },
    run({ from, phase, generations, skipping, shared }) {
      const crew = shared ? design.threads : 1;
      words.set([from, phase, generations, Number(skipping), crew], orders / 4);
      if (shared) exports.gather();
      exports.follow(0);
      return times(crew, (thread) => words[(firstThread + thread * threadBytes) / 4]).reduce((a, b) => a + b);
    },
  };
}
