/**
 * Gosper's HashLife. Nothing travels faster than a cell a generation, so a square of side 4n alone decides what its
 * middle square, of side 2n, holds n generations later. To find that future, take the nine overlapping squares of
 * half the size and find theirs; join those into four, and find theirs. Equal squares are one node, and a node
 * remembers its future, so whatever a pattern repeats in space or in time is computed once.
 *
 * For a shorter jump, large squares skip the first of the two halves. When memory is full, all nodes are freed that
 * neither the world nor a computation in progress can reach.
 */

import { CellwrightError } from "../../core/errors.ts";
import { MAX_TREE_LEVEL } from "../../core/limits.ts";
import type { LeafKernel } from "../../kernel/leaves.ts";
import { Leaves, MAX_RECORDS, NODE_WORDS, Nodes, RESULT, TAG } from "./store.ts";

/** Thrown to leave a jump whose time is up. */
export class Interrupted {}

/** Futures computed between looks at the clock and at the memory. */
const CHECK_INTERVAL = 64;
/** With its share of the hash table, the marks and the free list. */
const OVERHEAD_BYTES = 16;

export class Futures {
  readonly nodes = new Nodes();
  readonly leaves: Leaves;
  readonly leafLevel: number;
  /** Counts collections, after which any square that was not kept has a new meaning. */
  collections = 0;
  /** Whether the last jump had to forget futures, so that resuming it might never end. */
  forgot = false;
  readonly #leafBytes: number;
  readonly #memory: number;
  /** The squares that computations in progress still need. */
  readonly #kept = new Int32Array(16 * (MAX_TREE_LEVEL + 8));
  #keptCount = 0;
  #exponent = 0;
  #phase = 0;
  #deadline = 0;
  #untilCheck = CHECK_INTERVAL;

  constructor(kernel: LeafKernel, memory: number) {
    this.leaves = new Leaves(kernel);
    this.leafLevel = kernel.level;
    this.#leafBytes = 4 * kernel.words + OVERHEAD_BYTES;
    this.#memory = memory;
  }

  /** The middle of `root`, 2^exponent generations later. `world` survives any collection. */
  jump(root: number, level: number, exponent: number, phase: number, deadline: number, world: number): number {
    [this.#exponent, this.#phase, this.#deadline, this.forgot] = [exponent, phase, deadline, false];
    this.#kept[0] = world;
    this.#keptCount = 1;
    return this.#future(root, level);
  }

  /** The middle of four squares of one level. */
  middle(nw: number, ne: number, sw: number, se: number): number {
    if ((nw | ne | sw | se) < 0) return this.leaves.step(nw, ne, sw, se, 0, 0);
    const { words } = this.nodes;
    return this.nodes.join(
      words[nw * NODE_WORDS + 3],
      words[ne * NODE_WORDS + 2],
      words[sw * NODE_WORDS + 1],
      words[se * NODE_WORDS],
    );
  }

  #tagAt(level: number): number {
    return 2 + 2 * Math.min(this.#exponent, level - 2) + this.#phase;
  }

  #future(node: number, level: number): number {
    const { words } = this.nodes;
    return node === 0 || words[node * NODE_WORDS + TAG] === this.#tagAt(level)
      ? words[node * NODE_WORDS + RESULT]
      : this.#compute(node, level);
  }

