import { allocateMemory, roundUp } from "../../kernel/wasm.ts";

/** Hands out the addresses of a memory that does not exist yet, each on a cache line of its own. */
export class MemoryPlan {
  bytes = 0;
  readonly #tables: { address: number; words: readonly number[] }[] = [];

  reserve(bytes: number): number {
    const address = this.bytes;
    this.bytes += roundUp(bytes, 64);
    return address;
  }

  store(words: readonly number[]): number {
    const address = this.reserve(4 * words.length);
    this.#tables.push({ address, words });
    return address;
  }

  allocate(shared: boolean): WebAssembly.Memory {
    const memory = allocateMemory(this.bytes, shared);
    for (const { address, words } of this.#tables) new Int32Array(memory.buffer, address).set(words);
    return memory;
  }
}
