/** Importing this file gives the portable code what Node adds: threads, a watchdog and eager optimisation. */

import { availableParallelism } from "node:os";
import { createContext, Script } from "node:vm";
import { host } from "../core/host.ts";

let sandbox: { work?: () => unknown } | undefined;
const callWork = new Script("work()");

host.cores = availableParallelism();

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
