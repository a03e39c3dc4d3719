/** Keeps a canvas showing the world, with what the tools put over it. */

import { computed, effect } from "@preact/signals";
import { intersect, type Rect } from "../../src/core/geometry.ts";
import { clipToWorld } from "../../src/core/topology.ts";
import { held, selection } from "../state/selection.ts";
import { background, gap, theme } from "../state/settings.ts";
import { cursor, type Sketch, sketch, tool } from "../state/tools.ts";
import { camera, pixelRatio } from "../state/view.ts";
import { palette } from "../state/work.ts";
import { display, info, picture, remote, stateSeenAt } from "../state/world.ts";
import { lineBetween, spanning } from "../worker/shapes.ts";
import { inkOn, shade } from "./colors.ts";
import { paintDisplay } from "./labels.ts";
import { Painter } from "./painter.ts";

const SELECTION_COLOR = "#3b9eff";
const LEAST_SCALE_FOR_CURSOR = 4;

export const gapColor = computed(() => background.value ?? shade(palette.value[0], 0.055));
/** Of the cursor only what is drawn, so that a pointer over tiny cells repaints nothing. */
const outlinedCell = computed(() => {
  const drawn = camera.value.view.scale >= LEAST_SCALE_FOR_CURSOR && tool.value && tool.value !== "pan" && !held.value;
  return drawn && cursor.value && stateSeenAt(cursor.value) !== undefined ? cursor.value : undefined;
});
const look = computed(() => ({ palette: palette.value, background: gapColor.value, gap: gap.value }));

/** Returns the way to stop. */
export function keepPainted(canvas: HTMLCanvasElement): () => void {
  const painter = new Painter(canvas);
  const sources = [camera, look, pixelRatio, picture, display, selection, held, sketch, outlinedCell, theme, remote];
  let scheduled = false;
  const schedule = (): void => {
    if (scheduled) return;
    scheduled = true;
    requestAnimationFrame(() => {
      scheduled = false;
      paint(painter);
    });
  };
  document.fonts.addEventListener("loadingdone", schedule);
  return effect(() => {
    for (const source of sources) source.value;
    schedule();
  });
}

function paint(painter: Painter): void {
  const { topology } = info.value;
  painter.clear(camera.value, look.value, pixelRatio.value);
  if (!remote.value) return;
  painter.world(topology, picture.value);
  if (display.value) {
    const titleColor = background.value ? inkOn(background.value) : getComputedStyle(painter.context.canvas).color;
    paintDisplay(painter, topology, display.value, (cell) => stateSeenAt(cell) ?? 0, titleColor);
  }
  if (sketch.value) paintSketch(painter, sketch.value);
  const marked = held.value?.rect ?? selection.value;
  if (marked) paintMarquee(painter, marked);
  if (outlinedCell.value) {
    painter.traceCell(outlinedCell.value);
    outline(painter, inkOn(palette.value[0]), 1.5);
  }
}

function outline({ context }: Painter, color: string, width: number): void {
  context.strokeStyle = color;
  context.lineWidth = width;
  context.stroke();
}

function paintMarquee(painter: Painter, rect: Rect): void {
  const { x, y, width, height } = painter.camera.visible;
  const shown = intersect(rect, { x: x - width, y: y - height, width: 3 * width, height: 3 * height });
  painter.fill(shown, `${SELECTION_COLOR}26`);
  outline(painter, SELECTION_COLOR, 1.5);
}

function paintSketch(painter: Painter, { shape, from, to, state }: Sketch): void {
  const { context, camera } = painter;
  const inWorld = (rect: Rect): Rect => clipToWorld(rect, info.value.topology);
  const color = state === 0 ? shade(palette.value[0], 0.3) : palette.value[state];
  context.globalAlpha = 0.75;
  if (shape === "rectangle") painter.fill(inWorld(spanning(from, to)), color);
  else if (camera.view.scale >= 2) for (const rect of lineBetween(from, to)) painter.fill(inWorld(rect), color);
  else {
    context.beginPath();
    for (const { x, y } of [from, to].map((cell) => camera.toScreen(cell.x, cell.y))) context.lineTo(x, y);
    outline(painter, color, 2);
  }
  context.globalAlpha = 1;
}
