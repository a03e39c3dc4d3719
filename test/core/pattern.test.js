import fc from "fast-check";
import { expect, test } from "vitest";
import { PatternBuilder } from "../../src/core/pattern-builder.ts";
import { cellSeenAt } from "../../src/core/topology.ts";
import { cellsIn, draw, picture } from "../pictures.js";

const coordinate = fc.integer({ min: -90, max: 90 });
const cellLists = fc.array(fc.tuple(coordinate, coordinate, fc.integer({ min: 1, max: 5 })), { maxLength: 60 });
const check = (...args) => fc.assert(fc.property(...args), { seed: 1 });

function build(cells) {
  const builder = new PatternBuilder();
  for (const [x, y, state] of cells) builder.run(x, y, 1, state);
  return builder.build();
}

test("a moved pattern laid over another holds the cells of both", () => {
  check(cellLists, cellLists, coordinate, coordinate, (under, over, dx, dy) => {
    const expected = build([...under, ...over.map(([x, y, state]) => [x + dx, y + dy, state])]);
    const actual = build(under).overlay(build(over).translate(dx, dy));
    expect(cellsIn(actual)).toEqual(cellsIn(expected));
    expect(actual.bounds).toEqual(expected.bounds);
  });
});

test("cropping and erasing split a pattern in two", () => {
  check(cellLists, coordinate, coordinate, (cells, x, y) => {
    const inside = ([cx, cy]) => cx >= x && cx < x + 50 && cy >= y && cy < y + 70;
    const rect = { x, y, width: 50, height: 70 };
    expect(cellsIn(build(cells).crop(rect))).toEqual(cellsIn(build(cells.filter(inside))));
    expect(cellsIn(build(cells).erase(rect))).toEqual(cellsIn(build(cells.filter((cell) => !inside(cell)))));
  });
});

test("turns are about the middle of the origin's cell", () => {
  const moves = {
    clockwise: (x, y) => [-y, x],
    anticlockwise: (x, y) => [y, -x],
    "flip-x": (x, y) => [-x, y],
    "flip-y": (x, y) => [x, -y],
  };
  check(cellLists, fc.constantFrom(...Object.keys(moves)), (cells, turn) => {
    expect(cellsIn(build(cells).turn(turn))).toEqual(
      cellsIn(build(cells.map(([x, y, state]) => [...moves[turn](x, y), state]))),
    );
  });
});

test("a far cell is still seen from far out", () => {
  const far = picture("o").overlay(picture("3").translate(2n ** 70n, 0));
  expect([...far.read({ x: 0, y: 0, width: 3, height: 1 }, 69)]).toEqual([1, 0, 3]);
  expect(draw(far.translate(-(2n ** 70n), 0), { x: -1, y: 0, width: 3, height: 1 })).toBe(".3.");
});

test.each([
  [{ edges: "torus", width: 4, height: 3, shiftX: 1 }, "klijkl dabcda hefghe lijkli abcdab"],
  [{ edges: "torus", width: 4, height: 3, shiftY: 1 }, "hijkla labcde defghi hijkla labcde"],
  [{ edges: "klein", width: 4, height: 3, shiftX: 1 }, "jilkji dabcda hefghe lijkli badcba"],
  [{ edges: "klein", width: 3, height: 4, shiftY: 1, twist: "vertical" }, "fjkld cabca ldefj ighig fjkld cabca"],
  [{ edges: "cross", width: 4, height: 3 }, "alkjid labcdi hefghe dijkla idcbal"],
  [{ edges: "sphere", width: 3, height: 3 }, "aadgc aabcg bdefh cghii gcfii"],
])("the edges of %o are joined as in Golly", (topology, expected) => {
  const ring = (side) => Array.from({ length: side + 2 }, (_, i) => i - 1);
  const letter = ([x, y]) => "abcdefghijkl"[y * topology.width + x];
  const rows = ring(topology.height).map((y) =>
    ring(topology.width)
      .map((x) => letter(cellSeenAt(topology, x, y)))
      .join(""),
  );
  expect(rows.join(" ")).toBe(expected);
});
