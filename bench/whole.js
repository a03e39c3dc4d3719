/** All that surrounds the stepping: start-up, files, scripts, the lab and the app. */

import { best, bounded, execute, figure, golly, megabytes, runOnce, scratch, speed, time } from "./measure.js";

function* latency() {
  const idle = best(() => execute(process.execPath, ["-e", "0"]), "wall", 9).wall;
  for (const args of [["glider"], ["--rule", "aton/game_of_life", "--size", 64, "--soup", 0.5], ["aton/wires"]]) {
    const { wall } = best(() => runOnce(...args), "wall", 9);
    yield bounded(`\`run ${args.join(" ")}\``, wall, 4 * idle, `\`node -e 0\`: ${time(idle)}`);
  }
}

/** A whole process that reads, packs, counts and writes a soup. */
function roundTrip(side) {
  const file = scratch(`${side}.rle`);
  runOnce("--size", side, "--soup", 0.5, "--edges", "infinite", "--gens", 0, "--out", file);
  return { file, ...best(() => runOnce(file, "--size", side, "--gens", 0, "--out", scratch("out.rle")), "wall") };
}

function* files() {
  const [usual, tenfold] = [roundTrip(2048), roundTrip(6476)];
  const peer = golly("QuickLife", 1000, usual.file);
  yield bounded("Read, pack, count and write 2048²", usual.wall, peer.seconds, "1,000 generations of QuickLife");
  yield bounded("Ten times the cells", tenfold.wall, 10 * usual.wall, "10 × the time");
  yield bounded("Ten times the cells, memory", tenfold.megabytes, 10 * usual.megabytes, "10 × the memory", megabytes);
}

async function grid() {
  const { ours, native } = await (await import("./grid.js")).measureGrid();
  return speed("A million `grids` gets and sets", ours, "lua5.3", native, 0.25);
}

async function app() {
  const { GENERATIONS, measureApp } = await import("./app.js");
  const { stopMs, drawMs, generationsPerSecond, editToScreenMs } = await measureApp();
  const { seconds } = best(() => runOnce("--size", 4096, "--soup", 0.5, "--gens", GENERATIONS));
  return [
    speed(
      `App, 4096² Life, ${figure(GENERATIONS)} generations, all cores`,
      GENERATIONS / generationsPerSecond,
      "command line",
      seconds,
      0.6,
    ),
    bounded("App, Stop while flat out", stopMs / 1000, 0.1, ""),
    bounded("App, drawing while flat out", drawMs / 1000, 0.1, ""),
    bounded("App, from an edit to the screen", editToScreenMs / 1000, 0.3, ""),
  ];
}

async function lab() {
  const found = await (await import("./lab.js")).measureLab();
  const cost = `Redis ${time(found.redisMillisecondsPerJob / 1000)}, submitter ${time(found.submitterMillisecondsPerJob / 1000)}`;
  return [
    bounded("Census, 1,000 Life soups", 1000 / found.soupsPerSecond, 1, `a queued job costs ${cost}`),
    speed("Census, two workers", found.twoWorkerSeconds, "one worker", found.oneWorkerSeconds, 1.8),
  ];
}

export const workloads = { latency, files, grid, app, lab };
