import { CellwrightError, type Warn } from "../core/errors.ts";
import { copyCells, type Size } from "../core/geometry.ts";
import type { Pattern } from "../core/pattern.ts";
import type { Input, Params, Replay } from "../core/scene.ts";
import { checkFits } from "../core/topology.ts";
import { Board } from "./board.ts";
import type { GridProgram } from "./grid-program.ts";
import { checkParams } from "./parameters.ts";
import type { GridScript } from "./types.ts";

/** A GRID script going forwards from its start. An error undoes the step or input that failed, and ends the run. */
export class Run {
  readonly board: Board;
  generation: number;
  params: Params;
  /** The cells just before the first step, once that is taken. */
  initial: Uint8Array | undefined;
  failed = false;
  readonly #script: GridScript;
  readonly #program: GridProgram;
  readonly #from: number;

  constructor(script: GridScript, size: Size, start: Pattern | undefined, from: number, warn?: Warn) {
    const { width, height } = size;
    this.board = new Board(size);
    const pattern = start ?? script.start(size);
    if (pattern) checkFits(pattern.bounds, size);
    if (pattern) this.board.current.set(pattern.read({ x: 0, y: 0, width, height }));
    this.generation = from;
    this.params = script.params;
    this.#from = from;
    this.#script = script;
    this.#program = script.launch(this.board, warn);
  }

  /** Runs a replay again up to `generation`, with the inputs made there. Undefined if `deadline` comes first. */
  static replay(script: GridScript, size: Size, replay: Replay, generation: number, deadline: number): Run | undefined {
    const run = new Run(script, size, replay.start, replay.from);
    const reach = (goal: number): boolean => {
      run.advance(goal, deadline);
      return run.finished || run.generation >= goal;
    };
    for (const input of replay.inputs) {
      if (input.generation > generation) break;
      if (!reach(input.generation) || performance.now() > deadline) return undefined;
      run.apply(input);
    }
    return reach(generation) ? run : undefined;
  }

  get finished(): boolean {
    return this.board.shown.ending !== undefined;
  }

  /** Where what the script prints from now on goes. */
  set warn(warn: Warn | undefined) {
    this.#program.warn = warn;
  }

  /** Steps until the generation is `goal`, the script finishes or, after one step at least, `deadline` has passed. */
  advance(goal: number, deadline: number): void {
    const goesOn = (): boolean => this.generation < goal && !this.finished;
    if (!goesOn()) return;
    if (this.generation === this.#from) this.initial = this.board.current.slice();
    this.#attempt(() => {
      this.#program.call("step", this.#script.tick ?? 0);
      this.generation++;
      return goesOn() && (deadline === Infinity || performance.now() < deadline);
    });
  }

  /** Whether the script would notice the input. */
  accepts(input: Input): boolean {
    const { width, height, shown } = this.board;
    if (input.kind === "key") return !this.finished && shown.keys.some(({ key }) => key === input.key);
    if (input.kind !== "click") return true;
    const inside = (value: number, side: number): boolean => Number.isInteger(value) && value >= 0 && value < side;
    return !this.finished && shown.clickable && inside(input.x, width) && inside(input.y, height);
  }

  apply(input: Input): void {
    if (!this.accepts(input)) return;
    const program = this.#program;
    if (input.kind === "write") this.#write(input);
    else if (input.kind === "param") {
      const params = checkParams(this.#script.parameters, { ...this.params, [input.name]: input.value });
      this.#attempt(() => void program.setParam(input.name, params[input.name]));
      this.params = params;
    } else if (input.kind === "key") this.#attempt(() => void program.call("press", input.key));
    else this.#attempt(() => void program.call("click", input.x, this.board.height - 1 - input.y));
  }

  #write({ x, y, width, cells }: Input & { kind: "write" }): void {
    const { board } = this;
    if (board.shown.locked) throw new CellwrightError("the script has made its cells read-only");
    const rect = { x, y, width, height: Math.floor(cells.length / width) };
    copyCells(Uint8Array.from(cells), rect, board.current, { x: 0, y: 0, width: board.width, height: board.height });
  }

  /** Does `work` until it no longer returns true. If it fails, the board is as after its last success. */
  #attempt(work: () => boolean | undefined): void {
    const { lua, allowance } = this.#program;
    this.board.mark();
    try {
      lua.repeat(allowance, () => {
        const again = work();
        this.board.mark();
        return again === true;
      });
    } catch (error) {
      this.failed = true;
      this.board.undo();
      throw error;
    }
  }
}
