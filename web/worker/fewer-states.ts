import { Pattern } from "../../src/core/pattern.ts";
import { branch, leaf, quad, type Tree } from "../../src/core/tree.ts";

/** Clears the cells whose state is `states` or more. A tree stays a tree, however many cells it stands for. */
export function withFewerStates({ tree, left, top }: Pattern, states: number): Pattern {
  const done = new Map<Tree, Tree>();
  const clear = (square: Tree): Tree => {
    if (!square || square.counts.length <= states) return square;
    if (!done.has(square)) {
      const cells = square.cells?.map((state) => (state < states ? state : 0));
      const part = (east: number, south: number): Tree => clear(square.quadrants[2 * south + east]);
      done.set(square, cells ? leaf(square.level, cells) : branch(square.level, quad(part)));
    }
    return done.get(square) as Tree;
  };
  return new Pattern(clear(tree), left, top);
}
