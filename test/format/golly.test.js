import { spawnSync } from "node:child_process";
import { mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { afterAll, expect, test } from "vitest";
import { readScene } from "../../src/format/read.ts";
import { writeScene } from "../../src/format/write.ts";
import { cellsIn, picture } from "../pictures.js";
import { describeWith } from "../programs.js";

describeWith("bgolly", "files, compared with Golly", (bgolly) => {
  const data = join(dirname(bgolly), "..", "share", "golly");
  const folder = mkdtempSync(join(tmpdir(), "cellwright-"));
  afterAll(() => rmSync(folder, { recursive: true }));

  /** What Golly holds after loading a file, taken from the macrocell file it writes. Undefined if it refuses. */
  function loadedByGolly(file, algorithm, ending = "mc") {
    const out = join(folder, `out.${ending}`);
    const options = ["-q", "-q", "-m", "0", "-a", algorithm, "-s", join(data, "Rules/"), "-o", out];
    rmSync(out, { force: true });
    return spawnSync(bgolly, [...options, file]).status === 0 ? readScene(readFileSync(out)) : undefined;
  }

  test.each([
    ["Life", "HashLife", ".o. ..o ooo"],
    ["B36/S23", "HashLife", "o"],
    ["W22", "HashLife", "o"],
    ["B2-a/S12", "HashLife", "oo .o"],
    ["23/3/2", "Generations", "oo .o"],
    ["Brian's Brain", "Generations", "oo 22"],
    ["B2/S/C3", "Generations", "oo"],
    ["WireWorld", "RuleLoader", "o23 ..3"],
    ["LifeHistory", "RuleLoader", "o.6 .4o"],
  ])("Golly loads our files under %s with %s", async (name, algorithm, cells) => {
    for (const topology of [undefined, { edges: "torus", width: 31, height: 20 }]) {
      const scene = {
        pattern: picture(cells, 17, 3),
        rule: { name },
        topology,
        generation: 12n,
        title: "A",
        comments: ["b"],
      };
      for (const format of ["rle", "mc", "mc.gz"]) {
        const file = join(folder, `ours.${format}`);
        writeFileSync(file, await writeScene(scene, format));
        const back = loadedByGolly(file, algorithm);
        expect([cellsIn(back.pattern), back.generation, back.topology]).toEqual([
          cellsIn(scene.pattern),
          12n,
          topology,
        ]);
      }
    }
  });

  function algorithmsFor(rule) {
    if (/^R\d+,/.test(rule)) return ["Larger than Life"];
    if (/^B0|\/0\d*$/i.test(rule)) return ["QuickLife"];
    if (/^(JvN|Nobili|Hutton)-?\d/.test(rule)) return ["JvN"];
    return /\/.*\//.test(rule) ? ["Generations"] : ["HashLife", "RuleLoader"];
  }

  const canonical = async (scene) => Buffer.from(await writeScene(scene, "mc")).toString();
  const atOrigin = (pattern) => pattern.translate(-pattern.bounds.x, -pattern.bounds.y);

  test("Golly's collection reads cleanly, with the cells and places that Golly gives it", async () => {
    const names = readdirSync(join(data, "Patterns"), { recursive: true }).filter((name) =>
      /\.(rle|mc|lif|mcl|gz)$/.test(name),
    );
    const warnings = [];
    let compared = 0;
    for (const [i, name] of names.sort().entries()) {
      const file = join(data, "Patterns", name);
      const ours = readScene(readFileSync(file), { file: name, warn: (message) => warnings.push(message) });
      // Placement is where readers differ. Of the plain files, a sample will do.
      if (!ours.topology && !name.endsWith(".lif") && (i % 6 > 0 || ours.pattern.population > 100_000n)) continue;
      const algorithms = algorithmsFor(ours.rule?.name ?? "B3/S23");
      // These two cannot write macrocell files, and their RLE has no position.
      const keepsPlace = !["Larger than Life", "QuickLife"].includes(algorithms[0]);
      const theirs = algorithms.reduce(
        (found, each) => found ?? loadedByGolly(file, each, keepsPlace ? "mc" : "rle"),
        undefined,
      );
      const cells = ({ pattern }) => canonical({ pattern: keepsPlace ? pattern : atOrigin(pattern) });
      expect(await cells(ours), name).toBe(await cells(theirs));
      expect(ours.topology, name).toEqual(theirs.topology);
      compared++;
    }
    expect(compared).toBeGreaterThan(80);
    expect(warnings).toEqual([expect.stringMatching(/line-puffer-unstable.rle:25: this looks like more cells/)]);
  });
});
