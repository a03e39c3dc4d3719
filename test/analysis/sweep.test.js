import { expect, test } from "vitest";
import { sweep, sweepCsv } from "../../src/analysis/sweep.ts";
import { World } from "../../src/engine/world.ts";
import { defineRule } from "../../src/rule/define.ts";
import { picture } from "../pictures.js";

const size = { width: 20, height: 10 };
const decay = ({ p }) => defineRule({ states: 2, neighbors: [], next: (_, state, chance) => (chance(p) ? 0 : state) });

test("a sweep runs every combination in order, each with a seed that reproduces it", async () => {
  const rows = await sweep({
    rule: decay,
    size,
    params: { p: [0, 0.1] },
    densities: [0.5, 1],
    repeats: 2,
    generations: 5,
  });
  expect(rows.map(({ run, params, density, repeat }) => [run, params.p, density, repeat].join(" "))).toEqual([
    "1 0 0.5 1",
    "2 0 0.5 2",
    "3 0 1 1",
    "4 0 1 2",
    "5 0.1 0.5 1",
    "6 0.1 0.5 2",
    "7 0.1 1 1",
    "8 0.1 1 2",
  ]);
  expect(new Set(rows.map(({ seed }) => seed)).size).toBe(8);
  expect(rows[2].counts).toEqual([0, 200]);
  for (const { params, density, seed, population } of rows) {
    const world = new World({ rule: decay(params), size, seed });
    world.randomize(density);
    world.step(5);
    expect(population).toBe(Number(world.population));
  }
});

test("a sweep starts from the scene's cells", async () => {
  const [row] = await sweep({ scene: { pattern: picture("ooo .o."), generation: 7n }, generations: 9 });
  expect(row).toMatchObject({ generation: 16, population: 12, finished: false });
});

test("percolation turns from rare to likely across its threshold", async () => {
  const rows = await sweep({
    rule: "percolation",
    size: { width: 48, height: 48 },
    params: { p: [0.52, 0.67] },
    repeats: 12,
    generations: 500,
  });
  const share = (p) => rows.filter(({ params, counts }) => params.p === p && counts[5] > 0).length / 12;
  expect(share(0.52)).toBeLessThan(0.2);
  expect(share(0.67)).toBeGreaterThan(0.8);
});

test("in the CSV, text stays text and no two columns share a name", () => {
  const row = {
    run: 1,
    params: { mode: "=1+1", seed: -2 },
    repeat: 1,
    seed: 9,
    generation: 3,
    population: 5,
    finished: true,
    counts: [0, 5, 0],
  };
  expect([...sweepCsv([row])]).toEqual([
    "run,mode,param_seed,repeat,seed,generation,population,finished,state_1,state_2\n",
    "1,'=1+1,-2,1,9,3,5,true,5,0\n",
  ]);
});

test("an error names the run that met it", async () => {
  const rule = ({ k }) => defineRule({ states: 2, neighbors: [], next: (_, state) => k * state });
  await expect(sweep({ rule, size, params: { k: [1, 2] }, densities: [0.5] })).rejects.toThrow(
    /in run 2 of the sweep \(k=2, density=0.5, seed=\d+\)/,
  );
});

test("a bad design is refused before any run", async () => {
  await expect(sweep({ rule: "percolation", params: { p: [0.5, 2] } })).rejects.toThrow(/\bp\b.*\b2\b/s);
  await expect(sweep({ rule: "percolation", params: { q: [1] } })).rejects.toThrow(/parameter.*q/);
  await expect(sweep({ params: { q: [1] } })).rejects.toThrow(/has no parameters/);
  const text = 'SCRIPT_TYPE = "CA" STATES_NUM = 2 NEIGHBORS_POS = {} function get_next_state(_, s) return s end';
  for (const rule of ["B3/S23", { name: "idle.lua", text }])
    await expect(sweep({ rule })).rejects.toThrow(/every run would be empty/);
  await expect(sweep({ densities: [] })).rejects.toThrow(/needs a list/);
  await expect(sweep({ densities: [1.5] })).rejects.toThrow(/from 0 to 1/);
  await expect(sweep({ densities: [0.1, 0.2], repeats: 1e6 })).rejects.toThrow(/too large/);
});
