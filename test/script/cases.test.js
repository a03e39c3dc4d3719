import { describe, expect, test } from "vitest";
import { Pattern } from "../../src/core/pattern.ts";
import { loadScript } from "../../src/script/script.ts";
import { draw, picture } from "../pictures.js";
import { libraryScript, readFile, wholeOf, worldOf } from "./helpers.js";

/** The cells of an .atonw file, top row first. */
function atonWorld(name) {
  const bytes = readFile(`test/cases/aton/worlds/${name}.atonw`);
  const [width, height] = [bytes.readUInt32LE(0), bytes.readUInt32LE(4)];
  const rows = Array.from({ length: height }, (_, y) => bytes.subarray(8 + y * width, 8 + (y + 1) * width));
  return { size: { width, height }, cells: Buffer.concat(rows.reverse()) };
}

describe("Aton's own results", () => {
  const table = readFile("test/cases/aton/cases.tsv", "utf8").trim().split(/\r?\n/).slice(1);
  test.each(table.map((line) => line.split("\t")))("%s matches byte for byte", async (name, rule, generations) => {
    const script = await (rule.endsWith(".lua")
      ? loadScript(readFile(`test/cases/aton/${rule}`, "utf8"))
      : libraryScript(rule));
    const { size, cells } = atonWorld(`${name}.start`);
    const world = worldOf(script, { size, pattern: Pattern.fromCells({ x: 0, y: 0, ...size }, cells) });
    world.step(Number(generations));
    expect(Buffer.from(world.read(wholeOf(world))).equals(atonWorld(`${name}.end`).cells)).toBe(true);
  });
});

describe("the growth animation", () => {
  const expected = JSON.parse(readFile("test/cases/growth/populations.json", "utf8"));
  const growth = (shape) => libraryScript("models/growth", { params: { shape } });
  const lastPicture = (shape) =>
    readFile(`test/cases/growth/${shape}.final.txt`, "utf8").trim().toLowerCase().split(/\s+/).join(" ");

  test.each(["diamond", "square", "cross"])("the %s matches in every generation, and at the end", async (shape) => {
    const world = worldOf(await growth(shape));
    const populations = [Number(world.population)];
    while (world.stepFor(0, 1) > 0n) populations.push(Number(world.population));
    expect(populations).toEqual(expected[shape].livePerGeneration);
    expect([world.finished, Number(world.generation)]).toEqual([true, expected[shape].generations]);
    expect(draw(world, wholeOf(world))).toBe(lastPicture(shape));
  });

  test("a square drawn by hand grows like the built-in one, and is read-only once it runs", async () => {
    const world = worldOf(await growth("drawn"));
    expect(world.population).toBe(0n);
    world.write({ x: 48, y: 48, width: 4, height: 4 }, new Uint8Array(16).fill(1));
    world.step(1000);
    expect(() => world.set(0, 0, 1)).toThrow("read-only");
    expect(draw(world, wholeOf(world))).toBe(lastPicture("square"));
  });

  test("it waits for Start, and offers its seed to true Life however far it has grown", async () => {
    const script = await growth("cross");
    expect(script).toMatchObject({ waits: true, tick: 150, alternative: { rule: "B3/S23" } });
    const world = worldOf(script);
    world.step(3);
    expect(draw(world.initial)).toBe("oo..oo oo..oo ..oo.. ..oo.. oo..oo oo..oo");
  });

  test("a loaded seed grows the same whichever shape is chosen", async () => {
    const grown = async (shape) => {
      const world = worldOf(await growth(shape), { pattern: picture("ooo o..", 46, 47) });
      world.step(8);
      return draw(world);
    };
    expect(await grown("diamond")).toBe(await grown("drawn"));
  });
});
