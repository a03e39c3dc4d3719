/** The world that a script declares for itself, which need not be the one that it runs in. */

import type { Scene } from "../../src/core/scene.ts";
import { isBounded, type Topology } from "../../src/core/topology.ts";
import type { Script } from "../../src/script/types.ts";
import { generationOf } from "./timeline.ts";

/** Read from the text, because making the start is too slow to do for every edit. */
export function declaresStart({ text }: Script): boolean {
  return /^[ \t]*(function\s+)?WORLD_START\b/m.test(text);
}

export function declaresOtherShape({ size, edges }: Script, topology: Topology): boolean {
  if (edges && edges !== topology.edges) return true;
  return edges !== "infinite" && !!size && (size.width !== topology.width || size.height !== topology.height);
}

export function declareAlike(one: Script, other: Script): boolean {
  const declared = (script: Script): string => JSON.stringify([script.size, script.edges, declaresStart(script)]);
  return declared(one) === declared(other);
}

/** Whether a saved start is not worth keeping over the script's: it is the same, or was taken in mid-run. */
export function yieldsToScript(start: Scene, script: Script): boolean {
  if (!declaresStart(script)) return false;
  if (generationOf(start) > 0n) return true;
  if (!start.topology || !isBounded(start.topology)) return false;
  const rect = { x: 0, y: 0, width: start.topology.width, height: start.topology.height };
  const [saved, made] = [start.pattern?.read(rect), script.start(rect)?.read(rect)];
  return !!saved && !!made && saved.every((state, i) => state === made[i]);
}
