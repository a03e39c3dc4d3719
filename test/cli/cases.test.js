import { readFileSync } from "node:fs";
import { join } from "node:path";
import { ROOT, test } from "./commands.js";

const [ATON, PATTERNS] = ["aton", "patterns"].map((name) => join(ROOT, "test", "cases", name));

function casesIn(folder) {
  const lines = readFileSync(join(folder, "cases.tsv"), "utf8").trim().split("\n");
  return lines.slice(1).map((line) => line.split("\t"));
}

test.concurrent.for(casesIn(ATON))("Aton's %s world ends as in Aton", async ([name, rule, gens], { desk, expect }) => {
  const world = (stage) => join(ATON, "worlds", `${name}.${stage}.atonw`);
  const script = rule.endsWith(".lua") ? join(ATON, rule) : rule;
  await desk.output(["run", world("start"), "--rule", script, "--gens", gens, "--out", "end.atonw"]);
  expect(desk.bytes("end.atonw").equals(readFileSync(world("end")))).toBe(true);
});

/** The live cells of the files that reach beyond 32 bits. The tests of the readers check their places. */
const FAR_POPULATIONS = {
  "bad-106-1e12.lif": "3",
  "bad-pos-2p31.rle": "5",
  "bad-run-1e12-dead.rle": "6",
  "bad-run-1e12-rows.rle": "6",
};

test.concurrent.for(casesIn(PATTERNS))("%s after %s gives %s", async ([file, gens, expected], { desk, expect }) => {
  const { code, stdout, stderr } = await desk.run(["run", join(PATTERNS, "files", file), "--gens", gens, "--json"]);
  if (expected === "error" || (expected === "error-or-warning" && code !== 0)) {
    expect([code, stdout]).toEqual([1, ""]);
    expect(stderr).toMatch(/^error: /m);
    expect(stderr).toContain(file);
    expect(stderr).not.toMatch(/a fault in Cellwright|^\s+at /m);
  } else if (expected === "error-or-warning") expect(stderr).toMatch(/^warning: /);
  else expect([code, JSON.parse(stdout).population]).toEqual([0, FAR_POPULATIONS[file] ?? expected]);
});
