import { createRequire } from "node:module";
import type { SingleBar } from "cli-progress";
import { grouped } from "./terminal.ts";

/** Work that ends sooner than this shows no bar, and does not load one. */
const QUIET_MILLISECONDS = 400;
const STEPS = 1_000_000n;

/** A bar with the time left, on standard error, if that is a terminal. */
export class Progress {
  readonly #total: bigint;
  readonly #unit: string;
  readonly #start = performance.now();
  #bar: SingleBar | undefined;

  constructor(total: number | bigint, unit: string) {
    this.#total = BigInt(total);
    this.#unit = unit;
  }

  update(done: number | bigint): void {
    if (!process.stderr.isTTY || this.#total === 0n || performance.now() - this.#start < QUIET_MILLISECONDS) return;
    const share = Number((BigInt(done) * STEPS) / this.#total);
    const payload = { count: `${grouped(done)} of ${grouped(this.#total)} ${this.#unit}` };
    if (this.#bar) this.#bar.update(share, payload);
    else {
      const { SingleBar, Presets }: typeof import("cli-progress") = createRequire(import.meta.url)("cli-progress");
      const format = "{bar} {percentage}%  {count}  {eta_formatted} left";
      // With `linewrap`, the bar is cut to fit, and leaves the terminal's modes alone.
      const options = { format, barsize: 20, etaBuffer: 50, clearOnComplete: true, linewrap: true };
      this.#bar = new SingleBar(options, Presets.shades_classic);
      this.#bar.start(Number(STEPS), share, payload);
    }
  }

  stop(): void {
    this.#bar?.stop();
  }
}
