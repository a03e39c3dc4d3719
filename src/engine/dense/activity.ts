/**
 * Which blocks of a dense grid are worth stepping. A generation is written over the one before the last. If that
 * changed nothing in a block or near it, then the next generation of the block is in place already. So empty space,
 * still lifes and blinkers all cost nothing.
 */

import { mod } from "../../core/geometry.ts";
import { times } from "../../kernel/wasm.ts";
import type { Layout } from "./layout.ts";

export class Activity {
  readonly blockColumns: number;
  /** Blocks in a strip. Blocks are numbered strip by strip. */
  readonly across: number;
  readonly total: number;
  /** The blocks to step next. */
  awake: number[] = [];
  readonly #nearStrips: number[][];
  readonly #nearColumns: number[][];
  readonly #isAwake: Uint8Array;

  constructor({ width, height, rows, stripRows, strips, reach, margin }: Layout) {
    this.blockColumns = 4 * margin;
    this.across = Math.ceil(width / this.blockColumns);
    this.total = this.across * strips;
    this.#isAwake = new Uint8Array(this.total);
    this.#nearColumns = nearby(width, reach.x, this.across, (x) => Math.floor(x / this.blockColumns));
    this.#nearStrips = nearby(height, reach.y, strips, (y) => Math.floor((y % rows) / stripRows));
  }

  wakeAll(): void {
    this.awake = times(this.total, (block) => block);
  }

  /** Steps the blocks that are awake, and wakes those near any that changed. */
  visit(step: (strip: number, column: number) => number): void {
    const { across } = this;
    const next: number[] = [];
    this.#isAwake.fill(0);
    for (const block of this.awake) {
      const [strip, column] = [(block / across) | 0, block % across];
      if (!step(strip, column)) continue;
      for (const nearStrip of this.#nearStrips[strip]) {
        for (const nearColumn of this.#nearColumns[column]) {
          const near = nearStrip * across + nearColumn;
          if (!this.#isAwake[near]) next.push(near);
          this.#isAwake[near] = 1;
        }
      }
    }
    this.awake = next;
  }
}

/** For each block along an axis, the blocks within `reach` of it, around the world too. */
function nearby(length: number, reach: number, blocks: number, blockAt: (position: number) => number): number[][] {
  const near = times(blocks, (block) => new Set([block]));
  for (let position = 0; position < length; position++) {
    const [block, before] = [blockAt(position), blockAt(mod(position - 1, length))];
    if (block === before) continue;
    for (let distance = 0; distance < Math.min(reach, length); distance++) {
      near[before].add(blockAt((position + distance) % length));
      near[block].add(blockAt(mod(position - 1 - distance, length)));
    }
  }
  return near.map((set) => [...set]);
}
