/** The library as Node sees it: the same surface, with threads. */

import "./host.ts";

export * from "../index.ts";
