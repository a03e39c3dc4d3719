/** Fills the halo of a dense grid: its sides, the rows that bands see of each other, and what lies beyond the edges. */

import { mod } from "../../core/geometry.ts";
import { cellSeenAt, type Topology } from "../../core/topology.ts";
import {
  forRange,
  type Instruction,
  i32,
  type ModuleBuilder,
  result,
  times,
  v128,
  type WasmFunction,
} from "../../kernel/wasm.ts";
import { isPlain, type Layout } from "./layout.ts";

/** Adds `sides(firstRow, rows)` and `blend(to, from, shift, keep, take)`, and returns the call to `sides`. */
export function defineHalo(
  module: ModuleBuilder,
  { width, planePitch, pitch, margin }: Layout,
  { edges }: Topology,
): Instruction {
  module.define("blend", (locals, to, from, shift, keep, take) => {
    const [at, up, down] = times(3, () => locals.i32());
    const moved = v128.shr32(v128.shl32(v128.load(i32.add(from, at)), up), down);
    const blended = v128.or(
      v128.and(v128.load(i32.add(to, at)), v128.splat8(keep)),
      v128.and(moved, v128.splat8(take)),
    );
    return [
      down.set(i32.and(i32.sub(0, shift), i32.shrSigned(shift, 31))),
      up.set(i32.add(shift, down)),
      forRange(at, 0, pitch, 16, v128.store(i32.add(to, at), 0, blended)),
      result(0),
    ];
  });
  return module.define("sides", (locals, firstRow, rows) => {
    const [row, end, done] = times(3, () => locals.i32());
    const [left, right] = [i32.sub(row, done), i32.add(row, done)];
    const wrap = [v128.store(right, width, v128.load(right)), v128.store(left, -16, v128.load(left, width - 16))];
    const vectors =
      edges === "dead" ? v128.store(row, width, v128.of(0)) : margin > 16 ? forRange(done, 0, margin, 16, wrap) : wrap;
    return [
      end.set(i32.add(firstRow, i32.mul(rows, pitch))),
      forRange(row, firstRow, end, planePitch, vectors),
      result(0),
    ];
  });
}

/** Returns the function that completes the halo of the grid at an address, once its sides are done. */
export function haloFiller(
  layout: Layout,
  topology: Topology,
  bytes: Uint8Array,
  blend: WasmFunction,
): (grid: number) => void {
  const { width, height, bands, rows, reach, pitch, planePitch, margin } = layout;
  const maskOf = (band: number): number => (bands === 1 ? 255 : 1 << band);
  const blends = new Map<string, { to: number; from: number; shift: number; keep: number; take: number }>();
  /** For twisted and shifted edges, cell by cell: the address and band written, and those read. */
  const copies: number[] = [];

  for (let band = 0; band < bands; band++) {
    for (let row = -reach.y; row < rows + reach.y && band * rows + row < height + reach.y; row++) {
      const y = band * rows + row;
      const inside = y >= 0 && y < height;
      if (!inside || row < 0 || row >= rows) {
        const [fromRow, fromBand] = [mod(y, height) % rows, Math.floor(mod(y, height) / rows)];
        const key = `${row},${fromRow},${fromBand - band}`;
        const entry = blends.get(key) ?? {
          to: row * pitch - margin,
          from: fromRow * pitch - margin,
          shift: band - fromBand,
          keep: 255,
          take: 0,
        };
        entry.keep &= ~maskOf(band);
        if (inside || topology.edges !== "dead") entry.take |= maskOf(band);
        blends.set(key, entry);
      }
      for (let x = -reach.x; x < width + reach.x && !isPlain(topology); x++) {
        if (inside && x >= 0 && x < width) continue;
        const [fromX, fromY] = cellSeenAt(topology, x, y) as [number, number];
        copies.push(row * pitch + x, band, (fromY % rows) * pitch + fromX, Math.floor(fromY / rows));
      }
    }
  }

  const rowBlends = [...blends.values()];
  return (grid) => {
    for (const { to, from, shift, keep, take } of rowBlends) blend(grid + to, grid + from, shift, keep, take);
    for (let i = 0; i < copies.length; i += 4) {
      const [band, mask] = [copies[i + 1], maskOf(copies[i + 1])];
      for (let plane = grid; plane < grid + pitch; plane += planePitch) {
        const to = plane + copies[i];
        bytes[to] = (bytes[to] & ~mask) | (((bytes[plane + copies[i + 2]] >> copies[i + 3]) << band) & mask);
      }
    }
  };
}
