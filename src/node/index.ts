/** The library as Node sees it: the same surface, with threads, checkpoints and queues. */

import "./host.ts";
import "./lab-host.ts";

export * from "../index.ts";
