/** Turns mouse, touch, wheel and keys on the canvas into gestures of the tools, and into moves of the view. */

import { press } from "../state/game.ts";
import { ARROWS } from "../state/input.ts";
import { held } from "../state/selection.ts";
import { beginGesture, cursor, type Gesture, moveCursor, type Pen, sketch, tool } from "../state/tools.ts";
import { camera, middle, moveView } from "../state/view.ts";
import { isGame } from "../state/world.ts";
import type { Point } from "../worker/protocol.ts";
import { contains } from "../worker/shapes.ts";

/** A finger that has moved less than this may yet become half of a pinch. */
const TOUCH_SLOP = 8;
const SWIPE_PIXELS = 24;
const WHEEL_PIXELS_TO_DOUBLE = 240;
const PINCH_PIXELS_TO_DOUBLE = 70;
const PIXELS_A_LINE = 32;

export class Pointers {
  readonly #canvas: HTMLCanvasElement;
  readonly #down = new Map<number, Point>();
  #gesture: Gesture | undefined;
  #panning = false;
  /** Where a finger came down whose gesture has not begun. */
  #waiting: Point | undefined;
  #swipe: { from: Point; key?: string } | undefined;

  constructor(canvas: HTMLCanvasElement) {
    this.#canvas = canvas;
    canvas.onpointerdown = (event) => this.#press(event);
    canvas.onpointermove = (event) => this.#move(event);
    canvas.onpointerup = (event) => this.#lift(event);
    canvas.onpointercancel = (event) => this.#lift(event);
    canvas.onpointerleave = () => moveCursor(undefined);
    canvas.oncontextmenu = (event) => event.preventDefault();
    canvas.onkeydown = (event) => this.#key(event);
    canvas.addEventListener("wheel", (event) => this.#wheel(event), { passive: false });
  }

  #pixel({ clientX, clientY }: MouseEvent): Point {
    const { left, top } = this.#canvas.getBoundingClientRect();
    return { x: clientX - left, y: clientY - top };
  }

  #begin(pixel: Point, pen: Pen): void {
    const cell = camera.value.cellAt(pixel);
    moveCursor(cell);
    this.#gesture = beginGesture(cell, pen);
    this.#waiting = undefined;
  }

  #finish(how: "end" | "cancel"): void {
    this.#gesture?.[how]?.();
    this.#gesture = undefined;
    this.#waiting = undefined;
  }

  #press(event: PointerEvent): void {
    const pixel = this.#pixel(event);
    if (!tool.value) {
      this.#swipe = { from: pixel };
      return;
    }
    this.#canvas.setPointerCapture(event.pointerId);
    this.#down.set(event.pointerId, pixel);
    this.#finish("cancel");
    this.#panning =
      this.#down.size > 1 || event.button === 1 || event.shiftKey || (tool.value === "pan" && !held.value);
    if (this.#panning) event.preventDefault();
    else if (event.pointerType === "touch") this.#waiting = pixel;
    else this.#begin(pixel, event.button === 2 ? 1 : 0);
  }

  #move(event: PointerEvent): void {
    const [pixel, last] = [this.#pixel(event), this.#down.get(event.pointerId)];
    if (event.buttons !== 0 && !tool.value) this.#steer(pixel);
    if (last) this.#down.set(event.pointerId, pixel);
    if (last && this.#panning) {
      const other = [...this.#down].find(([id]) => id !== event.pointerId)?.[1];
      if (!other) moveView(last, pixel);
      else moveView(between(last, other), between(pixel, other), distance(pixel, other) / distance(last, other));
      return;
    }
    if (this.#waiting && distance(pixel, this.#waiting) > TOUCH_SLOP) this.#begin(this.#waiting, 0);
    for (const part of [...(event.getCoalescedEvents?.() ?? []), event])
      this.#gesture?.move?.(camera.value.cellAt(this.#pixel(part)));
    moveCursor(camera.value.cellAt(pixel));
  }

  /** In a game, a swipe is an arrow key, once for each turn that it takes. */
  #steer(pixel: Point): void {
    if (!this.#swipe || distance(pixel, this.#swipe.from) < SWIPE_PIXELS) return;
    const [dx, dy] = [pixel.x - this.#swipe.from.x, pixel.y - this.#swipe.from.y];
    const key = Math.abs(dx) > Math.abs(dy) ? (dx > 0 ? "right" : "left") : dy > 0 ? "down" : "up";
    if (key !== this.#swipe.key) press(key);
    this.#swipe = { from: pixel, key };
  }

  #lift(event: PointerEvent): void {
    this.#swipe = undefined;
    if (!this.#down.delete(event.pointerId)) return;
    if (this.#waiting && event.type === "pointerup") this.#begin(this.#waiting, 0);
    this.#finish(event.type === "pointerup" ? "end" : "cancel");
  }

  #wheel(event: WheelEvent): void {
    event.preventDefault();
    if (isGame.value) return;
    const pixel = this.#pixel(event);
    const unit = event.deltaMode === WheelEvent.DOM_DELTA_PIXEL ? 1 : PIXELS_A_LINE;
    // A trackpad's pinch arrives as a wheel with Ctrl held.
    const doublings = (-event.deltaY * unit) / (event.ctrlKey ? PINCH_PIXELS_TO_DOUBLE : WHEEL_PIXELS_TO_DOUBLE);
    moveView(pixel, { ...pixel, x: pixel.x - event.deltaX * unit }, 2 ** Math.max(-1, Math.min(1, doublings)));
    moveCursor(camera.value.cellAt(pixel));
  }

  /** Shift and an arrow move the cursor. Enter uses the tool there; for a shape, at its first and last cell. */
  #key(event: KeyboardEvent): void {
    if (isGame.value) return;
    const cell = cursor.value ?? camera.value.cellAt(middle());
    if (event.shiftKey && event.key in ARROWS) {
      const next = { x: cell.x + ARROWS[event.key][0], y: cell.y + ARROWS[event.key][1] };
      if (!contains(camera.value.visible, next)) moveView(camera.value.toScreen(next.x, next.y), middle());
      moveCursor(next);
      this.#gesture?.move?.(next);
    } else if (event.key === "Enter") {
      const begins = !this.#gesture;
      moveCursor(cell);
      this.#gesture ??= beginGesture(cell, event.shiftKey ? 1 : 0);
      if (!begins || !(sketch.value || (tool.value === "select" && this.#gesture.move))) this.#finish("end");
    } else {
      if (event.key === "Escape") this.#finish("cancel");
      return;
    }
    event.preventDefault();
  }
}

function between(a: Point, b: Point): Point {
  return { x: (a.x + b.x) / 2, y: (a.y + b.y) / 2 };
}

function distance(a: Point, b: Point): number {
  return Math.max(1, Math.hypot(a.x - b.x, a.y - b.y));
}
