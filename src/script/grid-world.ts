import { CellwrightError, checkInteger, inFile, type Warn } from "../core/errors.ts";
import {
  allocateCells,
  type Bounds,
  checkCells,
  checkRect,
  copyCells,
  intersect,
  type Rect,
} from "../core/geometry.ts";
import { Pattern } from "../core/pattern.ts";
import type { Input, Params, Replay } from "../core/scene.ts";
import { checkGenerations, type Simulation } from "../core/simulation.ts";
import { checkTopology, isBounded, type Topology } from "../core/topology.ts";
import { DEFAULT_GRID_SIZE } from "./board.ts";
import { REPLAY_MILLISECONDS } from "./limits.ts";
import { Run } from "./run.ts";
import type { Display, GridScript } from "./types.ts";

export interface GridWorldOptions {
  readonly script: GridScript;
  /** Must be finite. Only its size matters to the script. Default: the script's size, else 64 × 64. */
  readonly topology?: Topology;
  /** Default: the script's own start. */
  readonly pattern?: Pattern;
  readonly generation?: number | bigint;
  /** A run to repeat up to `generation`, in place of `pattern`. */
  readonly replay?: Replay;
  /** Receives what the script prints. */
  readonly warn?: Warn;
}

/**
 * A running GRID script. Its clock is virtual and its randomness seeded, so its start and its inputs say all about
 * it. That is how it is saved and stepped back, and how it goes on after an error, which leaves Lua's variables
 * half changed: it is run again up to there.
 */
export class GridWorld implements Simulation {
  /** With the parameters that the run started with. */
  readonly script: GridScript;
  readonly topology: Topology;
  readonly engine = "lua";
  readonly #whole: Rect;
  readonly #origin: Omit<Replay, "inputs">;
  readonly #warn: Warn | undefined;
  #inputs: Input[] = [];
  #run: Run;
  #snapshot: Pattern | undefined;

  constructor({ script, topology, pattern, replay, warn, ...options }: GridWorldOptions) {
    if (script?.type !== "GRID")
      throw new CellwrightError("a GridWorld needs a GRID script; a CA script runs in a World");
    this.topology = checkTopology(topology ?? { edges: "torus", ...(script.size ?? DEFAULT_GRID_SIZE) });
    if (!isBounded(this.topology))
      throw new CellwrightError("a GRID script needs a finite world; give it a size", { file: script.file });
    const generation = checkGeneration(options.generation ?? replay?.from ?? 0, replay?.from ?? 0);
    const differs = replay && JSON.stringify(replay.params) !== JSON.stringify(script.params);
    this.script = differs ? script.with({ params: replay.params }) : script;
    this.#whole = { x: 0, y: 0, width: this.topology.width, height: this.topology.height };
    this.#origin = {
      start: replay ? replay.start : pattern,
      from: replay?.from ?? generation,
      params: this.script.params,
    };
    this.#warn = warn;
    this.#inputs = replay?.inputs.filter((input) => input.generation <= generation) ?? [];
    this.#run = replay
      ? this.#replayed(generation, REPLAY_MILLISECONDS)
      : new Run(script, this.topology, pattern, generation, warn);
  }

  get generation(): bigint {
    return BigInt(this.#run.generation);
  }

  get finished(): boolean {
    return this.#run.finished;
  }

  get counts(): readonly bigint[] {
    return this.snapshot().counts;
  }

  get population(): bigint {
    return this.snapshot().population;
  }

  get bounds(): Bounds | null {
    return this.snapshot().bounds;
  }

  get display(): Display {
    return this.#run.board.display;
  }

  /** The parameters as they are now. */
  get params(): Params {
    return this.#run.params;
  }

  /** With the script, its seed and the size, all that is needed to repeat this run. */
  get replay(): Replay {
    return { ...this.#origin, inputs: [...this.#inputs] };
  }

  /** The cells just before the first step. */
  get initial(): Pattern {
    const { initial, generation } = this.#run;
    return initial && generation > this.#origin.from ? Pattern.fromCells(this.#whole, initial) : this.snapshot();
  }

  step(generations: number | bigint = 1): void {
    this.stepFor(Infinity, generations);
  }

  stepFor(milliseconds: number, generations: number | bigint): bigint {
    const start = this.generation;
    const goal = Math.min(Number(start + checkGenerations(generations)), Number.MAX_SAFE_INTEGER);
    this.#changing().advance(goal, performance.now() + milliseconds);
    return this.generation - start;
  }

  /** Goes back to just before the step from `generation`, and forgets later inputs. */
  rewind(generation: number | bigint): void {
    const goal = checkInteger(
      "the generation to go back to",
      Number(generation),
      this.#origin.from,
      this.#run.generation,
    );
    this.#run = this.#replayed(goal, Infinity);
    this.#inputs = this.#inputs.filter((input) => input.generation <= goal);
    this.#snapshot = undefined;
  }

  /** A key that the script has not asked for is ignored. */
  press(key: string): void {
    this.#apply({ generation: this.#run.generation, kind: "key", key });
  }

  click(x: number, y: number): void {
    this.#apply({ generation: this.#run.generation, kind: "click", x, y });
  }

  /** Changes a parameter while the script runs. */
  setParam(name: string, value: Params[string]): void {
    inFile(this.script.file, () => this.#apply({ generation: this.#run.generation, kind: "param", name, value }));
  }

  get(x: number, y: number): number {
    return this.read({ x, y, width: 1, height: 1 })[0];
  }

  set(x: number, y: number, state: number): void {
    this.write({ x, y, width: 1, height: 1 }, Uint8Array.of(checkInteger("a state", state, 0, 255)));
  }

  read(area: Rect | Bounds, zoom = 0): Uint8Array {
    const rect = checkRect(area);
    if (zoom !== 0) return this.snapshot().read(rect, checkInteger("zoom", zoom, 0, 1000));
    const cells = allocateCells(rect);
    copyCells(this.#run.board.current, this.#whole, cells, rect);
    return cells;
  }

  /** Refused while the script has locked its cells. */
  write(area: Rect | Bounds, states: ArrayLike<number>): void {
    const rect = checkRect(area);
    const cells = checkCells(rect, states);
    const inside = intersect(rect, this.#whole);
    const kept = allocateCells(inside);
    if (kept.length === 0) return;
    copyCells(cells, rect, kept, inside);
    const { x, y, width } = inside;
    this.#apply({ generation: this.#run.generation, kind: "write", x, y, width, cells: Array.from(kept) });
  }

  snapshot(): Pattern {
    this.#snapshot ??= Pattern.fromCells(this.#whole, this.#run.board.current);
    return this.#snapshot;
  }

  #apply(input: Input): void {
    if (!this.#run.accepts(input)) return;
    this.#changing().apply(input);
    this.#inputs.push(input);
  }

  #changing(): Run {
    if (this.#run.failed) this.#run = this.#replayed(this.#run.generation, Infinity);
    this.#snapshot = undefined;
    return this.#run;
  }

  #replayed(generation: number, milliseconds: number): Run {
    const run = Run.replay(this.script, this.topology, this.replay, generation, performance.now() + milliseconds);
    if (!run) {
      const reason = `replaying the run up to generation ${generation} takes over ${milliseconds / 1000} seconds`;
      throw new CellwrightError(reason, { file: this.script.file });
    }
    run.warn = this.#warn;
    return run;
  }
}

function checkGeneration(generation: number | bigint, least: number): number {
  return checkInteger("a GRID script's generation", Number(generation), least, Number.MAX_SAFE_INTEGER);
}
