/** The engine for finite worlds: two grids that take turns, stepped whole on all threads or, when calm, in part. */

import { type Bounds, piecesOf, type Rect, toRect } from "../../core/geometry.ts";
import { type Crew, host } from "../../core/host.ts";
import type { Pattern } from "../../core/pattern.ts";
import { assemble, type Block } from "../../core/pattern-builder.ts";
import { generationKey } from "../../core/random.ts";
import { leaf } from "../../core/tree.ts";
import { isRandom } from "../../rule/evaluate.ts";
import type { Engine, Setup } from "../engine.ts";
import { countGrid, readCells, writeCells } from "./access.ts";
import { Activity } from "./activity.ts";
import { haloFiller } from "./halo.ts";
import { isPlain } from "./layout.ts";
import { compileProgram, type Program } from "./program.ts";

/** Stepping block by block costs more for each, so it needs this share of them or fewer to be awake. */
const CALM = 0.4;
const LONGEST_BETWEEN_PROBES = 256;
/** Threads take about this long to start, so they are called only for runs that are longer. */
const CREW_MILLISECONDS = 40;
/** About this many cells are stepped between looks at the clock. */
const BATCH_CELLS = 2 ** 22;

export class DenseEngine implements Engine {
  readonly #setup: Setup;
  readonly #program: Program;
  readonly #memory: DataView;
  readonly #fillHalo: (grid: number) => void;
  /** Absent where nothing can be skipped. */
  readonly #activity: Activity | undefined;
  #now: number;
  #before: number;
  #edited = true;
  /** Whole generations left before looking for calm again, and how many there were last time. */
  #untilProbe = 0;
  #probeInterval = 0;
  #crew: Crew | undefined;
  #wantsCrew: boolean;
  #sweepingMilliseconds = 0;

  constructor(setup: Setup) {
    const program = compileProgram(setup);
    const { layout, memory, exports } = program;
    [this.#setup, this.#program, this.#memory] = [setup, program, new DataView(memory.buffer)];
    [this.#now, this.#before] = program.grids;
    this.#fillHalo = haloFiller(layout, setup.topology, new Uint8Array(memory.buffer), exports.blend);
    this.#activity = isPlain(setup.topology) && !isRandom(setup.rule) ? new Activity(layout) : undefined;
    this.#wantsCrew = program.threads > 1;
    if (setup.threads) this.#callCrew()?.isReady(10_000);
  }

  get threads(): number {
    return this.#crew?.isReady(0) ? this.#program.threads : 1;
  }

  close(): void {
    this.#crew?.dismiss();
    [this.#crew, this.#wantsCrew] = [undefined, false];
  }

  advance(generation: bigint, limit: bigint): bigint {
    const { rule, seed } = this.#setup;
    const { layout, exports } = this.#program;
    if (this.#edited) this.#afterEdit();
    // An error in a rule's function must leave the world at a known generation.
    const batch = rule.phases[0].kind === "function" ? 1 : Math.ceil(BATCH_CELLS / (layout.bytes * 8 + 4096));
    const count = limit < batch ? Number(limit) : batch;
    const [random, firstPhase] = [isRandom(rule), Number(generation % BigInt(rule.phases.length))];
    const crew = this.threads > 1 ? this.#crew : undefined;
    const timed = this.#wantsCrew && (this.#untilProbe > 0 || !this.#activity);
    const start = timed ? performance.now() : 0;

    for (let i = 0; i < count; i++) {
      const [from, to, phase] = [this.#now, this.#before, (firstPhase + i) % rule.phases.length];
      const key = random || rule.phases[0].kind === "function" ? generationKey(seed, generation + BigInt(i)) : 0;
      this.#edited = true;
      if (this.#activity && this.#untilProbe === 0) this.#stepAwake(this.#activity, phase, key);
      else {
        if (crew) crew.run([from, to, phase, key]);
        else exports.sweep(from, to, phase, key, 0, 1);
        if (--this.#untilProbe === 0) this.#activity?.wakeAll();
      }
      this.#fillHalo(to);
      [this.#now, this.#before, this.#edited] = [to, from, false];
    }

    if (timed) this.#sweepingMilliseconds += performance.now() - start;
    if (timed && this.#sweepingMilliseconds > CREW_MILLISECONDS / 4) this.#callCrew();
    return BigInt(count);
  }

  load(pattern: Pattern): void {
    const { origin, bytes } = this.#program.layout;
    new Uint8Array(this.#memory.buffer, this.#now - origin, bytes).fill(0);
    this.#edited = true;
    const { bounds } = pattern;
    if (bounds) for (const piece of piecesOf(toRect(bounds))) this.write(piece, pattern.read(piece));
  }

  read(rect: Rect, zoom: number): Uint8Array {
    return readCells(this.#program.layout, this.#memory, this.#now, rect, zoom);
  }

  write(rect: Rect, cells: Uint8Array): void {
    writeCells(this.#program.layout, this.#memory, this.#now, rect, cells);
    this.#edited = true;
  }

  counts(): readonly bigint[] {
    return countGrid(this.#program.layout, this.#memory, this.#now);
  }

  bounds(): Bounds | null {
    return this.snapshot().bounds;
  }

  snapshot(): Pattern {
    const { width, height } = this.#program.layout;
    const level = Math.min(width, height) > 32 ? 6 : 4;
    const side = 1 << level;
    const blocks: Block[] = [];
    for (let y = 0; y * side < height; y++) {
      for (let x = 0; x * side < width; x++)
        blocks.push({ x, y, tree: leaf(level, this.read({ x: x * side, y: y * side, width: side, height: side }, 0)) });
    }
    return assemble(blocks, level);
  }

  /** Skipping needs two generations that follow from each other, so the next one is stepped whole. */
  #afterEdit(): void {
    this.#program.exports.sides(this.#now, this.#program.layout.rows);
    this.#fillHalo(this.#now);
    this.#untilProbe = this.#probeInterval = 2;
  }

  #stepAwake(activity: Activity, phase: number, key: number): void {
    const { layout, exports } = this.#program;
    const { blockColumns } = activity;
    activity.visit((strip, column) => {
      const x = column * blockColumns;
      return exports.block(this.#now, this.#before, phase, key, strip, x, Math.min(blockColumns, layout.width - x), 0);
    });
    if (activity.awake.length * this.threads <= CALM * activity.total) this.#probeInterval = 2;
    else this.#untilProbe = this.#probeInterval = Math.min(LONGEST_BETWEEN_PROBES, 8 * this.#probeInterval);
  }

  #callCrew(): Crew | undefined {
    const { module, memory, threads } = this.#program;
    if (this.#wantsCrew) this.#crew = host.startCrew?.(module, memory, "sweep", threads);
    this.#wantsCrew = false;
    return this.#crew;
  }
}
