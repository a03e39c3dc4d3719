/** The selection, and the cells that are held over the world while they are moved or pasted. */

import { signal } from "@preact/signals";
import type { Rect } from "../../src/core/geometry.ts";
import type { Turn } from "../../src/core/pattern.ts";
import { isBounded } from "../../src/core/topology.ts";
import type { PackedScene } from "../worker/packed.ts";
import type { Point } from "../worker/protocol.ts";
import { turnedRect } from "../worker/shapes.ts";
import { change } from "./work.ts";
import { ask, info } from "./world.ts";

export interface Held {
  readonly rect: Rect;
  /** The cell that follows the pointer, counted from the rectangle's corner. */
  readonly grip: Point;
  /** Where the cells are being moved from. */
  readonly from?: Rect;
  /** The text that they were pasted from. */
  readonly text?: string;
}

export const selection = signal<Rect | undefined>(undefined);
export const held = signal<Held | undefined>(undefined);

/** All of a finite world, or all the cells on an endless one. */
export async function everything(): Promise<Rect | undefined> {
  const { topology } = info.value;
  return isBounded(topology) ? { x: 0, y: 0, width: topology.width, height: topology.height } : ask("bounds");
}

export async function selectAll(): Promise<void> {
  selection.value = await everything();
}

export function deselect(): void {
  if (held.value) letGo();
  else selection.value = undefined;
}

export function clearSelection(): void {
  if (selection.value) change("fill", selection.value, 0);
}

export async function turn(how: Turn): Promise<void> {
  if (held.value) {
    const [{ rect, grip }, to] = [held.value, turnedRect(held.value.rect, how)];
    ask("turnHeld", rect, how);
    held.value = { ...held.value, rect: to, grip: { x: grip.x + rect.x - to.x, y: grip.y + rect.y - to.y } };
    carry({ x: rect.x + grip.x, y: rect.y + grip.y });
  } else if (selection.value) selection.value = (await change("turn", selection.value, how)) ?? selection.value;
}

export function lift(cell: Point): void {
  const rect = selection.value;
  if (!rect) return;
  ask("hold", rect);
  held.value = { rect, from: rect, grip: { x: cell.x - rect.x, y: cell.y - rect.y } };
}

export async function holdPasted(scene: PackedScene, text: string, cell: Point): Promise<void> {
  const rect = await ask("hold", scene);
  if (!rect) return;
  selection.value = undefined;
  held.value = { rect, text, grip: { x: Math.floor(rect.width / 2), y: Math.floor(rect.height / 2) } };
  carry(cell);
}

/** Brings the held cells' grip to a cell, or as near as the edges of the world allow. */
export function carry(cell: Point): void {
  if (!held.value) return;
  const [{ rect, grip }, world] = [held.value, info.value.topology];
  const inside = (start: number, length: number, side: number): number =>
    side === Infinity ? start : Math.max(0, Math.min(side - length, start));
  const x = inside(cell.x - grip.x, rect.width, world.width);
  const y = inside(cell.y - grip.y, rect.height, world.height);
  ask("moveHeld", x - rect.x, y - rect.y);
  held.value = { ...held.value, rect: { ...rect, x, y } };
}

export function drop(): void {
  if (!held.value) return;
  const { rect, from } = held.value;
  const unmoved = from?.x === rect.x && from.y === rect.y;
  if (unmoved) ask("letGo");
  else change("drop", from);
  held.value = undefined;
  selection.value = from && rect;
}

export function letGo(): void {
  held.value = undefined;
  ask("letGo");
}
