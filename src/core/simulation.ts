import { CellwrightError } from "./errors.ts";
import type { Bounds, Rect } from "./geometry.ts";
import { MAX_GENERATIONS } from "./limits.ts";
import type { Pattern } from "./pattern.ts";
import type { Topology } from "./topology.ts";

/** What a `World` and a running GRID script have in common, so that front ends treat them alike. */
export interface Simulation {
  readonly topology: Topology;
  readonly generation: bigint;
  /** The number of cells that are not 0. */
  readonly population: bigint;
  /** The number of cells in each state, up to the highest state present. The entry for state 0 is always 0. */
  readonly counts: readonly bigint[];
  /** The smallest rectangle around the cells that are not 0, or null if there are none. */
  readonly bounds: Bounds | null;
  /** Whether a script has ended the run. */
  readonly finished: boolean;
  /** The name of what does the stepping now. */
  readonly engine: string;

  /** Advances by `generations`, or until a script finishes. */
  step(generations?: number | bigint): void;
  /**
   * Advances by at most `generations`, and returns how many it did after about `milliseconds`. That can be 0 in
   * the middle of a long jump, whose work is kept for the next call.
   */
  stepFor(milliseconds: number, generations: number | bigint): bigint;

  /** A cell's state; 0 outside the world. */
  get(x: number, y: number): number;
  set(x: number, y: number, state: number): void;
  /** As `Pattern.read`. */
  read(rect: Rect | Bounds, zoom?: number): Uint8Array;
  /** Replaces the cells of a rectangle, given row by row. What lies outside the world is left out. */
  write(rect: Rect | Bounds, cells: ArrayLike<number>): void;
  snapshot(): Pattern;
}

export function checkGenerations(value: number | bigint): bigint {
  if ((typeof value === "bigint" || Number.isInteger(value)) && value >= 0 && value <= MAX_GENERATIONS)
    return BigInt(value);
  throw new CellwrightError(`generations must be a whole number from 0 to 2^900, not ${value}`);
}
