/**
 * Tiles for everything else that is endless: wide rules, rules with chance or without a small circuit, and strips.
 * A tile is copied, with all it can see, to a workbench where a byte kernel steps it. A finite axis is one tile long.
 */

import { CellwrightError } from "../../core/errors.ts";
import { allocateCells, copyCells, type Size } from "../../core/geometry.ts";
import { generationKey } from "../../core/random.ts";
import type { Topology } from "../../core/topology.ts";
import { addCounts, countCells } from "../../core/tree.ts";
import { byteKernel } from "../../kernel/bytes.ts";
import { MemoryPlan } from "../../kernel/memory-plan.ts";
import { ModuleBuilder, roundUp, times, type WasmFunction } from "../../kernel/wasm.ts";
import { isRandom } from "../../rule/evaluate.ts";
import { reachOf } from "../../rule/neighborhood.ts";
import type { Engine, Setup } from "../engine.ts";
import { isInTiledRange, MAX_TILE_BYTES, outOfTiles, TileMap } from "./tile-map.ts";

const MAX_WORKBENCH_CELLS = 2 ** 26;

interface Tile {
  readonly column: number;
  readonly row: number;
  readonly cells: Uint8Array;
}

function tileSize({ rule, topology }: Setup): Size {
  const reach = reachOf(rule.neighbors);
  const side = (length: number, seen: number): number =>
    length === Infinity ? roundUp(Math.max(32, 2 * seen), 32) : length;
  return { width: side(topology.width, reach.x), height: side(topology.height, reach.y) };
}

export class ByteTiles extends TileMap<Tile> implements Engine {
  readonly #setup: Setup;
  readonly #reach: { x: number; y: number };
  readonly #bench: Size;
  readonly #bytes: Uint8Array;
  /** For each phase, `(key, x, y)`, which steps the middle of the first bench into the second. */
  readonly #steps: WasmFunction[];
  #awake = new Map<number, readonly [column: number, row: number]>();

  constructor(setup: Setup) {
    super(tileSize(setup));
    const { rule } = setup;
    const { width, height } = this.size;
    const reach = reachOf(rule.neighbors);
    const bench = { width: width + 2 * reach.x, height: height + 2 * reach.y };
    if (bench.width * bench.height > MAX_WORKBENCH_CELLS)
      throw new CellwrightError("the rule reaches too far, or the strip is too wide, for an endless world");
    const kernels = rule.phases.map((law) =>
      byteKernel(rule.states, rule.neighbors, law, { pitch: bench.width, rows: height, columns: width }),
    );
    const plan = new MemoryPlan();
    // The two benches lie at address 0.
    plan.reserve(2 * bench.width * bench.height);
    const tables = kernels.map((kernel) => plan.reserve(kernel.tableBytes));
    const scratch = plan.reserve(Math.max(...kernels.map((kernel) => kernel.scratchBytes)) + 64);
    const memory = plan.allocate();
    const module = new ModuleBuilder();
    const calls = kernels.map((kernel, i) => kernel.link(module, `block${i}`, memory, tables[i], true));
    const from = reach.y * bench.width + reach.x;
    for (const [i, call] of calls.entries()) {
      module.define(`step${i}`, (_locals, key, x, y) =>
        call(from, from + bench.width * bench.height, height, width, key, x, y, scratch),
      );
    }
    const { exports } = module.compile(memory);
    [this.#setup, this.#reach, this.#bench, this.#bytes] = [setup, reach, bench, new Uint8Array(memory.buffer)];
    this.#steps = times(calls.length, (i) => exports[`step${i}`]);
  }

  advance(generation: bigint, limit: bigint): bigint {
    const { rule, seed } = this.#setup;
    // What did not change under one phase, or one throw of the dice, may under the next.
    if (rule.phases.length > 1 || isRandom(rule)) for (const tile of this.tiles.values()) this.#wakeAround(tile);
    if (this.#awake.size === 0) return limit;
    const [step, key] = [this.#steps[Number(generation % BigInt(rule.phases.length))], generationKey(seed, generation)];
    const changed = [...this.#awake.values()].flatMap(([column, row]) => this.#next(column, row, step, key) ?? []);
    if ((this.tiles.size + changed.length) * this.size.width * this.size.height > MAX_TILE_BYTES) throw outOfTiles();
    this.#awake = new Map();
    for (const { column, row, cells } of changed) this.setCells(column, row, cells);
    return 1n;
  }

  counts(): readonly bigint[] {
    return addCounts([...this.tiles.values()].map(({ cells }) => countCells(cells)));
  }

  protected clear(): void {
    this.tiles.clear();
    this.#awake.clear();
  }

  protected placeOf({ column, row }: Tile): [number, number] {
    return [column, row];
  }

  protected cellsOf({ cells }: Tile): Uint8Array {
    return cells;
  }

  protected setCells(column: number, row: number, cells: Uint8Array): void {
    const tile = { column, row, cells };
    if (cells.some(Boolean)) this.tiles.set(this.keyOf(column, row), tile);
    else this.tiles.delete(this.keyOf(column, row));
    this.#wakeAround(tile);
  }

  #wakeAround({ column, row }: Tile): void {
    const { width, height } = this.#setup.topology;
    for (const y of height === Infinity ? [row - 1, row, row + 1] : [0]) {
      for (const x of width === Infinity ? [column - 1, column, column + 1] : [0])
        this.#awake.set(this.keyOf(x, y), [x, y]);
    }
  }

  /** The tile one generation on, if that may differ. */
  #next(column: number, row: number, step: WasmFunction, key: number): Tile | undefined {
    const [{ width, height }, reach, { topology }] = [this.size, this.#reach, this.#setup];
    const own = { x: column * width, y: row * height, width, height };
    const bench = { x: own.x - reach.x, y: own.y - reach.y, ...this.#bench };
    if (!isInTiledRange(own)) throw outOfTiles();
    const [before, after] = times(2, (i) =>
      this.#bytes.subarray(i * bench.width * bench.height, (i + 1) * bench.width * bench.height).fill(0),
    );
    for (let y = Math.floor(bench.y / height); y * height < bench.y + bench.height; y++) {
      for (let x = Math.floor(bench.x / width); x * width < bench.x + bench.width; x++) {
        const seen = this.tiles.get(this.keyOf(wrapped(x, "width", topology), wrapped(y, "height", topology)));
        if (seen) copyCells(seen.cells, { x: x * width, y: y * height, width, height }, before, bench);
      }
    }
    after.set(before);
    if (!step(key, own.x, own.y)) return undefined;
    const cells = allocateCells(own);
    copyCells(after, bench, cells, own);
    // With chance the kernel always reports a change, and empty tiles would go on waking each other ever farther out.
    if (!this.tiles.has(this.keyOf(column, row)) && !cells.some(Boolean)) return undefined;
    return { column, row, cells };
  }
}

/** Along a finite axis of a torus, every tile is the one tile. */
function wrapped(index: number, axis: "width" | "height", topology: Topology): number {
  return topology[axis] !== Infinity && topology.edges === "torus" ? 0 : index;
}
