/** The library's public surface. docs/library.md describes it, and test/package pins its declarations. */

export { type Census, type CensusOptions, census } from "./analysis/census.ts";
export { type IdentifyOptions, type Identity, identify } from "./analysis/identify.ts";
export type { LabOptions } from "./analysis/plan.ts";
export { type SweepOptions, type SweepRow, sweep, sweepCsv } from "./analysis/sweep.ts";
export { CellwrightError } from "./core/errors.ts";
export type { Bounds, Rect, Size } from "./core/geometry.ts";
export { Pattern } from "./core/pattern.ts";
export type { Params, RuleSource, Scene } from "./core/scene.ts";
export type { Simulation } from "./core/simulation.ts";
export type { Topology } from "./core/topology.ts";
export { World, type WorldOptions } from "./engine/world.ts";
export { decodeLink, encodeLink } from "./format/link.ts";
export { readScene } from "./format/read.ts";
export { type WriteFormat, writeScene } from "./format/write.ts";
export { defineRule, type RuleDefinition, type Transition } from "./rule/define.ts";
export { exportRuleFile } from "./rule/export.ts";
export { moore, vonNeumann } from "./rule/neighborhood.ts";
export { parseRule } from "./rule/parse.ts";
export type { Offset, Rule } from "./rule/rule.ts";
export { parseRuleFile } from "./rule/rule-file.ts";
export { LIBRARY, libraryScene } from "./scene/library.ts";
export { type OpenOptions, openScene, type Session } from "./scene/open.ts";
export { GridWorld } from "./script/grid-world.ts";
export { loadScript } from "./script/script.ts";
export type { Display, GridScript, RuleScript, Script } from "./script/types.ts";
