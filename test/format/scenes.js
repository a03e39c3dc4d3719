import fc from "fast-check";
import { PatternBuilder } from "../../src/core/pattern-builder.ts";
import { readScene } from "../../src/format/read.ts";
import { cellsIn } from "../pictures.js";

/** Patterns within a rectangle whose corner is (0, 0). */
export function patterns({ width = 200, height = 200, highest = 255 } = {}) {
  const run = fc.tuple(fc.nat(width - 1), fc.nat(height - 1), fc.integer({ min: 1, max: 40 }), fc.nat(254));
  return fc.tuple(fc.array(run, { maxLength: 40 }), fc.constantFrom(1, 1, 3, 15, 255)).map(([runs, top]) => {
    const builder = new PatternBuilder();
    for (const [x, y, length, state] of runs)
      builder.run(x, y, Math.min(length, width - x), 1 + (state % Math.min(top, highest)));
    return builder.build();
  });
}

/** A pattern as plain data, exact however far out it lies. */
export function exactly(pattern) {
  const { x = 0n, y = 0n } = pattern.bounds ?? {};
  return { x, y, runs: cellsIn(pattern.translate(-x, -y)) };
}

/** A scene as plain data, for `toEqual`. */
export function plain({ pattern, replay, highestState: _, ...rest }) {
  return {
    ...rest,
    pattern: pattern && exactly(pattern),
    replay: replay && { ...replay, start: replay.start && exactly(replay.start) },
  };
}

/** The scene in a file, and the warnings that reading it gave. */
export function read(data, file) {
  const warnings = [];
  return { ...readScene(data, { file, warn: (message) => warnings.push(message) }), warnings };
}
