/**
 * HashLife's squares, each stored once. A square is a number: 0 if it is empty, whatever its size; positive for a
 * node of four squares; negative for a leaf. Both live in typed arrays, and are found again by open addressing.
 */

import type { LeafKernel } from "../../kernel/leaves.ts";
import { growMemory } from "../../kernel/wasm.ts";

/** A node's words: its quadrants, the square in its middle some time later, and a tag that says which time. */
export const [NODE_WORDS, RESULT, TAG] = [6, 4, 5];

/** A slot holds a record's number in its low bits, and above them some bits of its hash, which save most comparisons. */
const NUMBER_BITS = 26;
const NUMBER_MASK = 2 ** NUMBER_BITS - 1;
export const MAX_RECORDS = NUMBER_MASK - 2 ** 16;

function finish(sum: number): number {
  const mixed = Math.imul(sum ^ (sum >>> 15), 0x2c1b3c6d);
  return mixed ^ (mixed >>> 13);
}

function hashQuad(nw: number, ne: number, sw: number, se: number): number {
  return finish(
    (Math.imul(nw, 0x9e3779b1) + Math.imul(ne, 0x85ebca77) + Math.imul(sw, 0xc2b2ae3d) + Math.imul(se, 0x27d4eb2f)) | 0,
  );
}

/** Records of equal size, numbered from 1. */
abstract class Table {
  /** Records in use. */
  count = 0;
  protected slots = new Int32Array(1 << 12);
  protected end = 1;
  protected capacity = 0;
  #free = new Int32Array(0);
  #freeCount = 0;

  protected abstract hashOf(record: number): number;
  protected abstract grow(capacity: number): void;

  newMarks(): Uint8Array {
    return new Uint8Array(this.end);
  }

  /** Frees the records that are not marked. */
  sweep(marks: Uint8Array): void {
    this.#free = new Int32Array(marks.length);
    this.#freeCount = 0;
    for (let record = marks.length - 1; record > 0; record--)
      if (!marks[record]) this.#free[this.#freeCount++] = record;
    this.count = marks.length - 1 - this.#freeCount;
    this.slots.fill(0);
    for (let record = 1; record < marks.length; record++) if (marks[record]) this.#index(record);
  }

  /** Takes a free record and enters it at the empty slot where its search ended. Fill it in, then call `added`. */
  protected claim(slot: number, hash: number): number {
    const record = this.#freeCount > 0 ? this.#free[--this.#freeCount] : this.end++;
    if (record >= this.capacity) {
      this.capacity = Math.min(NUMBER_MASK, Math.max(1024, record < 2 ** 23 ? 8 * record : 2 * record));
      this.grow(this.capacity);
    }
    this.slots[slot] = (hash & ~NUMBER_MASK) | record;
    return record;
  }

  protected added(): void {
    if (++this.count * 8 <= this.slots.length * 5) return;
    // Records are taken from the free list first, so at a new peak all of them are in use.
    this.slots = new Int32Array(this.slots.length * (this.count < 2 ** 21 ? 4 : 2));
    for (let record = 1; record < this.end; record++) this.#index(record);
  }

  #index(record: number): void {
    const [slots, hash] = [this.slots, this.hashOf(record)];
    let slot = hash & (slots.length - 1);
    while (slots[slot] !== 0) slot = (slot + 1) & (slots.length - 1);
    slots[slot] = (hash & ~NUMBER_MASK) | record;
  }
}

export class Nodes extends Table {
  /** Replaced as it grows. Node 0 is all zeros, which makes the empty square its own quadrant. */
  words = new Int32Array(NODE_WORDS);

