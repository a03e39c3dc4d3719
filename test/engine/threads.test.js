import { spawnSync } from "node:child_process";
import { once } from "node:events";
import { Worker } from "node:worker_threads";
import { expect, test, vi } from "vitest";
import { startCrew } from "../../src/core/crew.ts";
import { host } from "../../src/core/host.ts";
import { World } from "../../src/engine/world.ts";
import { parseRule } from "../../src/rule/parse.ts";

const area = { x: 0, y: 0, width: 1300, height: 1100 };

function soupWorld(threads) {
  const world = new World({ rule: parseRule("B36/S125"), size: area, threads });
  world.randomize(0.5);
  return world;
}

function expectSameAsAlone(world) {
  const alone = soupWorld(1);
  alone.step(world.generation);
  expect(Buffer.from(world.read(area)).equals(alone.read(area))).toBe(true);
}

/** A world that has called for two more threads, which start only when the test says so. */
function worldWaitingForCrew() {
  const starts = [];
  const spawn = (program, workerData) =>
    starts.push(
      () => new Worker(`(${program})(require("node:worker_threads").workerData)`, { eval: true, workerData }),
    );
  Object.assign(host, { cores: 3, startCrew: (job) => startCrew(spawn, job) });
  const world = soupWorld();
  while (starts.length === 0) {
    world.write({ x: 0, y: 0, width: 1, height: 1 }, world.read({ x: 0, y: 0, width: 1, height: 1 }));
    world.step();
  }
  return { world, starts };
}

test("threads that start late join in, and end when the world is closed", async () => {
  const { world, starts } = worldWaitingForCrew();
  const workers = [starts[0]()];
  await once(workers[0], "online");
  world.step(5);
  expect(world.threads).toBe(1);
  workers.push(starts[1]());
  await vi.waitUntil(() => world.threads === 3, 20_000);
  world.step(20);
  world.close();
  await vi.waitUntil(() => workers.every((worker) => worker.threadId === -1), 20_000);
  world.step(5);
  expectSameAsAlone(world);
});

test("threads that start after the world was closed end at once", async () => {
  const { world, starts } = worldWaitingForCrew();
  world.close();
  await Promise.all(starts.map((start) => once(start(), "exit")));
  world.step(5);
  expectSameAsAlone(world);
});

test("a world runs alone where no thread can be started", () => {
  const spawn = () => {
    throw new Error("no threads here");
  };
  host.startCrew = (job) => startCrew(spawn, job);
  const world = soupWorld(3);
  world.step(5);
  expect(world.threads).toBe(1);
  expectSameAsAlone(world);
});

test("a program ends without closing its worlds, even with more threads than cores", () => {
  const program = `
    import { parseRule, World } from "${new URL("../../dist/node.js", import.meta.url)}";
    const world = new World({ rule: parseRule("B3/S23"), size: { width: 64, height: 2000 }, threads: 9 });
    world.randomize(0.5);
    world.step(10);
    console.log(String(world.threads));`;
  const { status, stdout } = spawnSync(process.execPath, ["--input-type=module", "-e", program], { timeout: 40_000 });
  expect([status, String(stdout).trim()]).toEqual([0, "9"]);
});
