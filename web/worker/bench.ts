import { CellwrightError } from "../../src/core/errors.ts";
import { Pattern } from "../../src/core/pattern.ts";
import type { Scene } from "../../src/core/scene.ts";
import { World } from "../../src/engine/world.ts";
import { type OpenOptions, openScene, type Session } from "../../src/scene/open.ts";
import { GridWorld } from "../../src/script/grid-world.ts";
import { Budget } from "./budget.ts";
import { buffersOf, pack } from "./packed.ts";
import { post, toFailure } from "./port.ts";
import type { Info, Status } from "./protocol.ts";
import { Reporter } from "./reporter.ts";
import { Runner } from "./runner.ts";
import { declaresOtherShape, declaresStart } from "./script-world.ts";
import { generationOf, Timeline } from "./timeline.ts";

const CHECKPOINT_MILLISECONDS = 1000;
/** After a change, a checkpoint waits for this many times its own cost, in case more changes follow. */
const PATIENCE_AFTER_CHANGE = 8;

/** The one world of a worker, with its past, and the checkpoints that let it outlive the worker. */
export class Bench {
  session: Session;
  timeline: Timeline;
  /** Whether the start is the script's own, and so should follow changes to the script. */
  ownStart: boolean;
  /** Cells on their way to being pasted. */
  held: Pattern | undefined;
  /** During a stroke, snapshots wait for its end. */
  drawing = false;
  readonly options: OpenOptions;
  readonly runner = new Runner({
    world: () => this.world,
    beforeSlice: () => this.#settle(),
    afterSlice: () => this.#stepped(),
    onError: (error) => post({ kind: "halt", failure: toFailure(error) }),
  });
  readonly reporter = new Reporter({
    world: () => this.world,
    held: () => this.held,
    status: () => this.status,
    flatOut: () => this.runner.flatOut,
  });
  readonly #checkpoints = new Budget(0.01, CHECKPOINT_MILLISECONDS);
  #checkpointTimer: ReturnType<typeof setTimeout> | undefined;
  #snapshot: Scene | undefined;
  #startSent: Scene | undefined;
  #unsettled = false;

  constructor(session: Session, options: OpenOptions, ownStart: boolean, start?: Scene) {
    this.session = session;
    this.options = options;
    this.ownStart = ownStart;
    this.timeline = new Timeline(start ?? this.scene);
    this.timeline.edited(this.scene);
  }

  get world(): World | GridWorld {
    return this.session.world;
  }

  /** The world as it is now. */
  get scene(): Scene {
    this.#snapshot ??= this.session.toScene();
    return this.#snapshot;
  }

  get info(): Info {
    const { source, script, rule, stateNames, palette, params } = this.session;
    const grid = script?.type === "GRID" ? script : undefined;
    return {
      source,
      title: script?.title,
      description: script?.description,
      states: (rule ?? script)?.states ?? 2,
      stateNames,
      palette,
      hexagonal: rule?.lattice === "hexagonal",
      topology: this.world.topology,
      seed: this.world instanceof World ? this.world.seed : this.world.script.seed,
      parameters: script?.parameters ?? [],
      params,
      grid: grid && { tick: grid.tick, waits: grid.waits, alternative: grid.alternative },
    };
  }

  get differsFromScript(): boolean {
    const { script } = this.session;
    if (!script) return false;
    return declaresOtherShape(script, this.world.topology) || (!this.ownStart && declaresStart(script));
  }

  /** Does something that Undo takes back. If it throws, there is nothing to undo. */
  async undoably(change: () => unknown): Promise<void> {
    this.#settle();
    const before = this.scene;
    await change();
    this.timeline.remember(before);
    this.changed();
  }

  /** Says that the user has changed the course of the run, so that it cannot be repeated from earlier snapshots. */
  edited(): void {
    this.#snapshot = undefined;
    this.#unsettled = true;
  }

  /** Shows a change, and then keeps it safe. */
  changed(): void {
    this.#snapshot = undefined;
    this.reporter.changed();
    post({ kind: "changed" });
    clearTimeout(this.#checkpointTimer);
    this.#checkpointTimer = setTimeout(() => this.checkpoint(), PATIENCE_AFTER_CHANGE * this.#checkpoints.cost);
  }

  /** Brings back a snapshot's cells and generation, under the present rule where that is possible. */
  async restore(scene: Scene): Promise<void> {
    this.runner.pause();
    const { world, session } = this;
    const sameShape = JSON.stringify(scene.topology) === JSON.stringify(world.topology);
    if (world instanceof World && sameShape) world.load(scene.pattern ?? Pattern.empty, generationOf(scene));
    else if (scene.replay && scene.rule?.text === session.source.text) await this.reopen(scene);
    else await this.reopen({ ...scene, rule: session.source, params: session.params, replay: undefined });
    this.#snapshot = undefined;
  }

  async reopen(scene: Scene): Promise<void> {
    const { comments, palette } = this.scene;
    const own = palette?.map((color, state) => (color === this.session.script?.colors[state] ? undefined : color));
    const session = await openScene({ ...scene, comments, palette: own }, this.options);
    this.session.close();
    this.session = session;
    this.#snapshot = undefined;
    post({ kind: "info", info: this.info });
  }

  async goTo(generation: bigint): Promise<void> {
    this.runner.pause();
    this.#settle();
    const start = generationOf(this.timeline.start);
    if (generation < start) throw new CellwrightError(`this world's past reaches back to generation ${start}`);
    if (generation < this.world.generation) {
      const snapshot = this.timeline.rewind(generation);
      if (this.world instanceof GridWorld && generation > start) {
        this.world.rewind(generation);
        post({ kind: "info", info: this.info });
      } else await this.restore(snapshot);
    }
    this.runner.advance(generation - this.world.generation);
  }

  checkpoint(): void {
    clearTimeout(this.#checkpointTimer);
    if (this.drawing) return;
    this.#checkpoints.spend(() => {
      this.#settle();
      this.timeline.passed(this.scene);
      const { start } = this.timeline;
      const isStart = generationOf(start) === this.world.generation;
      const checkpoint = {
        scene: pack(this.scene),
        start: isStart || start === this.#startSent ? undefined : pack(start),
      };
      if (!isStart) this.#startSent = start;
      post({ kind: "checkpoint", checkpoint }, buffersOf(checkpoint.scene, checkpoint.start));
    });
  }

  #settle(): void {
    if (!this.#unsettled || this.drawing) return;
    this.#unsettled = false;
    this.timeline.edited(this.scene);
  }

  #stepped(): void {
    this.#snapshot = undefined;
    if (!this.runner.busy) {
      this.changed();
      return;
    }
    this.reporter.stepped();
    if (this.#checkpoints.wait === 0) this.checkpoint();
  }

  get status(): Status {
    const { world, timeline } = this;
    const { running, target, rate } = this.runner;
    return {
      generation: world.generation,
      start: world.generation < generationOf(timeline.start) ? world.generation : generationOf(timeline.start),
      running,
      target,
      rate,
      finished: world.finished,
      engine: world.engine,
      differsFromScript: this.differsFromScript,
      canUndo: timeline.can("undo"),
      canRedo: timeline.can("redo"),
      display: world instanceof GridWorld ? world.display : undefined,
    };
  }
}
