/** The library's public surface. */

export { CellwrightError } from "./core/errors.ts";
export type { Bounds, Rect, Size } from "./core/geometry.ts";
export { Pattern } from "./core/pattern.ts";
export type { Scene } from "./core/scene.ts";
export type { Simulation } from "./core/simulation.ts";
export type { Topology } from "./core/topology.ts";
export { World, type WorldOptions } from "./engine/world.ts";
export { defineRule, type RuleDefinition, type Transition } from "./rule/define.ts";
export { moore, vonNeumann } from "./rule/neighborhood.ts";
export type { Offset, Rule } from "./rule/rule.ts";
