import { useEffect, useRef } from "preact/hooks";
import { colorize } from "../canvas/colors.ts";
import { standby } from "../state/remote.ts";
import { hasWorld } from "../state/world.ts";
import type { Thumbnail as Picture } from "../worker/chores.ts";

/** An idle worker is ended after this long, which gives its memory back. */
const IDLE_MILLISECONDS = 3000;

const artist = standby();
const pictures = new Map<string, Promise<Picture>>();
let pending = 0;
let idleTimer: ReturnType<typeof setTimeout> | undefined;

async function draw(entry: string): Promise<Picture> {
  clearTimeout(idleTimer);
  pending++;
  try {
    return await artist().call("thumbnail", entry);
  } finally {
    if (--pending === 0) idleTimer = setTimeout(() => artist().end(), IDLE_MILLISECONDS);
  }
}

async function show(canvas: HTMLCanvasElement, entry: string): Promise<void> {
  const picture = pictures.get(entry) ?? draw(entry);
  pictures.set(entry, picture);
  const { width, height, cells, palette } = await picture;
  Object.assign(canvas, { width, height });
  canvas.style.backgroundColor = palette[0];
  canvas.getContext("2d")?.putImageData(colorize(new ImageData(width, height), cells, palette), 0, 0);
}

/** A library entry as the engine draws it. It waits until the world is open, and until it is scrolled into view. */
export function Thumbnail({ entry }: { entry: string }) {
  const ref = useRef<HTMLCanvasElement>(null);
  useEffect(() => {
    const canvas = ref.current;
    if (!canvas || !hasWorld.value) return;
    const observer = new IntersectionObserver((changes) => {
      if (changes.some((change) => change.isIntersecting)) show(canvas, entry).catch(() => pictures.delete(entry));
    });
    observer.observe(canvas);
    return () => observer.disconnect();
  }, [entry, hasWorld.value]);
  return <canvas ref={ref} width={1} height={1} />;
}
