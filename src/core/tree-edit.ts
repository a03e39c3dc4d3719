/** Trees made from other trees. Each function remembers its results, so shared subtrees stay shared. */

import { branch, cellsOf, leaf, paint, type Quad, quad, type Square, sideOf, type Tree } from "./tree.ts";

const NO_QUADRANTS: Quad = [null, null, null, null];

type Memo = Map<string, Tree>;

function remember(memo: Memo, key: string, make: () => Tree): Tree {
  if (!memo.has(key)) memo.set(key, make());
  return memo.get(key) as Tree;
}

/** The square of `level` that starts (dx, dy) cells into a 2 × 2 block of such squares. */
export function shifted(block: Quad, level: number, dx: bigint, dy: bigint, memo: Memo = new Map()): Tree {
  if (dx === 0n && dy === 0n) return block[0];
  if (!block.some(Boolean)) return null;
  return remember(memo, block.map((part) => part?.id).join(), () => {
    if (level <= 3 || block.some((part) => part?.cells)) {
      const side = 1 << level;
      const cells = new Uint8Array(side * side);
      for (let i = 0; i < 4; i++)
        paint(block[i], (i & 1) * side - Number(dx), (i >> 1) * side - Number(dy), cells, side, side);
      return leaf(level, cells);
    }
    const half = sideOf(level - 1);
    const [skipX, skipY] = [Number(dx / half), Number(dy / half)];
    const at = (x: number, y: number): Tree =>
      (block[(y & 2) + (x >> 1)]?.quadrants ?? NO_QUADRANTS)[2 * (y & 1) + (x & 1)];
    const part = (x: number, y: number): Quad => quad((east, south) => at(skipX + x + east, skipY + y + south));
    return branch(
      level,
      quad((x, y) => shifted(part(x, y), level - 1, dx % half, dy % half, memo)),
    );
  });
}

/** `over` where it has cells, and `under` elsewhere. */
export function overlaid(under: Tree, over: Tree, memo: Memo = new Map()): Tree {
  if (!under || !over) return under ?? over;
  const { level } = under;
  return remember(memo, `${under.id},${over.id}`, () => {
    if (!under.cells && !over.cells)
      return branch(
        level,
        quad((x, y) => overlaid(under.quadrants[2 * y + x], over.quadrants[2 * y + x], memo)),
      );
    const below = cellsOf(under, level);
    return leaf(
      level,
      cellsOf(over, level).map((state, i) => state || below[i]),
    );
  });
}

/** Columns from `left` to before `right`, and rows likewise, counted from the tree's corner. */
type Edges = readonly [left: bigint, top: bigint, right: bigint, bottom: bigint];

/** Only the cells inside the edges, or only those outside. */
export function clipped(tree: Tree, edges: Edges, keepInside: boolean, memo: Memo = new Map()): Tree {
  if (!tree) return null;
  const side = sideOf(tree.level);
  const [left, top, right, bottom] = edges.map((edge) => (edge < 0n ? 0n : edge > side ? side : edge));
  if (left >= right || top >= bottom) return keepInside ? null : tree;
  if (right - left === side && bottom - top === side) return keepInside ? tree : null;
  return remember(memo, `${tree.id},${left},${top},${right},${bottom}`, () => {
    if (tree.cells) {
      const cells = keepInside ? new Uint8Array(tree.cells.length) : tree.cells.slice();
      for (let y = Number(top); y < bottom; y++) {
        const [start, end] = [(y << tree.level) + Number(left), (y << tree.level) + Number(right)];
        if (keepInside) cells.set(tree.cells.subarray(start, end), start);
        else cells.fill(0, start, end);
      }
      return leaf(tree.level, cells);
    }
    const part = (east: number, south: number): Tree => {
      const [x, y] = [east ? side / 2n : 0n, south ? side / 2n : 0n];
      return clipped(tree.quadrants[2 * south + east], [left - x, top - y, right - x, bottom - y], keepInside, memo);
    };
    return branch(tree.level, quad(part));
  });
}

/** Given a place in the new square and its last coordinate, says where in the old square to look. */
export type Symmetry = (x: number, y: number, last: number) => readonly [x: number, y: number];

export function turned(tree: Tree, source: Symmetry, memo: Memo = new Map()): Tree {
  if (!tree) return null;
  const { cells, level }: Square = tree;
  const index = (x: number, y: number, side: number): number => {
    const [fromX, fromY] = source(x, y, side - 1);
    return fromY * side + fromX;
  };
  return remember(memo, `${tree.id}`, () =>
    cells
      ? leaf(
          level,
          cells.map((_, i) => cells[index(i % (1 << level), i >> level, 1 << level)]),
        )
      : branch(
          level,
          quad((x, y) => turned(tree.quadrants[index(x, y, 2)], source, memo)),
        ),
  );
}

/** Clears the cells whose state is `states` or more. */
export function withFewerStates(tree: Tree, states: number, memo: Memo = new Map()): Tree {
  if (!tree || tree.counts.length <= states) return tree;
  return remember(memo, `${tree.id}`, () => {
    const cells = tree.cells?.map((state) => (state < states ? state : 0));
    const part = (east: number, south: number): Tree => withFewerStates(tree.quadrants[2 * south + east], states, memo);
    return cells ? leaf(tree.level, cells) : branch(tree.level, quad(part));
  });
}
