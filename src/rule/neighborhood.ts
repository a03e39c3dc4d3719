import { checkInteger } from "../core/errors.ts";
import type { Offset, Rule } from "./rule.ts";

/** The offsets within `radius` each way that `includes` accepts, row by row from the top, without (0, 0). */
export function neighborhood(radius: number, includes: (dx: number, dy: number) => boolean): Offset[] {
  checkInteger("a neighbourhood's radius", radius, 1, 500);
  const offsets: Offset[] = [];
  for (let dy = -radius; dy <= radius; dy++) {
    for (let dx = -radius; dx <= radius; dx++) if ((dx !== 0 || dy !== 0) && includes(dx, dy)) offsets.push([dx, dy]);
  }
  return offsets;
}

/** The square around a cell, row by row from the top left. */
export function moore(radius = 1): Offset[] {
  return neighborhood(radius, () => true);
}

/** The diamond around a cell, row by row from the top. */
export function vonNeumann(radius = 1): Offset[] {
  return neighborhood(radius, (dx, dy) => Math.abs(dx) + Math.abs(dy) <= radius);
}

/** How far the neighbours lie along each axis. */
export function reachOf(neighbors: readonly Offset[]): { x: number; y: number } {
  const reach = { x: 0, y: 0 };
  for (const [dx, dy] of neighbors) {
    reach.x = Math.max(reach.x, Math.abs(dx));
    reach.y = Math.max(reach.y, Math.abs(dy));
  }
  return reach;
}

export function hasRadiusOne({ neighbors }: Rule): boolean {
  const { x, y } = reachOf(neighbors);
  return x <= 1 && y <= 1;
}
