import { describe, expect, test } from "vitest";
import {
  defineRule,
  encodeLink,
  exportRuleFile,
  identify,
  LIBRARY,
  libraryScene,
  openScene,
  parseRule,
  parseRuleFile,
  readScene,
  sweep,
  World,
  writeScene,
} from "../../src/index.ts";
import { wholeNumber } from "../../src/scene/whole-number.ts";
import { cellsIn, draw, picture } from "../pictures.js";

const size = { width: 9, height: 7 };
const GLIDER = picture(".o. ..o ooo");
const torus = (width, height) => ({ edges: "torus", width, height });

/** Every cell takes the state that the parameter `to` names. */
const fill = (most, start = 1) => ({
  name: "fill.lua",
  text: `SCRIPT_TYPE = "CA"
    STATES_NUM = 9
    NEIGHBORS_POS = { {0, 1} }
    local params = parameters { { "to", ${start}, min = 0, max = ${most} } }
    function get_next_state() return params.to end`,
});

describe("a scene's world", () => {
  test.each([
    ["a pattern lies on the plane", { pattern: GLIDER }, {}, { edges: "infinite" }],
    ["a size makes a torus", { pattern: GLIDER }, { size }, torus(9, 7)],
    [
      "a new size keeps the edges",
      { topology: { ...torus(4, 4), edges: "dead" } },
      { size },
      { edges: "dead", ...size },
    ],
    ["new edges keep the size", { topology: torus(4, 5) }, { edges: "klein" }, { edges: "klein", height: 5 }],
    ["a grid suffix wins over the file", { topology: torus(4, 5), rule: { name: "Life:T6,8" } }, {}, torus(6, 8)],
    ["a soup gets a torus", {}, { soup: 0.5 }, torus(256, 256)],
    ["a game has its own size", libraryScene("totris"), {}, { width: 10, height: 20 }],
  ])("%s", async (_, scene, options, topology) => {
    expect((await openScene(scene, options)).world.topology).toMatchObject(topology);
  });

  test("a pattern from the plane is centred, however far away it was", async () => {
    const { world } = await openScene({ pattern: GLIDER.translate(10n ** 20n, -5) }, { size: { width: 5, height: 5 } });
    expect(draw(world, { x: 0, y: 0, width: 5, height: 5 })).toBe("..... ..o.. ...o. .ooo. .....");
  });

  test("a world that shrinks loses no cells", async () => {
    const scene = { pattern: GLIDER, topology: torus(40, 40) };
    expect(draw((await openScene(scene, { size })).world)).toBe(".o. ..o ooo");
    await expect(openScene(scene, { size: { width: 2, height: 9 } })).rejects.toThrow("does not fit");
  });

  test("a soup on the plane covers the size", async () => {
    const { world } = await openScene({}, { soup: 1, size, edges: "infinite" });
    expect([world.topology.edges, world.population]).toEqual(["infinite", 63n]);
  });
});

describe("a session", () => {
  test("takes a new rule as it runs, and keeps the old one if the new is bad", async () => {
    const session = await openScene({ pattern: picture("ooo") });
    session.world.step(2);
    await session.setRule({ name: "Seeds" });
    await expect(session.setRule({ name: "a.lua", text: "nonsense" })).rejects.toThrow("a.lua:1");
    await expect(session.setRule(fill(8))).rejects.toThrow("fills empty space");
    session.world.step();
    expect([session.source.name, session.world.generation, draw(session.world)]).toEqual(["B2/S", 3n, "o.o ... o.o"]);
  });

  test("keeps a parameter's setting through an edit for as long as it fits", async () => {
    const session = await openScene({ rule: fill(8) }, { size });
    await session.setRule(fill(8, 2));
    expect(session.params).toEqual({ to: 2 });
    session.setParams({ to: 7 });
    expect(() => session.setParams({ to: 9 })).toThrow("from 0 to 8");
    await session.setRule(fill(7));
    session.world.step();
    expect(session.world.get(3, 3)).toBe(7);
    await session.setRule(fill(6));
    expect(session.params).toEqual({ to: 1 });
  });

  test("saves a game with its keys, so that it goes on the same", async () => {
    const first = await openScene({ ...libraryScene("totris"), seed: 5 });
    for (const key of ["left", "up", "space", "right", "right"]) {
      first.world.press(key);
      first.world.step(7);
    }
    const second = await openScene(readScene(await writeScene(first.toScene(), "cellwright")));
    for (const { world } of [first, second]) world.step(900);
    expect(cellsIn(second.world.snapshot())).toEqual(cellsIn(first.world.snapshot()));
    expect(second.world.display).toEqual(first.world.display);
  });

  test.each(["glider", new Uint8Array(4), GLIDER, { rule: "B3/S23" }])("is refused for non-scene %#", async (scene) => {
    await expect(openScene(scene)).rejects.toThrow(/^expected a (scene|rule)/);
  });

  test("runs a Rule as it is, whatever its name", async () => {
    const rule = defineRule({ name: "Life", states: 2, neighbors: [], next: () => 0 });
    const { world } = await openScene({ pattern: GLIDER, rule });
    world.step();
    expect(world.population).toBe(0n);
  });

  test("asks `lookup` for a rule that the scene only names", async () => {
    const scene = { rule: { name: "Mine" }, topology: torus(2, 2) };
    await expect(openScene(scene)).rejects.toThrow('unknown rule "Mine"');
    expect((await openScene(scene, { lookup: () => fill(3) })).source.name).toBe("fill.lua");
  });
});

