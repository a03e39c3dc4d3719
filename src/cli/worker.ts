import type { Command } from "commander";
import { host } from "../core/host.ts";
import { interruption } from "./interrupt.ts";
import { examples, integer, threads } from "./options.ts";
import { grouped, note, warn } from "./terminal.ts";

interface Flags {
  readonly queue: string;
  readonly threads?: number;
  readonly jobSeconds: number;
}

export function define(command: Command): void {
  command
    .requiredOption("--queue <url>", "the Redis to take jobs from, as redis://HOST:PORT")
    .option("--threads <n>", "how many jobs to do at once (default: one for each core)", threads)
    .option("--job-seconds <n>", "fail a job that takes longer", integer(1, 1e6), 3600)
    .action(run);
  examples(command, [
    "cellwright worker --queue redis://127.0.0.1:6379",
    "cellwright worker --queue redis://:PASSWORD@HOST:6379 --threads 4",
  ]);
}

async function run({ queue, threads = host.cores, jobSeconds }: Flags): Promise<void> {
  const { work } = await import("../node/queue-worker.ts");
  const signal = interruption();
  signal.addEventListener("abort", () => note("stopping once the jobs under way are done; Ctrl-C again stops at once"));
  const onReady = (address: string): void => note(`ready for jobs from ${address}, ${threads} at a time`);
  const done = await work({ queue, threads, jobSeconds, signal, onReady, warn });
  note(`jobs done: ${grouped(done)}`);
}
