import { CellwrightError } from "../core/errors.ts";
import type { Pattern } from "../core/pattern.ts";
import { isBounded } from "../core/topology.ts";
import { fillsEmptySpace } from "../rule/evaluate.ts";
import type { Engine, EngineName, Setup } from "./engine.ts";
import { ReferenceEngine } from "./reference.ts";

/** Owns a world's engine. */
export class Driver {
  name: EngineName = "reference";
  engine: Engine;

  constructor(setup: Setup, _wanted: EngineName | "auto", pattern: Pattern, _states: number) {
    if (!isBounded(setup.topology) && fillsEmptySpace(setup.rule))
      throw new CellwrightError("the rule fills empty space");
    this.engine = new ReferenceEngine(setup);
    this.engine.load(pattern);
  }

  load(pattern: Pattern): void {
    this.engine.load(pattern);
  }

  makeRoom(_rect: unknown): void {}

  advance(generation: bigint, limit: bigint, deadline: number): bigint {
    return this.engine.advance(generation, limit, deadline);
  }
}