test("a world, a session or a pattern is not taken for an empty scene", async () => {
  const [world, opening] = [new World({ rule: parseRule("Life"), pattern: GLIDER }), openScene({ pattern: GLIDER })];
  const uses = [(scene) => writeScene(scene, "rle"), encodeLink, openScene, (scene) => sweep({ scene })];
  for (const mistake of [world, opening, await opening, GLIDER, { pattern: world }])
    for (const use of uses) await expect(async () => use(mistake)).rejects.toThrow(/^expected a (scene|Pattern)/);
});

test.each([
  () => identify(parseRule("Life"), libraryScene("glider")),
  () => parseRuleFile(Buffer.from("@RULE Mine")),
  () => exportRuleFile("Life"),
  () => libraryScene(),
])("%s says what it expected", (mistake) => {
  expect(mistake).toThrow(expect.objectContaining({ name: "CellwrightError" }));
});

describe("the library", () => {
  test("forgives case and punctuation, and suggests near names", () => {
    expect(libraryScene("R pentomino").pattern.population).toBe(5n);
    expect(() => libraryScene("acron")).toThrow("the nearest are acorn");
  });

  test("has a title and a description for each entry", () => {
    expect(LIBRARY.filter(({ title, description }) => !title || !description)).toEqual([]);
  });

  test.each([
    ["blinker", { kind: "oscillator", period: 2 }],
    ["pulsar", { kind: "oscillator", period: 3 }],
    ["galaxy", { kind: "oscillator", period: 8 }],
    ["pentadecathlon", { kind: "oscillator", period: 15 }],
    ["glider", { apgcode: "xq4_153" }],
    ["lwss", { apgcode: "xq4_6frc" }],
    ["hwss", { apgcode: "xq4_27deee6" }],
    ["copperhead", { kind: "spaceship", period: 10 }],
    ["bosco-bug", { kind: "spaceship" }],
    ["diehard", { kind: "dies out", generations: 130 }],
    ["diamond", { kind: "dies out", generations: 2 }],
    ["square", { kind: "dies out", generations: 4 }],
    ["cross", { kind: "settles", generations: 2, period: 1 }],
    ["r-pentomino", { kind: "settles", generations: 1103 }],
  ])("%s is what it says", async (name, identity) => {
    const { rule, world } = await openScene(libraryScene(name));
    expect(identify(rule, world.snapshot(), { seconds: 50 })).toMatchObject(identity);
  });

  test.each([
    ["gosper-gun", 30],
    ["simkin-gun", 120],
  ])("%s fires a glider every %i generations", async (name, period) => {
    const { world } = await openScene(libraryScene(name));
    world.step(10 * period);
    const before = world.population;
    world.step(period);
    expect(world.population - before).toBe(5n);
  });

  test.each(["puffer-train", "replicator", "rule-30", "sierpinski", "snowflake", "star-wars", "switch-engine"])(
    "%s grows",
    async (name) => {
      const { world } = await openScene(libraryScene(name));
      const start = world.population;
      world.step(375);
      expect(world.population).toBeGreaterThan(4n * start);
    },
  );
});

test("whole numbers are read exactly, as people type them", () => {
  const typed = ["1000", " 1,000 ", "1_000", "1e3", "2.5e3", "2^70", "1e30", "1.5", "1,5", "-1", "", "0x10"];
  const read = [1000n, 1000n, 1000n, 1000n, 2500n, 2n ** 70n, 10n ** 30n];
  expect(typed.map(wholeNumber)).toEqual([...read, ...Array(5).fill(undefined)]);
});