  #keep(square: number): number {
    this.#kept[this.#keptCount++] = square;
    return square;
  }

  #futureOf(nw: number, ne: number, sw: number, se: number, level: number): number {
    return this.#keep(this.#future(this.nodes.join(nw, ne, sw, se), level));
  }

  #compute(node: number, level: number): number {
    const keptBefore = this.#keptCount;
    this.#keep(node);
    if (--this.#untilCheck === 0) this.#check();
    const { words } = this.nodes;
    const at = node * NODE_WORDS;
    const nw = words[at];
    const ne = words[at + 1];
    const sw = words[at + 2];
    const se = words[at + 3];
    const result =
      level === this.leafLevel + 1
        ? this.leaves.step(nw, ne, sw, se, 1 << Math.min(this.#exponent, level - 2), this.#phase)
        : this.#combine(nw, ne, sw, se, level - 1);
    this.nodes.words[at + RESULT] = result;
    this.nodes.words[at + TAG] = this.#tagAt(level);
    this.#keptCount = keptBefore;
    return result;
  }

  /** The future of four quadrants of `level`. Quadrants never change, so `q` stays right even if the nodes move. */
  #combine(nw: number, ne: number, sw: number, se: number, level: number): number {
    const q = this.nodes.words;
    const a = nw * NODE_WORDS;
    const b = ne * NODE_WORDS;
    const c = sw * NODE_WORDS;
    const d = se * NODE_WORDS;
    const northWest = this.#keep(this.#future(nw, level));
    const north = this.#futureOf(q[a + 1], q[b], q[a + 3], q[b + 2], level);
    const northEast = this.#keep(this.#future(ne, level));
    const west = this.#futureOf(q[a + 2], q[a + 3], q[c], q[c + 1], level);
    const centre = this.#futureOf(q[a + 3], q[b + 2], q[c + 1], q[d], level);
    const east = this.#futureOf(q[b + 2], q[b + 3], q[d], q[d + 1], level);
    const southWest = this.#keep(this.#future(sw, level));
    const south = this.#futureOf(q[c + 1], q[d], q[c + 3], q[d + 2], level);
    const southEast = this.#keep(this.#future(se, level));
    if (this.#exponent < level - 1) {
      return this.nodes.join(
        this.middle(northWest, north, west, centre),
        this.middle(north, northEast, centre, east),
        this.middle(west, centre, southWest, south),
        this.middle(centre, east, south, southEast),
      );
    }
    return this.nodes.join(
      this.#futureOf(northWest, north, west, centre, level),
      this.#futureOf(north, northEast, centre, east, level),
      this.#futureOf(west, centre, southWest, south, level),
      this.#futureOf(centre, east, south, southEast, level),
    );
  }

  /** The share of the memory limit that is in use. */
  #fullness(): number {
    const [nodes, leaves] = [this.nodes.count, this.leaves.count * this.#leafBytes];
    return Math.max(
      (nodes * (4 * NODE_WORDS + OVERHEAD_BYTES) + leaves) / this.#memory,
      nodes / MAX_RECORDS,
      leaves / 2 ** 31,
    );
  }

  #check(): void {
    this.#untilCheck = CHECK_INTERVAL;
    if (this.#fullness() > 1) {
      this.#collect(true);
      if (this.#fullness() > 0.7) this.#collect(false);
      if (this.#fullness() > 0.9)
        throw new CellwrightError(
          `the pattern does not fit in HashLife's ${Math.ceil(this.#memory / 2 ** 20)} MB; allow it more memory`,
        );
    }
    if (this.#deadline !== Infinity && performance.now() > this.#deadline) throw new Interrupted();
  }

  #collect(keepFutures: boolean): void {
    const { words } = this.nodes;
    const [nodeMarks, leafMarks] = [this.nodes.newMarks(), this.leaves.newMarks()];
    const mark = (square: number): void => {
      if (square <= 0) leafMarks[-square] = 1;
      if (square <= 0 || nodeMarks[square]) return;
      nodeMarks[square] = 1;
      const at = square * NODE_WORDS;
      for (let i = 0; i < 4; i++) mark(words[at + i]);
      if (!keepFutures) words[at + TAG] = 0;
      if (words[at + TAG] !== 0) mark(words[at + RESULT]);
    };
    for (let i = 0; i < this.#keptCount; i++) mark(this.#kept[i]);
    this.nodes.sweep(nodeMarks);
    this.leaves.sweep(leafMarks);
    this.collections++;
    this.forgot = true;
  }
}
