/**
 * A world's past. Runs are deterministic, so any generation can be reached by running on from an earlier
 * snapshot, as long as no edit lies between. So there is a snapshot of the start, one after each edit, and a few
 * recent ones to make the way short.
 */

import type { Scene } from "../../src/core/scene.ts";
import { INFINITE, isBounded } from "../../src/core/topology.ts";

const MAX_UNDO_STEPS = 200;
/** Fewer steps are kept of worlds so large that they would hold more cells than this. */
const MAX_UNDO_CELLS = 2 ** 28;
/** A guess, since a snapshot of the plane may be a small tree of any size. */
const MOST_CELLS_ON_THE_PLANE = 2 ** 25;
const RECENT_SNAPSHOTS = 4;

interface Moment {
  readonly scene: Scene;
  readonly edits: readonly Scene[];
}

export function generationOf(scene: Scene): bigint {
  return scene.generation ?? 0n;
}

export class Timeline {
  /** The start, and the world after each later edit. */
  #edits: readonly Scene[];
  #recent: readonly Scene[] = [];
  #undo: Moment[] = [];
  #redo: Moment[] = [];

  constructor(start: Scene) {
    this.#edits = [start];
  }

  get start(): Scene {
    return this.#edits[0];
  }

  can(direction: "undo" | "redo"): boolean {
    return (direction === "undo" ? this.#undo : this.#redo).length > 0;
  }

  /** Makes `scene` what the next Undo leads to. */
  remember(scene: Scene): void {
    this.#undo = [...this.#undo, { scene, edits: this.#edits }].slice(-depthFor(scene));
    this.#redo = [];
  }

  /** Trades the present for the moment before or after it. */
  travel(direction: "undo" | "redo", present: Scene): Scene | undefined {
    const [from, to] = direction === "undo" ? [this.#undo, this.#redo] : [this.#redo, this.#undo];
    const moment = from.pop();
    if (!moment) return undefined;
    to.push({ scene: present, edits: this.#edits });
    this.#edits = moment.edits;
    this.#recent = [];
    return moment.scene;
  }

  /** An edit at or before the start makes a new start. */
  edited(scene: Scene): void {
    const [start, ...later] = this.#edits.filter((edit) => generationOf(edit) < generationOf(scene));
    this.#edits = start ? [start, ...[...later, scene].slice(-depthFor(scene))] : [scene];
    this.#recent = this.#recent.filter((recent) => generationOf(recent) < generationOf(scene));
  }

  passed(scene: Scene): void {
    const earlier = this.#recent.filter((recent) => generationOf(recent) < generationOf(scene));
    this.#recent = [...earlier, scene].slice(-Math.min(RECENT_SNAPSHOTS, depthFor(scene)));
  }

  /** Forgets all after `generation`, and gives the snapshot from which to run up to it. */
  rewind(generation: bigint): Scene {
    this.#edits = this.#edits.filter((edit, i) => i === 0 || generationOf(edit) <= generation);
    this.#recent = this.#recent.filter((recent) => generationOf(recent) <= generation);
    const [edit, recent] = [this.#edits[this.#edits.length - 1], this.#recent.at(-1)];
    return recent && generationOf(recent) > generationOf(edit) ? recent : edit;
  }
}

function depthFor({ topology = INFINITE, pattern }: Scene): number {
  const { width, height } = isBounded(topology) ? topology : (pattern?.bounds ?? { width: 1, height: 1 });
  const cells = Math.min(Number(width) * Number(height), isBounded(topology) ? Infinity : MOST_CELLS_ON_THE_PLANE);
  return Math.max(1, Math.min(MAX_UNDO_STEPS, Math.floor(MAX_UNDO_CELLS / cells)));
}
