/** Rations a recurring task by what it cost last time, so that it takes at most a given share of the time. */
export class Budget {
  readonly #share: number;
  readonly #leastGap: number;
  #next = 0;
  /** The milliseconds that the task last took. */
  cost = 0;

  constructor(share: number, leastGap = 0) {
    this.#share = share;
    this.#leastGap = leastGap;
  }

  /** The milliseconds until the task may run again. */
  get wait(): number {
    return Math.max(0, this.#next - performance.now());
  }

  spend<T>(task: () => T): T {
    const start = performance.now();
    const result = task();
    this.cost = performance.now() - start;
    this.#next = start + Math.max(this.#leastGap, this.cost / this.#share);
    return result;
  }
}