  join(nw: number, ne: number, sw: number, se: number): number {
    if ((nw | ne | sw | se) === 0) return 0;
    const { slots, words } = this;
    const hash = hashQuad(nw, ne, sw, se);
    const mask = slots.length - 1;
    let slot = hash & mask;
    for (let entry = slots[slot]; entry !== 0; entry = slots[slot]) {
      if ((entry ^ hash) >>> NUMBER_BITS === 0) {
        const at = (entry & NUMBER_MASK) * NODE_WORDS;
        if (words[at] === nw && words[at + 1] === ne && words[at + 2] === sw && words[at + 3] === se)
          return entry & NUMBER_MASK;
      }
      slot = (slot + 1) & mask;
    }
    return this.#add(this.claim(slot, hash), nw, ne, sw, se);
  }

  #add(node: number, nw: number, ne: number, sw: number, se: number): number {
    const [words, at] = [this.words, node * NODE_WORDS];
    words[at] = nw;
    words[at + 1] = ne;
    words[at + 2] = sw;
    words[at + 3] = se;
    words[at + TAG] = 0;
    this.added();
    return node;
  }

  protected hashOf(node: number): number {
    const [words, at] = [this.words, node * NODE_WORDS];
    return hashQuad(words[at], words[at + 1], words[at + 2], words[at + 3]);
  }

  protected grow(capacity: number): void {
    const words = new Int32Array(capacity * NODE_WORDS);
    words.set(this.words);
    this.words = words;
  }
}

/** Leaves live in the kernel's memory. After its output comes the empty leaf, and then the others. */
export class Leaves extends Table {
  readonly #kernel: LeafKernel;
  readonly #size: number;
  readonly #output: number;
  #words = new Int32Array(0);

  constructor(kernel: LeafKernel) {
    super();
    [this.#kernel, this.#size, this.#output] = [kernel, kernel.words, kernel.output >> 2];
    this.grow(1);
  }

  /** The leaf in the middle of four, some generations later. */
  step(nw: number, ne: number, sw: number, se: number, generations: number, phase: number): number {
    const [empty, bytes] = [4 * (this.#output + this.#size), 4 * this.#size];
    this.#kernel.step(
      empty - nw * bytes,
      empty - ne * bytes,
      empty - sw * bytes,
      empty - se * bytes,
      generations,
      phase,
    );
    return this.#intern();
  }

  fromCells(cells: Uint8Array): number {
    this.#kernel.pack(cells, this.#words.subarray(this.#output, this.#output + this.#size));
    return this.#intern();
  }

  toCells(leaf: number): Uint8Array {
    return this.#kernel.unpack(this.#words.subarray(this.#at(-leaf), this.#at(1 - leaf)));
  }

  #at(record: number): number {
    return this.#output + (record + 1) * this.#size;
  }

  #isOutput(record: number): boolean {
    const [words, at] = [this.#words, this.#at(record)];
    for (let i = 0; i < this.#size; i++) if (words[at + i] !== words[this.#output + i]) return false;
    return true;
  }

  #intern(): number {
    const hash = this.hashOf(-1);
    if (hash === 0 && this.#isOutput(0)) return 0;
    const { slots } = this;
    let slot = hash & (slots.length - 1);
    for (let entry = slots[slot]; entry !== 0; entry = slots[slot]) {
      if ((entry ^ hash) >>> NUMBER_BITS === 0 && this.#isOutput(entry & NUMBER_MASK)) return -(entry & NUMBER_MASK);
      slot = (slot + 1) & (slots.length - 1);
    }
    const record = this.claim(slot, hash);
    const [words, at] = [this.#words, this.#at(record)];
    for (let i = 0; i < this.#size; i++) words[at + i] = words[this.#output + i];
    this.added();
    return -record;
  }

  protected hashOf(record: number): number {
    const [words, at] = [this.#words, this.#at(record)];
    let sum = 0;
    for (let i = 0; i < this.#size; i += 2)
      sum = Math.imul(sum ^ (sum >>> 15) ^ words[at + i], 0x9e3779b1) ^ finish(words[at + i + 1]);
    return finish(sum);
  }

  protected grow(capacity: number): void {
    growMemory(this.#kernel.memory, Math.min(2 ** 31 - 1, 4 * this.#at(capacity)));
    this.#words = new Int32Array(this.#kernel.memory.buffer);
  }
}
