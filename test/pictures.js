import { toRect } from "../src/core/geometry.ts";
import { Pattern } from "../src/core/pattern.ts";

const rowsOf = (text) => text.trim().split(/\s+/);

/** A pattern from a picture: `.` is 0, `o` is 1, and a digit is that state. */
export function picture(text, x = 0, y = 0) {
  const rows = rowsOf(text);
  const cells = [...rows.join("")].map((mark) => ({ ".": 0, o: 1 })[mark] ?? Number(mark));
  return Pattern.fromCells({ x, y, width: rows[0].length, height: rows.length }, cells);
}

/** Where a pattern is and what it holds, for comparing with `toEqual`. */
export function cellsIn(pattern) {
  const runs = [];
  pattern.forEachRun((x, y, length, state) => runs.push(`${x},${y}:${length}x${state}`));
  return runs;
}

/** The picture of a pattern or world, its rows joined by spaces. */
export function draw(source, rect = toRect(source.bounds)) {
  const marks = [...source.read(rect)].map((state) => [".", "o"][state] ?? state).join("");
  return marks.match(new RegExp(`.{${rect.width}}`, "g")).join(" ");
}
