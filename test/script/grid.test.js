import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { INFINITE } from "../../src/core/topology.ts";
import { GridWorld } from "../../src/script/grid-world.ts";
import { loadScript } from "../../src/script/script.ts";
import { draw, picture } from "../pictures.js";
import { gridScript, libraryScript, wholeOf, worldOf } from "./helpers.js";

const size = { width: 3, height: 2 };
const start = async (body, options) => worldOf(await gridScript(body), { size, ...options });
const cellsOf = (world) => draw(world, wholeOf(world));
const stateOf = (world) => [world.generation, cellsOf(world), world.display, world.params];

describe("Aton's grids", () => {
  test("step_world is world_step, y points up, and outside is -1", async () => {
    const script = await loadScript(`SCRIPT_TYPE = "GRID" local width = grids.get_width()
      function step_world() grids.set_current(width - 1, 0, -grids.get_current(width, 0)) end`);
    const world = worldOf(script, { size });
    world.step();
    expect(cellsOf(world)).toBe("... ..o");
  });

  test("the future starts empty, and shows only after a swap", async () => {
    const body = "function world_step() grids.set_future(0, 0, 7) if done then grids.swap() end done = true end";
    const world = await start(body, { pattern: picture("ooo") });
    world.step();
    expect(cellsOf(world)).toBe("ooo ...");
    world.step();
    expect([cellsOf(world), world.counts[7], world.bounds.y]).toEqual(["... 7..", 1n, 1n]);
  });

  test("a given world is used in place of the script's start", async () => {
    expect(cellsOf(await start("WORLD_START = 1"))).toBe("ooo ooo");
    expect(cellsOf(await start("WORLD_START = 1", { pattern: picture("9") }))).toBe("9.. ...");
  });

  test("the top level sees the declared size, and a start the real one", async () => {
    const body = `WORLD_SIZE = {100, 2} assert(grids.get_width() ~= 64)
      function WORLD_START(x) return x == grids.get_width() - 1 and 1 or 0 end`;
    expect(cellsOf(await start(body))).toBe("..o ..o");
  });

  test("coordinates may be negative, huge, whole floats or numerals", async () => {
    const world = await start(
      `local get = grids.get_current function world_setup()
      game.status(table.concat({ get(-1, 0), get(1 << 32, 1), get(-(1 << 32), 1), get(0.0, 2 / 2), get("0", 1) }, " ")) end`,
      { pattern: picture("7") },
    );
    expect(world.display.status).toBe("-1 -1 -1 7 7");
  });

  test("what cannot be run is refused", async () => {
    const script = await gridScript("");
    await expect(loadScript('SCRIPT_TYPE = "GRID"')).rejects.toThrow("world_step must be a function, not nil");
    expect(() => new GridWorld({ script, topology: INFINITE })).toThrow("needs a finite world");
    expect(() => worldOf(script, { size, pattern: picture("oooo") })).toThrow("does not fit");
    expect(() => worldOf(script, { size: { width: 2 ** 14, height: 2 ** 13 } })).toThrow("at most 2^26 cells");
  });
});

describe("the additions for games", () => {
  test("timers fire in order on the virtual clock, and can be changed and stopped", async () => {
    const world = await start(`WORLD_TICK = 10 log = ""
      function world_step() log = log .. "." game.status(log) end
      a = game.every(20, function() log = log .. "a" a.interval = 40 end)
      b = game.every(5, function() log = log .. "b" if #log > 5 then b.stop() end end)`);
    world.step(7);
    expect(world.display.status).toBe(".bb.bab....a.");
  });

  test("a step may take a fraction of milliseconds", async () => {
    const world = await start("WORLD_TICK = 1000 / 60 n = 0 game.every(100, function() n = n + 1 game.score(n) end)");
    world.step(61);
    expect(world.display.score).toBe(10);
  });

  test("keys and clicks reach their handlers, and others are ignored", async () => {
    const world = await start(`game.on_key("a", "Add", function() grids.set_current(0, 0, 2) end)
      game.on_click(function(x, y) grids.set_current(x, y, 3) end)`);
    world.press("a");
    world.press("b");
    world.click(2, 0);
    world.click(3, 0);
    expect(cellsOf(world)).toBe("..3 2..");
    expect(world.replay.inputs.length).toBe(2);
    expect(world.display).toMatchObject({ keys: [{ key: "a", label: "Add" }], clickable: true });
  });

  test("labels, panels, status and score are plain, bounded text with y pointing down", async () => {
    const world = await start(`function world_setup()
      grids.set_text(0, 0, "<b>\\27[1mlong text", "#FF0000") grids.set_text(1, 1, "gone") grids.set_text(1, 1)
      grids.set_text(9, 9, "outside")
      game.panel("Next\\r\\n", 1, 3).set_text(0, 0, 4, nil, "#000000") game.status("a\\7b") game.score(12) end`);
    expect(world.display).toMatchObject({
      labels: [{ x: 0, y: 1, text: "<b>[1mlo", color: "#ff0000" }],
      panels: [{ title: "Next ", width: 1, height: 3, labels: [{ x: 0, y: 2, text: "4", background: "#000000" }] }],
      status: "ab",
      score: 12,
    });
  });

  test("finishing ends the steps, the timers and the keys", async () => {
    const world = await start(`WORLD_TICK = 10 n = 0 game.on_key("a", "Fail", error)
      game.every(4, function() n = n + 1 game.score(n) if n == 6 then game.finish("Done") end end)`);
    expect(world.stepFor(Infinity, 2n ** 80n)).toBe(3n);
    world.press("a");
    expect([world.finished, world.display.ending, world.display.score]).toEqual([true, "Done", 6]);
  });

  test("a parameter changes under the running script", async () => {
    const world = await start(`local params = parameters { { "pen", 1, min = 1, max = 9 } } x = 0
      function world_step() grids.set_current(x, 0, params.pen) x = x + 1 end`);
    world.step();
    world.setParam("pen", "5");
    expect(() => world.setParam("pen", 10)).toThrow("grid.lua: the parameter pen must be a whole number from 1 to 9");
    world.step();
    expect([cellsOf(world), world.params, world.replay.params]).toEqual(["... o5.", { pen: 5 }, { pen: 1 }]);
  });
});

