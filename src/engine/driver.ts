/**
 * Owns a world's engine, and in `auto` changes it as the run shows what is best. On the infinite plane, whether tiles
 * or HashLife win depends on how regular the pattern turns out, which only running it tells. So when tiles would
 * need long for what is left, HashLife gets a share of that time. It stays for as long as it is the faster one.
 */

import { CellwrightError } from "../core/errors.ts";
import type { Rect } from "../core/geometry.ts";
import type { Pattern } from "../core/pattern.ts";
import { isBounded } from "../core/topology.ts";
import { isRandom } from "../rule/evaluate.ts";
import { withForeignStates } from "../rule/foreign.ts";
import { createEngine, firstEngine, objection, suitsTiles } from "./choose.ts";
import { CycleFinder } from "./cycle.ts";
import type { Engine, EngineName, Setup } from "./engine.ts";
import { isInTiledRange, TileMap } from "./tiled/tile-map.ts";

/** In milliseconds: how long tiles run before their speed is judged, and the least time left that is worth a trial. */
const FIRST_STINT = 5;
const WORTH_A_TRIAL = 150;
/** A trial also moves every tile to HashLife and back, so each one raises that least time by this much. */
const WORTH_A_TILE = 0.4;
const TRIAL_SHARE = 1 / 8;

export class Driver {
  name: EngineName;
  engine: Engine;
  /** Time spent on building the other engine's kernels in the middle of a run. */
  compilingMilliseconds = 0;
  readonly #setup: Setup;
  /** Whether tiles and HashLife may replace each other. */
  #contest: boolean;
  readonly #cycles: CycleFinder | undefined;
  /** The engine that is not in use, with whatever it has compiled and learnt. */
  #resting: Engine | undefined;
  #stint = { budget: FIRST_STINT, milliseconds: 0, generations: 0 };
  /** Generations a millisecond. */
  #tiledRate = 0;

  constructor(setup: Setup, wanted: EngineName | "auto", pattern: Pattern, states: number) {
    this.#setup = wanted === "reference" ? setup : { ...setup, rule: withForeignStates(setup.rule, states) };
    this.name = wanted === "auto" ? firstEngine(this.#setup, pattern) : wanted;
    this.engine = createEngine(this.name, this.#setup);
    this.#contest = wanted === "auto" && !objection("hashlife", this.#setup);
    this.#cycles =
      wanted === "auto" && isBounded(setup.topology) ? new CycleFinder(this.#setup, this.engine) : undefined;
    this.engine.load(pattern);
  }

  load(pattern: Pattern): void {
    this.#cycles?.forget();
    if (this.#contest && firstEngine(this.#setup, pattern) !== this.name) this.#switch(pattern, FIRST_STINT);
    else this.engine.load(pattern);
  }

  write(rect: Rect, cells: Uint8Array): void {
    this.#cycles?.forget();
    if (this.#contest && this.name === "tiled" && !isInTiledRange(rect))
      this.#switch(this.engine.snapshot(), FIRST_STINT);
    this.engine.write(rect, cells);
  }

  advance(generation: bigint, limit: bigint, deadline: number): bigint {
    if (this.name === "hashlife" && isRandom(this.#setup.rule)) {
      if (!this.#contest) throw new CellwrightError(objection("hashlife", this.#setup) as string);
      this.#switch(this.engine.snapshot(), Infinity);
      this.#contest = false;
    }
    if (this.#cycles) return this.#cycles.advance(generation, limit, deadline);
    if (!this.#contest) return this.engine.advance(generation, limit, deadline);

    const [stint, start] = [this.#stint, performance.now()];
    const done = this.engine.advance(
      generation,
      limit,
      Math.min(deadline, start + Math.max(1, stint.budget - stint.milliseconds)),
    );
    stint.milliseconds += performance.now() - start;
    stint.generations += Number(done);
    if (stint.milliseconds >= stint.budget && done < limit) this.#review(Number(limit - done));
    return done;
  }

  #review(generationsLeft: number): void {
    const { budget, milliseconds, generations } = this.#stint;
    const rate = generations / milliseconds;
    if (this.name === "tiled") this.#tiledRate = rate;
    const tiledTime = generationsLeft / this.#tiledRate;
    const losing =
      this.engine instanceof TileMap
        ? tiledTime > Math.max(WORTH_A_TRIAL + WORTH_A_TILE * this.engine.tileCount, 8 * budget) &&
          !isRandom(this.#setup.rule)
        : rate < this.#tiledRate;
    const pattern = losing ? this.engine.snapshot() : undefined;
    // After a lost trial, tiles run for long enough that the next one costs little.
    if (pattern && this.name === "tiled") this.#switch(pattern, TRIAL_SHARE * tiledTime);
    else if (pattern && suitsTiles(pattern)) this.#switch(pattern, 4 * milliseconds);
    else this.#stint = { budget: this.name === "tiled" ? budget : 2 * budget, milliseconds: 0, generations: 0 };
  }

  #switch(pattern: Pattern, budget: number): void {
    const name = this.name === "tiled" ? "hashlife" : "tiled";
    const start = performance.now();
    const engine = this.#resting ?? createEngine(name, this.#setup);
    this.compilingMilliseconds += performance.now() - start;
    engine.load(pattern);
    [this.name, this.engine, this.#resting] = [name, engine, this.engine];
    this.#stint = { budget, milliseconds: 0, generations: 0 };
  }
}
