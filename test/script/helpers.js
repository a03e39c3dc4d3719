import { readFileSync } from "node:fs";
import "../../src/node/host.ts";
import { World } from "../../src/engine/world.ts";
import { GridWorld } from "../../src/script/grid-world.ts";
import { loadScript } from "../../src/script/script.ts";

export const readFile = (path, encoding) => readFileSync(new URL(`../../${path}`, import.meta.url), encoding);

export const libraryScript = (path, options) =>
  loadScript(readFile(`library/${path}.lua`, "utf8"), { file: `${path}.lua`, ...options });

/** A script's world: by default of its own size, with its own start. */
export function worldOf(script, { size = script.size ?? { width: 8, height: 8 }, pattern, ...options } = {}) {
  const topology = { edges: script.edges ?? "torus", ...size };
  if (script.type === "GRID") return new GridWorld({ script, topology, pattern, ...options });
  return new World({
    rule: script.rule,
    topology,
    pattern: pattern ?? script.start(size),
    seed: script.seed,
    ...options,
  });
}

export const wholeOf = ({ topology }) => ({ x: 0, y: 0, width: topology.width, height: topology.height });

/** Each starts with its declarations on line 1, so that `body` starts on line 2. */
export const ruleScript = (body, options) =>
  loadScript(`SCRIPT_TYPE = "CA" STATES_NUM = 3 NEIGHBORS_POS = { {-1, 0}, {1, 0} }\n${body}`, {
    file: "rule.lua",
    ...options,
  });
export const gridScript = (body, options) =>
  loadScript(`SCRIPT_TYPE = "GRID" function world_step() end\n${body}`, { file: "grid.lua", ...options });

/** What a piece of Lua prints. */
export async function printed(code, options) {
  const lines = [];
  await gridScript(code, { ...options, file: undefined, warn: (line) => lines.push(line) });
  return lines.join("\n");
}
