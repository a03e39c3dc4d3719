/** Finite worlds: uniform soups on a torus. */

import { best, bounded, checkSame, golly, megabytes, ours, speed, startForGolly } from "./measure.js";

const SIDE = 2048;
const GENERATIONS = 1000;
const TORUS = `:T${SIDE},${SIDE}`;

const soup = (rule, states = 2, size = SIDE) => ["--rule", rule, "--size", size, "--soup", 1 - 1 / states];
const LIFE = soup("aton/game_of_life");

/** Golly at its best: on the open plane, where the same soup ends with another population. */
function againstQuickLife(rule, gollyRule, target) {
  const peer = golly("QuickLife", GENERATIONS, startForGolly(soup(rule), gollyRule));
  return speed(rule, ours(...soup(rule), "--gens", GENERATIONS).seconds, "QuickLife, plane", peer.seconds, target);
}

/** Golly runs only the first generations, and its rate over those is scaled up. */
function againstTorus(rule, states, { algorithm, gollyRule = rule, letters, generations }, target) {
  const start = soup(rule, states);
  const peer = golly(algorithm, generations, startForGolly(start, gollyRule + TORUS, letters));
  checkSame(ours(...start, "--gens", generations), peer);
  const { seconds } = ours(...start, "--gens", GENERATIONS);
  return speed(rule, seconds, algorithm, (peer.seconds * GENERATIONS) / generations, target);
}

/** The library's forest fire as one would write it in JavaScript, and the share of cells that are not bare at the end. */
function plainForestFire(generations) {
  const [TREE, FIRE] = [1, 2];
  let now = Uint8Array.from({ length: SIDE * SIDE }, () => Math.floor(3 * Math.random()));
  let next = new Uint8Array(now.length);
  const start = performance.now();
  for (let generation = 0; generation < generations; generation++) {
    for (let y = 0; y < SIDE; y++) {
      const [up, row, down] = [((y + SIDE - 1) % SIDE) * SIDE, y * SIDE, ((y + 1) % SIDE) * SIDE];
      for (let x = 0; x < SIDE; x++) {
        const state = now[row + x];
        if (state === TREE) {
          const catches =
            now[up + x] === FIRE ||
            now[down + x] === FIRE ||
            now[row + (x === 0 ? SIDE - 1 : x - 1)] === FIRE ||
            now[row + (x === SIDE - 1 ? 0 : x + 1)] === FIRE;
          next[row + x] = catches || Math.random() < 0.000004 ? FIRE : TREE;
        } else next[row + x] = state !== FIRE && Math.random() < 0.004 ? TREE : 0;
      }
    }
    [now, next] = [next, now];
  }
  return { seconds: (performance.now() - start) / 1000, share: now.filter(Boolean).length / now.length };
}

function forestFire() {
  const [generations, start] = [
    100,
    [...soup("forest-fire", 3), "--param", "growth=0.004", "--param", "lightning=0.000004"],
  ];
  const peer = best(() => plainForestFire(generations));
  const share = ours(...start, "--gens", generations).population / SIDE ** 2;
  if (Math.abs(share - peer.share) > 0.01) throw new Error(`the forests differ: ${share} and ${peer.share}`);
  const { seconds } = ours(...start, "--gens", GENERATIONS);
  return speed("Forest fire", seconds, "JavaScript loop", (peer.seconds * GENERATIONS) / generations, 30);
}

function* shapes() {
  const usual = ours(...LIFE, "--gens", GENERATIONS);
  const shared = ours(...LIFE, "--gens", GENERATIONS, "--threads", 2);
  checkSame(usual, shared);
  yield speed("Life, two threads", shared.seconds, "one thread", usual.seconds, 1.8);
  for (const [width, height] of [
    [2001, 1999],
    [16384, 16384],
  ]) {
    const run = ours(...soup("aton/game_of_life", 2, `${width}x${height}`), "--gens", GENERATIONS);
    const name = `Life, ${width} × ${height}`;
    yield speed(name, run.seconds, "at the 2048² rate", (usual.seconds * width * height) / SIDE ** 2, 0.9);
    yield bounded(
      `${name}, memory`,
      run.megabytes,
      (3 * width * height) / 2 ** 23 + 100,
      "3 × packed + 100",
      megabytes,
    );
  }
}

function ant() {
  const [large, small] = [4096, 128].map((size) => ours("--rule", "aton/langant", "--size", size, "--gens", 10_000));
  checkSame(large, small);
  return bounded(
    "One ant on 4096², 10,000 steps",
    large.seconds,
    0.1,
    `on 128²: ${Math.round(1000 * small.seconds)} ms`,
  );
}

export const workloads = {
  life: () => againstQuickLife("aton/game_of_life", "B3/S23", 8),
  isotropic: () => againstQuickLife("B3/S2-i34q", "B3/S2-i34q", 1.5),
  brain: () =>
    againstTorus(
      "aton/brianbrain",
      3,
      { algorithm: "Generations", gollyRule: "/2/3", letters: { A: "B", B: "A" }, generations: 100 },
      1500,
    ),
  wires: () =>
    againstTorus(
      "aton/wires",
      4,
      { algorithm: "RuleLoader", gollyRule: "WireWorld", letters: { A: "C", B: "A", C: "B" }, generations: 20 },
      6000,
    ),
  wide: () =>
    againstTorus("R5,C0,M1,S34..58,B34..45,NM", 2, { algorithm: "Larger than Life", generations: GENERATIONS }, 15),
  fire: forestFire,
  shapes,
  ant,
};