describe("errors", () => {
  test.each([
    [
      "grids.get_current(grids.get_width() / 2, 0)",
      "x must be a whole number, not 1.5; to divide and round down, use //",
    ],
    ["grids.set_future(0, 0, 256)", "a state must be from 0 to 255, not 256"],
    ["grids.set_current(0, nil, 1)", "y must be a whole number, not nil"],
    ["grids:set_current(0, 0, 1)", "x must be a whole number, not a table; call the function with a dot"],
    ['game.on_key("a", print)', "game.on_key needs a key, a label and a function"],
    ['grids.set_text(0, 0, "a", "red;")', "the colour must be a colour such as"],
    ['game.on_key("F13", "Odd", print)', "a key must be left, right"],
    ["game.every(10, print)", "timers need WORLD_TICK"],
    ['for i = 1, 99 do game.panel("", 1, 1) end', "a script can have at most 8 panels"],
    ["while true do grids.set_current(1, 1, 1) end", "the script ran too long"],
  ])("%s names its line, and leaves the world as it was", async (code, reason) => {
    const world = await start(`n = 0 function world_step() n = n + 1
      grids.set_current(0, 0, n) grids.set_text(0, 0, n) game.status(n) grids.swap() grids.set_current(2, 1, n)
      if n == 3 then ${code} end end`);
    expect(() => world.step(5)).toThrow(`grid.lua:4: ${reason}`);
    const before = worldOf(world.script, { size });
    before.step(2);
    expect(stateOf(world)).toEqual(stateOf(before));
  });

  test("after an error in a handler, play goes on as if the key had not been pressed", async () => {
    const world = await start(`n = 0 function world_step() n = n + 1 grids.set_current(0, 0, n) end
      game.on_key("x", "Break", function() n = 7 grids.set_current(1, 0, 1) error("oops") end)`);
    world.step(2);
    expect(() => world.press("x")).toThrow("grid.lua:3: oops");
    expect(cellsOf(world)).toBe("... 2..");
    world.step();
    expect([cellsOf(world), world.replay.inputs]).toEqual(["... 3..", []]);
  });
});

describe("replay", () => {
  const press = (...keys) => fc.constantFrom(...keys).map((key) => (world) => world.press(key));
  const wait = fc.integer({ min: 1, max: 12 }).map((steps) => (world) => world.step(steps));
  const paint = fc
    .nat(9)
    .map((x) => (world) => world.write({ x: x - 1, y: 2, width: 2, height: 1 }, Uint8Array.of(2, 1)));
  const slide = (name, ...values) => fc.constantFrom(...values).map((value) => (world) => world.setParam(name, value));

  test.each([
    ["games/totris", [press("left", "right", "up", "down", "space")]],
    ["games/snake", [press("left", "right", "up", "down"), slide("walls", true, false)]],
    ["models/falling-sand", [paint, slide("flow", 0.1, 1)]],
  ])("any play of %s can be saved, reopened and stepped back", async (name, actions) => {
    const script = await libraryScript(name, { seed: 5 });
    const options = { size: { width: 10, height: 12 } };
    const plays = fc.array(fc.oneof(wait, ...actions), { maxLength: 30, size: "max" });
    const check = (early, late) => {
      const world = worldOf(script, options);
      for (const act of early) act(world);
      const middle = stateOf(world);
      world.step();
      for (const act of late) act(world);
      const { generation, replay } = world;
      const copy = worldOf(script, { ...options, generation, replay: JSON.parse(JSON.stringify(replay)) });
      expect(stateOf(copy)).toEqual(stateOf(world));
      if (generation === middle[0]) return;
      world.rewind(middle[0]);
      expect(stateOf(world)).toEqual(middle);
    };
    fc.assert(fc.property(plays, plays, check), { seed: 1, numRuns: 8 });
  });

  test("a run from a loaded world and generation goes back no further than that", async () => {
    const body = "function world_step() grids.set_current(0, 1, grids.get_current(0, 1) + 1) end";
    const world = await start(body, { pattern: picture("4"), generation: 10 });
    world.step(3);
    world.rewind(11);
    expect(cellsOf(world)).toBe("5.. ...");
    expect(() => world.rewind(9)).toThrow("from 10 to 11");
  });
});
