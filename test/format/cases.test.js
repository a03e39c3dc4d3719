import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { CellwrightError } from "../../src/core/errors.ts";
import { readScene } from "../../src/format/read.ts";
import { openScene } from "../../src/scene/open.ts";

const FOLDER = "test/cases/patterns";
const cases = readFileSync(`${FOLDER}/cases.tsv`, "utf8")
  .trim()
  .split("\n")
  .slice(1)
  .map((line) => line.split("\t"));

/** The width, height and left edge of the cases that reach beyond 32 bits. */
const EXACT = {
  "bad-106-1e12.lif": [10n ** 12n + 1n, 1n, 0n],
  "bad-pos-2p31.rle": [3n, 3n, 2n ** 31n - 1n],
  "bad-run-1e12-dead.rle": [10n ** 12n + 6n, 1n, 0n],
  "bad-run-1e12-rows.rle": [3n, 10n ** 12n + 1n, 0n],
};

async function run(file, generations) {
  const warnings = [];
  const warn = (message) => warnings.push(message);
  try {
    const { world } = await openScene(readScene(readFileSync(`${FOLDER}/files/${file}`), { file, warn }), { warn });
    world.step(generations);
    return { population: world.population, bounds: world.bounds, warnings };
  } catch (error) {
    if (!(error instanceof CellwrightError)) throw error;
    return { error, warnings };
  }
}

test.each(cases)("%s after %i generations gives %s", async (file, generations, expected) => {
  const { population, bounds, error, warnings } = await run(file, Number(generations));
  if (expected === "error") expect(error).toBeDefined();
  else if (expected === "error-or-warning") expect(error ?? warnings[0]).toBeDefined();
  else if (expected === "error-or-exact") expect([bounds.width, bounds.height, bounds.x]).toEqual(EXACT[file]);
  else expect([error, population, warnings.length]).toEqual([undefined, BigInt(expected), +file.includes("no-bang")]);
});
