/** The engine that `auto` picks, beside the best of those that can run the world. */

import { spawnSync } from "node:child_process";
import { CLI, checkSame, GOLLY, ours, speed } from "./measure.js";
import { JUMPS, nameOf, SOUP } from "./plane.js";

const SAMPLE = [
  ["Life/Methuselahs/lidka-predecessor.rle", 30_000],
  ["Life/Breeders/breeder.lif", 20_000],
  ["Life/Guns/golly-ticker.rle", 100_000],
  ["Life/Puffers/line-puffer-unstable.rle", 6000],
  ["Life/Oscillators/billiard-table.rle", 1_000_000],
  ["Generations/SediMental.mcl", 5000],
  ["WireWorld/primes.mc", 30_000],
  ["Loops/Evoloop.rle", 10_000],
  ...JUMPS.map(([path, exponent]) => [path, 2 ** exponent]),
];

function compare(name, args) {
  const auto = ours(...args);
  // The wrong engine can take for ever, or refuse.
  const finishes = (engine) =>
    spawnSync(process.execPath, [CLI, "run", ...args.map(String), "--engine", engine], {
      timeout: Math.ceil(2000 * auto.wall),
      killSignal: "SIGKILL",
    }).status === 0;
  const runs = ["dense", "tiled", "hashlife"].filter(finishes).map((engine) => ours(...args, "--engine", engine));
  const [fastest] = runs.sort((a, b) => a.seconds - b.seconds);
  checkSame(auto, fastest);
  return speed(`auto: ${name}`, auto.seconds, fastest.engine, fastest.seconds, 1 / 1.5);
}

function* auto() {
  yield compare("1024² soup, 10,000", [...SOUP, "--gens", 10_000]);
  for (const [path, generations] of SAMPLE) {
    const args = [`${GOLLY}/Patterns/${path}`, "--rule-path", `${GOLLY}/Rules`, "--gens", generations];
    yield compare(`${nameOf(path)}, ${generations.toLocaleString("en")}`, args);
  }
}

export const workloads = { auto };
