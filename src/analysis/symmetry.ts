/**
 * Two objects are the same if one is the other turned or flipped, but only in a way that makes no difference to
 * the rule. Which ways those are is found by asking the rule about neighbourhoods and their images: all of them
 * if they are few, and otherwise a fixed sample.
 */

import { randomStream } from "../core/random.ts";
import { CellDice, guarded, nextState } from "../rule/evaluate.ts";
import type { DiagramLaw, Law, Offset, Rule } from "../rule/rule.ts";

export type Orientation = (x: number, y: number) => Offset;

const MAX_EXHAUSTIVE = 2 ** 15;
/** The cells of all sampled neighbourhoods together. */
const SAMPLED_CELLS = 2 ** 18;

function orientationsOf(lattice: Rule["lattice"]): Orientation[] {
  const turn: Orientation = lattice === "hexagonal" ? (x, y) => [x - y, x] : (x, y) => [-y, x];
  const turns: Orientation[] = [(x, y) => [x, y]];
  while (turns.length < (lattice === "hexagonal" ? 6 : 4)) {
    const last = turns[turns.length - 1];
    turns.push((x, y) => turn(...last(x, y)));
  }
  return turns.flatMap((turned): Orientation[] => [turned, (x, y) => turned(y, x)]);
}

/** The orientations that the rule is symmetric under. The first changes nothing. */
export function symmetriesOf(rule: Rule): Orientation[] {
  const offsets: Offset[] = [...rule.neighbors, [0, 0]];
  const keyOf = ([x, y]: Offset): number => x * 2 ** 20 + y;
  // An offset may be listed twice; its last place in the list stands for both.
  const places = new Map(offsets.map((offset, i) => [keyOf(offset), i]));
  const placesAfter = (orient: Orientation): number[] => offsets.map(([x, y]) => places.get(keyOf(orient(x, y))) ?? -1);

  const [unturned, ...others] = orientationsOf(rule.lattice);
  const own = placesAfter(unturned);
  let candidates = others.map((orient) => ({ orient, image: placesAfter(orient) }));
  candidates = candidates.filter(({ image }) => !image.includes(-1));
  const dice = new CellDice();
  for (const law of rule.phases) {
    const next = (states: readonly number[], from: readonly number[]): number => {
      const around = from.map((place) => states[place]);
      const state = around.pop() as number;
      return nextState(rule, law, around, state, dice);
    };
    if (law.kind === "sum") {
      const listed = (image: readonly number[]): string => Int32Array.from(image).sort().join();
      candidates = candidates.filter(({ image }) => listed(image) === listed(own));
      continue;
    }
    guarded(law, () => {
      for (const states of neighborhoods(rule, law)) {
        const expected = next(states, own);
        candidates = candidates.filter(({ image }) => next(states, image) === expected);
        if (candidates.length === 0) break;
      }
    });
  }
  return [unturned, ...candidates.map(({ orient }) => orient)];
}

/** Lists of the neighbours' states, followed by the cell's own. */
function* neighborhoods({ states, neighbors }: Rule, law: Law): Generator<number[]> {
  const length = neighbors.length + 1;
  if (states ** length <= MAX_EXHAUSTIVE) {
    for (let code = 0; code < states ** length; code++)
      yield Array.from({ length }, (_, i) => Math.floor(code / states ** i) % states);
    return;
  }
  const random = randomStream(0);
  // A function may be slow, and gives no hint of where to look.
  const samples = SAMPLED_CELLS / length / (law.kind === "diagram" ? 1 : 8);
  for (let sample = 0; sample < samples; sample++) {
    const density = random();
    yield law.kind === "diagram"
      ? walk(law, states, random)
      : Array.from({ length }, () => (random() < density ? 1 + Math.floor(random() * (states - 1)) : 0));
  }
}

/** A path that takes each distinct branch of a node equally often, and so finds the rare cases of a large table. */
function walk({ layers }: DiagramLaw, states: number, random: () => number): number[] {
  let node = 0;
  return layers.map((layer) => {
    const row = layer.subarray(node * states, (node + 1) * states);
    const branches = [...new Set(row)];
    node = branches[Math.floor(random() * branches.length)];
    let state = Math.floor(random() * states);
    while (row[state] !== node) state = (state + 1) % states;
    return state;
  });
}
