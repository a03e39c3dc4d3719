/** Importing this file gives the portable code what Node adds: threads, a watchdog and eager optimisation. */

import { availableParallelism } from "node:os";
import { setFlagsFromString } from "node:v8";
import { createContext, Script } from "node:vm";
import { Worker } from "node:worker_threads";
import { type Spawn, startCrew } from "../core/crew.ts";
import { host } from "../core/host.ts";

let sandbox: { work?: () => unknown } | undefined;
const callWork = new Script("work()");

const spawn: Spawn = (program, workerData) => {
  const text = `import("node:worker_threads").then(({ workerData }) => (${program})(workerData))`;
  new Worker(text, { eval: true, execArgv: [], workerData }).on("error", () => {}).unref();
};

host.cores = availableParallelism();
host.startCrew = (job) => startCrew(spawn, job);

// V8 has no other way to skip its baseline compiler for one module.
host.optimized = (work) => {
  setFlagsFromString("--no-liftoff --no-wasm-lazy-compilation");
  try {
    return work();
  } finally {
    setFlagsFromString("--liftoff --wasm-lazy-compilation");
  }
};

host.watchdog = <T>(milliseconds: number, work: () => T, onTimeout: () => never): T => {
  sandbox ??= createContext({});
  sandbox.work = work;
  try {
    return callWork.runInContext(sandbox, { timeout: Math.ceil(milliseconds) });
  } catch (error) {
    if ((error as NodeJS.ErrnoException | undefined)?.code === "ERR_SCRIPT_EXECUTION_TIMEOUT") onTimeout();
    throw error;
  } finally {
    sandbox.work = undefined;
  }
};
