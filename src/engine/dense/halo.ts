/** Fills the halo of a dense grid: its sides, the rows that bands see of each other, and what lies beyond the edges. */

import { mod } from "../../core/geometry.ts";
import { cellSeenAt, type Topology } from "../../core/topology.ts";
import {
  type Code,
  forRange,
  type Instruction,
  i32,
  type ModuleBuilder,
  result,
  times,
  v128,
} from "../../kernel/wasm.ts";
import { isPlain, type Layout } from "./layout.ts";
import type { MemoryPlan } from "./plan.ts";

/** Bits that move from one place in a grid to another: shifted left, or right if `shift` is negative. */
interface Move {
  readonly to: number;
  readonly from: number;
  readonly shift: number;
  /** The bits of the target that stay, and those that are taken from the source. */
  keep: number;
  take: number;
}

const MOVE_WORDS = 6;

export class Halo {
  readonly #layout: Layout;
  readonly #topology: Topology;
  /** The addresses at which the moves of whole rows start and end, and those of single cells. */
  readonly #tables: readonly (readonly [start: number, end: number])[];

  constructor(layout: Layout, topology: Topology, plan: MemoryPlan) {
    [this.#layout, this.#topology] = [layout, topology];
    this.#tables = movesOf(layout, topology).map((moves) => {
      const start = plan.store(
        moves.flatMap(({ to, from, shift, keep, take }) => [
          to,
          from,
          Math.max(0, shift),
          Math.max(0, -shift),
          keep,
          take,
        ]),
      );
      return [start, start + 4 * MOVE_WORDS * moves.length];
    });
  }

  /** Adds `sides(firstRow, rows)`, which fills the halo to the left and right of some rows. */
  defineSides(module: ModuleBuilder): Instruction {
    const { width, planePitch, pitch, margin } = this.#layout;
    return module.define("sides", (locals, firstRow, rows) => {
      const [row, end, done] = times(3, () => locals.i32());
      const [left, right] = [i32.sub(row, done), i32.add(row, done)];
      const wrap = [v128.store(right, width, v128.load(right)), v128.store(left, -16, v128.load(left, width - 16))];
      const joined = margin > 16 ? forRange(done, 0, margin, 16, wrap) : wrap;
      const vectors = this.#topology.edges === "dead" ? v128.store(row, width, v128.of(0)) : joined;
      return [
        end.set(i32.add(firstRow, i32.mul(rows, pitch))),
        forRange(row, firstRow, end, planePitch, vectors),
        result(0),
      ];
    });
  }

  /** Adds `halo(grid)`, which completes the halo once the sides are done. */
  defineRest(module: ModuleBuilder): Instruction {
    const { planePitch, pitch } = this.#layout;
    return module.define("halo", (locals, grid) => {
      const [move, at, ...fields] = times(2 + MOVE_WORDS, () => locals.i32());
      const [to, from, up, down, keep, take] = fields;
      const [target, source] = [to, from].map((offset) => i32.add(i32.add(grid, offset), at));
      const eachMove = ([start, end]: readonly [number, number], stride: number, body: Code): Code =>
        forRange(move, start, end, 4 * MOVE_WORDS, [
          fields.map((field, i) => field.set(i32.load(move, 4 * i))),
          forRange(at, 0, pitch, stride, body),
        ]);
      const vector = v128.or(
        v128.and(v128.load(target), v128.splat8(keep)),
        v128.and(v128.shr32(v128.shl32(v128.load(source), up), down), v128.splat8(take)),
      );
      const byte = i32.or(
        i32.and(i32.load8(target), keep),
        i32.and(i32.shr(i32.shl(i32.load8(source), up), down), take),
      );
      return [
        eachMove(this.#tables[0], 16, v128.store(target, 0, vector)),
        eachMove(this.#tables[1], planePitch, i32.store8(target, 0, byte)),
        result(0),
      ];
    });
  }
}

/** Whole rows fill the halo of a plain world. Twisted and shifted edges are then put right cell by cell. */
function movesOf(layout: Layout, topology: Topology): [rows: Move[], cells: Move[]] {
  const { width, height, bands, rows, reach, pitch, margin } = layout;
  const rowMoves = new Map<string, Move>();
  const cellMoves: Move[] = [];
  const twisted = !isPlain(topology);

  for (let band = 0; band < bands; band++) {
    const mask = bands === 1 ? 255 : 1 << band;
    const moveOf = (row: number, x: number, fromX: number, fromY: number): Move => ({
      to: row * pitch + x,
      from: (fromY % rows) * pitch + fromX,
      shift: band - Math.floor(fromY / rows),
      keep: 255 & ~mask,
      take: mask,
    });
    for (let row = -reach.y; row < rows + reach.y && band * rows + row < height + reach.y; row++) {
      const y = band * rows + row;
      const inside = y >= 0 && y < height;
      if (!inside || row < 0 || row >= rows) {
        const move = { ...moveOf(row, -margin, -margin, mod(y, height)), take: 0 };
        const key = `${move.to},${move.from},${move.shift}`;
        const merged = rowMoves.get(key) ?? move;
        merged.keep &= ~mask;
        if (inside || topology.edges !== "dead") merged.take |= mask;
        rowMoves.set(key, merged);
      }
      for (let x = -reach.x; twisted && x < width + reach.x; x++) {
        if (inside && x === 0) x = width - 1;
        else cellMoves.push(moveOf(row, x, ...(cellSeenAt(topology, x, y) as [number, number])));
      }
    }
  }
  return [[...rowMoves.values()], cellMoves];
}
