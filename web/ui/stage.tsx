import { useComputed, useSignalEffect } from "@preact/signals";
import { LoaderCircle } from "lucide-preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { Pointers } from "../canvas/pointers.ts";
import { keepPainted } from "../canvas/repaint.ts";
import { opener } from "../state/opening.ts";
import { held } from "../state/selection.ts";
import { background } from "../state/settings.ts";
import { cursor, tool } from "../state/tools.ts";
import { pixelRatio, viewport, watching } from "../state/view.ts";
import { info, isGame, remote, running, stateName, stateSeenAt } from "../state/world.ts";
import { Curtain, Launcher, Pad, Scoreboard } from "./game.tsx";
import { SelectionBar, Toolbar } from "./toolbar.tsx";

export function Stage() {
  const game = isGame.value;
  return (
    <main class={game ? "stage playing" : "stage"}>
      {game ? <Scoreboard /> : <Toolbar />}
      <div class="viewport">
        <WorldCanvas />
        {game ? <Curtain /> : <Overlays />}
        <Opening />
      </div>
      {game ? <Pad /> : info.value.grid && <Launcher />}
    </main>
  );
}

function WorldCanvas() {
  const ref = useRef<HTMLCanvasElement>(null);
  useLayoutEffect(() => {
    const canvas = ref.current as HTMLCanvasElement;
    const measure = (): void => {
      viewport.value = { width: Math.max(1, canvas.clientWidth), height: Math.max(1, canvas.clientHeight) };
      pixelRatio.value = devicePixelRatio;
    };
    measure();
    new ResizeObserver(measure).observe(canvas);
    new Pointers(canvas);
    return keepPainted(canvas);
  }, []);
  useSignalEffect(() => {
    // Otherwise the button that started a game would take its keys.
    const starts = remote.value && isGame.value && running.value;
    if (starts && !document.activeElement?.closest(".inspector")) ref.current?.focus();
  });
  const help = isGame.value ? "" : " Arrows pan, Shift and arrows move the cursor, and Enter uses the tool.";
  return (
    // biome-ignore lint/a11y/noInteractiveElementToNoninteractiveRole: the canvas handles its own keys
    <canvas
      ref={ref}
      id="world"
      role="application"
      tabIndex={0}
      style={{ background: background.value ?? "none" }}
      aria-label={`The world.${help}`}
      data-tool={held.value ? "held" : tool.value}
    />
  );
}

function Overlays() {
  return (
    <>
      <SelectionBar />
      <CellReadout />
      {!watching.value && running.value && <p class="floating middle">Running without drawing</p>}
    </>
  );
}

function CellReadout() {
  const text = useComputed(() => {
    const cell = cursor.value;
    const state = cell && stateSeenAt(cell);
    if (!cell) return "";
    const { width, height } = info.value.topology;
    const within = (place: number, side: number): boolean => side === Infinity || (place >= 0 && place < side);
    if (!within(cell.x, width) || !within(cell.y, height)) return "";
    return `${cell.x}, ${cell.y}${state === undefined ? "" : ` · ${stateName(state)}`}`;
  });
  return text.value ? <p class="floating readout">{text}</p> : null;
}

/** The style sheet holds this back for a moment, so that it is seen only when opening is slow. */
function Opening() {
  const worker = opener.value;
  if (!worker) return null;
  return (
    <div class="floating middle opening">
      <LoaderCircle class="spin" />
      Opening
      <button type="button" onClick={() => worker.end()}>
        Cancel
      </button>
    </div>
  );
}
