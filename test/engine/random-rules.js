import fc from "fast-check";
import { Pattern } from "../../src/core/pattern.ts";
import { hash, soup } from "../../src/core/random.ts";
import { defineRule } from "../../src/rule/define.ts";
import { moore, vonNeumann } from "../../src/rule/neighborhood.ts";

export const seeds = fc.nat(1e6);

const offsets = (reach, most) => {
  const coordinate = fc.integer({ min: -reach, max: reach });
  return fc.array(fc.tuple(coordinate, coordinate), { maxLength: most });
};

/**
 * A scrambled rule. `counted` makes only the counts of states matter, `coins` adds chance, `calm` makes most cells
 * stay as they are, so that areas settle, and `quiet` leaves empty space empty.
 */
export function scrambledRule({
  states,
  neighbors,
  seed,
  counted = false,
  coins = false,
  calm = false,
  quiet = false,
}) {
  return defineRule({
    states,
    neighbors,
    symmetry: counted ? "permute" : undefined,
    next(around, state, chance) {
      if (quiet && state === 0 && !around.some(Boolean)) return 0;
      const code = counted
        ? hash(
            seed,
            state,
            around.reduce((sum, each) => sum + each * each, 0),
          )
        : hash(seed, state, ...around);
      if (calm && code % 16 > 2) return code % 16 > 8 ? state : 0;
      if (coins && code % 3 === 0 && chance([0.3, 0.001, 1, 0][(code >> 4) & 3]))
        return chance(0.5) ? state : states - 1;
      return (code >>> 8) % states;
    },
  });
}

const shapes = (...choices) =>
  fc.oneof(
    ...choices.map(([states, neighbors, counted]) => fc.record({ states, neighbors, counted: fc.constant(counted) })),
  );
const between = (min, max) => fc.integer({ min, max });

const adjacent = [
  [between(2, 2), fc.constant(moore(1)), false],
  [between(2, 4), fc.constant(moore(1)), true],
  [between(1, 4), offsets(1, 4), false],
  [between(5, 7), fc.constant(vonNeumann(1)), false],
  [between(20, 256), fc.constant(moore(1)), false],
];

const distant = [
  [between(2, 4), offsets(5, 4), false],
  [between(2, 3), offsets(40, 3), false],
  [between(100, 256), offsets(2, 1), false],
  [between(2, 3), fc.constantFrom(moore(2), moore(3), vonNeumann(4)), true],
  [between(4, 4), fc.constant(moore(2)), true],
];

const withTraits = (shape, traits) =>
  fc.tuple(shape, fc.record({ seed: seeds, calm: fc.boolean(), ...traits })).map(([a, b]) => ({ ...a, ...b }));

export const anyRules = withTraits(shapes(...adjacent, ...distant), { coins: fc.constantFrom(false, false, true) });
export const adjacentRules = withTraits(shapes(...adjacent), {});

export function randomPattern(rect, density, states, seed) {
  return Pattern.fromCells(rect, soup(rect, density, states, seed));
}
